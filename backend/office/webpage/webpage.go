// Package webpage reads HTML: a saved page, the text of a mail, or a chapter of a book. It loads nothing from outside.
package webpage

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"gander/backend/office/reading"
	"gander/backend/office/richtext"
	"gander/backend/platform/text"
)

// Decode prefers the encoding that a page declares to the one that was guessed for it.
func Decode(data []byte, guessed text.File) string {
	declared, name, _ := charset.DetermineEncoding(data, "")
	// These two are what the library says when the page declares nothing.
	if guessed.Guessed == "" || name == "utf-8" || name == "windows-1252" {
		return guessed.Text
	}
	if decoded, err := declared.NewDecoder().Bytes(data); err == nil {
		return string(decoded)
	}
	return guessed.Text
}

// Read returns a page's text, or those of the pictures within it that the selection asks for.
func Read(ctx context.Context, source string, selection reading.Selection) (reading.Content, error) {
	document := richtext.NewDocument(selection)
	body, err := Page{Document: document, IsPlain: selection.TextOnly}.Convert(ctx, source)
	if err != nil {
		return reading.Content{}, err
	}
	return document.Content(body)
}

// A Page is HTML that is a part of a document.
type Page struct {
	Document *richtext.Document
	// IsPlain leaves out bold, italics and colours, whose marks would split a phrase that is searched for.
	IsPlain bool
	// Open returns a name and a loader for a picture or style sheet that the page refers to, or a nil loader if the
	// document does not hold it. Open may be nil.
	Open func(address string) (name string, load func() ([]byte, error))
}

// Convert returns the page's text.
func (p Page) Convert(ctx context.Context, source string) (string, error) {
	top, err := html.Parse(strings.NewReader(source))
	if err != nil {
		// The parser takes anything but too deep a nesting.
		return "", fmt.Errorf("%w: %w", reading.ErrTooLarge, err)
	}
	if err := p.rewrite(ctx, top); err != nil {
		return "", err
	}
	plugins := converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)),
		strikethrough.NewStrikethroughPlugin(),
	)
	convert := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), plugins)
	convert.Register.RendererFor("table", converter.TagTypeBlock, p.renderTable, converter.PriorityEarly)
	convert.Register.RendererFor("ol", converter.TagTypeBlock, renderNumberedList, converter.PriorityEarly)
	// The converter escapes these two for Markdown that will be shown as HTML. Here they are only read.
	unescape := strings.NewReplacer("&lt;", "<", "&gt;", ">")
	restore := func(_ converter.Context, text string) string { return unescape.Replace(text) }
	convert.Register.TextTransformer(restore, converter.PriorityLate)
	converted, err := convert.ConvertNode(top, converter.WithContext(ctx))
	return string(converted), cmp.Or(err, ctx.Err(), p.Document.Err())
}

func attribute(element *html.Node, name string) string { return dom.GetAttributeOr(element, name, "") }

func has(element *html.Node, name string) bool {
	_, isSet := dom.GetAttribute(element, name)
	return isSet
}

// elementsIn returns the elements within a node, each before those within it.
func elementsIn(top *html.Node) (elements []*html.Node) {
	for node := range top.Descendants() {
		if node.Type == html.ElementNode {
			elements = append(elements, node)
		}
	}
	return elements
}
