package docwrite

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	rendering "github.com/yuin/goldmark/renderer/html"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"gander/backend/platform/text"
)

const (
	// maxDepth is how deep lists nest, as in Word. Deeper ones are not indented further.
	maxDepth = 9
	// maxColumns is how many columns a table may have.
	maxColumns = 30
)

// Parse reads GitHub-flavoured Markdown. Every line break counts, since an address or a signature is written that way.
func Parse(markdown string) (*Document, error) {
	if len(markdown) > maxMarkdown {
		return nil, fmt.Errorf("the Markdown is over the limit of %d MB", maxMarkdown>>20)
	}
	p := parser{source: []byte(validXML(text.UnixLines(markdown)))}
	p.children(newMarkdownParser().Parse(source.NewReader(p.source)), block{})
	if p.err == nil && len(p.blocks) == 0 {
		p.err = errors.New("the Markdown is empty")
	}
	return &Document{blocks: p.blocks}, p.err
}

// A parser flattens goldmark's tree into blocks.
type parser struct {
	source []byte
	blocks []block
	// lists counts the lists so far, and so numbers them.
	lists int
	// item is the list item that the next block begins, or nil.
	item *item
	err  error
}

// add appends a block. Only a paragraph can carry a list's marker, so an empty one goes before any other kind.
func (p *parser) add(b block) {
	if p.item != nil && b.kind != paragraph {
		p.add(block{depth: b.depth, quoted: b.quoted})
	}
	b.item = p.item
	p.item = nil
	p.blocks = append(p.blocks, b)
}

// children adds the blocks within a node. Each inherits the depth and the quoting of around.
func (p *parser) children(parent ast.Node, around block) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		b := around
		switch node := node.(type) {
		case *ast.Heading:
			b.kind = heading
			b.level = node.Level
			p.prose(node, b)
		case *ast.Paragraph, *ast.TextBlock:
			p.prose(node, b)
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			lines := strings.ReplaceAll(strings.TrimRight(string(node.Lines().Value(p.source)), "\n"), "\t", "    ")
			b.kind = code
			b.spans = []span{{text: lines, look: look{code: true}}}
			p.add(b)
		case *ast.HTMLBlock:
			raw := string(node.Lines().Value(p.source))
			if node.HasClosure() {
				raw += string(node.ClosureLine.Value(p.source))
			}
			raw = strings.TrimSpace(raw)
			if fromHTML(raw) != "" {
				b.spans = []span{{text: strings.Trim(fromHTML(raw), "\n")}}
				p.add(b)
			}
		case *ast.ThematicBreak:
			b.kind = rule
			p.add(b)
		case *ast.Blockquote:
			b.quoted = true
			p.children(node, b)
		case *ast.List:
			p.list(node, b)
		case *gfm.Table:
			p.table(node, b)
		}
	}
}

func (p *parser) list(node *ast.List, around block) {
	if p.item != nil {
		p.add(around)
	}
	p.lists++
	around.depth = min(around.depth+1, maxDepth)
	next := item{list: p.lists, ordered: node.IsOrdered(), start: node.Start, number: node.Start}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		p.item = new(next)
		p.children(child, around)
		if p.item != nil {
			p.add(around)
		}
		next.number++
	}
}

func (p *parser) table(node *gfm.Table, b block) {
	b.kind = table
	if len(node.Alignments) > maxColumns {
		p.err = fmt.Errorf("a table may have %d columns; use write_sheet for a wider one", maxColumns)
		return
	}
	aligns := map[gfm.Alignment]align{gfm.AlignCenter: centred, gfm.AlignRight: trailing}
	for _, alignment := range node.Alignments {
		b.aligns = append(b.aligns, aligns[alignment])
	}
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		b.rows = append(b.rows, p.row(row, len(b.aligns)))
	}
	p.add(b)
}

// row returns the cells of a table's row, one for each column.
func (p *parser) row(row ast.Node, columns int) [][]span {
	refuseImage := func(*ast.Image) { p.err = errors.New("an image cannot stand in a table; put it before or after") }
	cells := make([][]span, columns)
	cell := row.FirstChild()
	for i := 0; i < columns && cell != nil; i++ {
		p.inline(cell, look{}, &cells[i], refuseImage)
		cell = cell.NextSibling()
	}
	// Goldmark silently drops the cells beyond the header's, so they are looked for in the source.
	if lines := row.LastChild().Lines(); lines.Len() > 0 {
		rest, _, _ := bytes.Cut(p.source[lines.At(0).Stop:], []byte("\n"))
		if extra := bytes.Trim(rest, "| \t"); len(extra) > 0 {
			const advice = `add a column, or write a | in a cell as \|`
			p.err = fmt.Errorf("a table's row has more cells than its header (%.80q); %s", extra, advice)
		}
	}
	return cells
}

// prose adds a paragraph or heading. An image in it becomes a block of its own.
func (p *parser) prose(node ast.Node, b block) {
	flush := func() {
		if strings.Trim(plain(b.spans), " \n") != "" {
			b.spans[0].text = strings.TrimLeft(b.spans[0].text, " \n")
			last := &b.spans[len(b.spans)-1]
			last.text = strings.TrimRight(last.text, " \n")
			p.add(b)
		}
		b.spans = nil
	}
	p.inline(node, look{}, &b.spans, func(image *ast.Image) {
		flush()
		picture := block{kind: figure, depth: b.depth, source: p.imagePath(string(image.Destination))}
		p.inline(image, look{}, &picture.spans, func(*ast.Image) {})
		p.add(picture)
	})
	flush()
}

// imagePath returns the path of an image, and refuses one that is not on this computer.
func (p *parser) imagePath(destination string) string {
	scheme, _, hasColon := strings.Cut(destination, ":")
	// One letter before a colon is a drive.
	isURL := hasColon && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`)
	// Two slashes would have Windows call a server.
	isShare := strings.HasPrefix(strings.ReplaceAll(destination, `\`, "/"), "//")
	if isURL || isShare || destination == "" {
		const advice = "save it in the folder first, and give its path"
		p.err = fmt.Errorf("the image %.80q is not a file on this computer; %s", destination, advice)
	}
	return strings.ReplaceAll(destination, "%20", " ")
}

// inline appends the text within a node to spans, and passes each image to the function image.
func (p *parser) inline(parent ast.Node, outer look, spans *[]span, image func(*ast.Image)) {
	add := func(text string, l look) {
		if n := len(*spans); n > 0 && (*spans)[n-1].look == l && len((*spans)[n-1].text) < 1000 {
			(*spans)[n-1].text += text
		} else if text != "" {
			*spans = append(*spans, span{text: text, look: l})
		}
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		l := outer
		switch node := node.(type) {
		case *ast.Text:
			value := node.Value(p.source)
			if l.code {
				add(strings.ReplaceAll(string(value), "\n", " "), l)
			} else {
				add(unescape(value), l)
			}
			if node.SoftLineBreak() || node.HardLineBreak() {
				add("\n", l)
			}
		case *ast.RawHTML:
			add(fromHTML(string(node.Segments.Value(p.source))), l)
		case *gfm.TaskCheckBox:
			if node.IsChecked {
				add("☒ ", l)
			} else {
				add("☐ ", l)
			}
		case *ast.AutoLink:
			address := string(node.URL(p.source))
			if node.AutoLinkType == ast.AutoLinkEmail && !strings.HasPrefix(address, "mailto:") {
				address = "mailto:" + address
			}
			l.link = safeLink(address)
			add(string(node.Label(p.source)), l)
		case *ast.Image:
			image(node)
			continue
		case *ast.Link:
			l.link = safeLink(unescape(node.Destination))
		case *ast.Emphasis:
			l.bold = l.bold || node.Level == 2
			l.italic = l.italic || node.Level == 1
		case *ast.CodeSpan:
			l.code = true
		case *gfm.Strikethrough:
			l.struck = true
		}
		p.inline(node, l, spans, image)
	}
}

// unescape resolves backslashes and entities. Goldmark does both at once only on the way to HTML.
func unescape(raw []byte) string {
	if !slices.Contains(raw, '\\') && !slices.Contains(raw, '&') {
		return string(raw)
	}
	var escaped strings.Builder
	buffered := bufio.NewWriter(&escaped)
	rendering.DefaultWriter.Write(buffered, raw)
	// Writing to a Builder cannot fail.
	_ = buffered.Flush()
	return validXML(html.UnescapeString(escaped.String()))
}

// fromHTML turns <br> into a line break, and drops a comment.
// Any other tag stays as text, since it may be a blank such as <your name>.
func fromHTML(raw string) string {
	if strings.HasPrefix(raw, "<!--") {
		_, raw, _ = strings.Cut(raw, "-->")
	}
	return strings.NewReplacer("<br>", "\n", "<br/>", "\n", "<br />", "\n", "<BR>", "\n").Replace(raw)
}

// safeLink returns "" for an address that would open a file or a program, or that Word would call damage.
func safeLink(address string) string {
	address = string(util.URLEscape([]byte(address), false))
	parsed, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto", "tel"}, parsed.Scheme) {
		return ""
	}
	return address
}
