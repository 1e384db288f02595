// Package epub reads an e-book, whose chapters are web pages in a ZIP archive.
package epub

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"gander/backend/office/codepage"
	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
	"gander/backend/office/richtext"
	"gander/backend/office/webpage"
)

const containerName = "META-INF/container.xml"

// IsArchive reports whether a ZIP archive is an e-book.
func IsArchive(archive *ooxml.Archive) bool { return archive.Has(containerName) }

// Read returns a book's title, authors and chapters, or the pictures that the selection asks for.
func Read(ctx context.Context, archive *ooxml.Archive, selection reading.Selection) (reading.Content, error) {
	container, err := archive.Parse(containerName)
	if err != nil {
		return reading.Content{}, err
	}
	packageName := container.Child("rootfiles", "rootfile").Attr("full-path")
	book, err := archive.Parse(packageName)
	if err != nil {
		return reading.Content{}, err
	}
	chapters := chapterNames(book, packageName)
	if len(chapters) == 0 {
		return reading.Content{}, fmt.Errorf("%w: it lists no chapters", reading.ErrDamaged)
	}
	if isProtected(archive, chapters) {
		const protected = "%w: an e-book with copy protection (DRM), which only its seller's reader opens"
		return reading.Content{}, fmt.Errorf(protected, reading.ErrUnsupported)
	}
	document := richtext.NewDocument(selection)
	blocks := []string{titlePage(book)}
	for _, name := range chapters {
		page := webpage.Page{Document: document, IsPlain: selection.TextOnly, Open: opener(archive, name)}
		text, err := readChapter(ctx, archive, name, page)
		if err != nil {
			return reading.Content{}, err
		}
		blocks = append(blocks, text)
	}
	return document.Text(markdown.JoinBlocks(blocks...))
}

// resolve returns the name of the part that an address in another part leads to.
func resolve(from, address string) string {
	address, _, _ = strings.Cut(address, "#")
	// An address that is not validly escaped is taken as it is written.
	unescaped, _ := url.PathUnescape(address)
	return path.Join(path.Dir(from), cmp.Or(unescaped, address))
}

func opener(archive *ooxml.Archive, from string) func(string) (string, func() ([]byte, error)) {
	return func(address string) (string, func() ([]byte, error)) {
		name := resolve(from, address)
		if !archive.Has(name) {
			return "", nil
		}
		return name, func() ([]byte, error) { return archive.ReadAll(name) }
	}
}

// chapterNames returns the parts in the order in which they are read.
func chapterNames(book *ooxml.Element, packageName string) (names []string) {
	byID := map[string]string{}
	for _, item := range book.Descendants("item") {
		byID[item.Attr("id")] = resolve(packageName, item.Attr("href"))
	}
	for _, reference := range book.Descendants("itemref") {
		names = append(names, byID[reference.Attr("idref")])
	}
	return names
}

// isProtected reports whether a chapter is encrypted. Fonts often are, in a book that anyone can read.
func isProtected(archive *ooxml.Archive, chapters []string) bool {
	// Most books have no such list.
	list, _ := archive.Parse("META-INF/encryption.xml")
	isEncrypted := map[string]bool{}
	for _, reference := range list.Descendants("CipherReference") {
		isEncrypted[resolve("", reference.Attr("URI"))] = true
	}
	return slices.ContainsFunc(chapters, func(name string) bool { return isEncrypted[name] })
}

func titlePage(book *ooxml.Element) string {
	var lines []string
	for _, field := range [][2]string{{"title", "Title"}, {"creator", "Author"}} {
		for _, element := range book.Child("metadata").Descendants(field[0]) {
			lines = append(lines, field[1]+": "+markdown.OneLine(string(element.Text)))
		}
	}
	return strings.Join(lines, "\n")
}

// emptyElement matches such as <title/>, which XHTML allows, and which in HTML would hold the rest of the page.
var emptyElement = regexp.MustCompile(`<(title|script|style|a|span|div|p|i|b|em|strong|sup|sub|td)(\s[^<>]*)?/>`)

func readChapter(ctx context.Context, archive *ooxml.Archive, name string, page webpage.Page) (string, error) {
	if !archive.Has(name) {
		return fmt.Sprintf("[The chapter %q is missing.]", name), nil
	}
	data, err := archive.ReadAll(name)
	if err != nil {
		return "", err
	}
	page.Document.Spend(len(data))
	return page.Convert(ctx, emptyElement.ReplaceAllString(codepage.DecodeNamed(data, ""), "<$1$2></$1>"))
}
