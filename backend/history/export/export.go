// Package export writes a chat as a file for people, for other programs or for another Gander, and reads the last.
package export

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io/fs"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"gander/backend/chat"
	"gander/backend/platform/locale"
)

// A Format is a kind of file, by its ending.
type Format string

const (
	FormatMarkdown Format = "md"
	FormatHTML     Format = "html"
	FormatJSON     Format = "json"
	// FormatGoose is the form in which goose exports a chat.
	FormatGoose Format = "goose.json"
	// FormatCalls has a line for each tool call.
	FormatCalls Format = "jsonl"
)

// A Cleaner returns a file as it may leave this computer, if it may.
type Cleaner func(name string, data []byte) (_ []byte, ok bool)

// Write returns a chat in a format. files holds what is kept beside it. Each of those that is packed whole
// passes through clean, which may withhold it.
func Write(format Format, view chat.View, files fs.FS, clean Cleaner) ([]byte, error) {
	switch format {
	case FormatMarkdown:
		return markdown(view), nil
	case FormatHTML:
		return page(view, files)
	case FormatJSON:
		return encode(view, files, clean)
	case FormatGoose:
		return forGoose(view, files, clean)
	case FormatCalls:
		return callLines(view.Entries)
	default:
		return nil, fmt.Errorf("there is no format %q", format)
	}
}

// A block is one thing that a reader sees. Heading is set where the speaker changes.
type block struct {
	Heading, Written, Answer, Step string
	Images                         []chat.Image
	Chart                          *chat.Chart
	Sources                        []chat.Source
}

func blocksOf(entries []chat.Entry) (blocks []block) {
	actions := map[string]chat.Action{}
	speaker := ""
	add := func(by string, b block) {
		if by != speaker {
			speaker = by
			b.Heading = by
		}
		blocks = append(blocks, b)
	}
	for _, entry := range chat.VisibleEntries(entries) {
		switch {
		case entry.Prompt+entry.Steer != "":
			written := block{Written: entry.Prompt + entry.Steer}
			for _, file := range entry.Files {
				written.Written += "\n[" + file.Name + "]"
				written.Images = append(written.Images, file.Images...)
			}
			add(locale.Text(chat.NewPhrase("dialog.you")), written)
		case entry.Reply != nil:
			for _, call := range entry.Reply.Calls {
				actions[call.ID] = call.Action
			}
			if strings.TrimSpace(entry.Reply.Text) != "" {
				add("Gander", block{Answer: entry.Reply.Text})
			}
		case entry.Result != nil && actions[entry.Result.CallID].Verb != "":
			result := entry.Result
			step := locale.Step(actions[result.CallID], *result)
			add("Gander", block{Step: step, Chart: result.Chart, Sources: result.Sources})
		}
	}
	return blocks
}

// escapeMarkdown keeps a name or a title from being read as Markdown.
var escapeMarkdown = strings.NewReplacer(
	`\`, `\\`,
	"`", "\\`",
	"*", `\*`,
	"_", `\_`,
	"[", `\[`,
	"]", `\]`,
	"<", `\<`,
	"|", `\|`,
	"#", `\#`,
	"\n", " ",
).Replace

// escapeURL keeps an address from ending its angle brackets early.
var escapeURL = strings.NewReplacer(">", "%3E", "<", "%3C", " ", "%20").Replace

func markdown(view chat.View) []byte {
	title := escapeMarkdown(view.Summary.Title)
	text := fmt.Appendf(nil, "# %s\n\n%s\n", title, view.Summary.Created.Format("2006-01-02"))
	for _, b := range blocksOf(view.Entries) {
		if b.Heading != "" {
			text = fmt.Appendf(text, "\n## %s\n", b.Heading)
		}
		if b.Step != "" {
			text = fmt.Appendf(text, "\n- %s\n%s", escapeMarkdown(b.Step), tableOf(b.Chart))
		} else {
			text = fmt.Appendf(text, "\n%s\n", strings.TrimSpace(b.Written+b.Answer))
		}
		for _, source := range b.Sources {
			text = fmt.Appendf(text, "  - %s <%s>\n", escapeMarkdown(source.Title), escapeURL(source.URL))
		}
	}
	return text
}

// tableOf returns a chart as a Markdown table, or "" for no chart.
func tableOf(chart *chat.Chart) string {
	if chart == nil {
		return ""
	}
	header := []string{escapeMarkdown(chart.Axis)}
	for _, series := range chart.Series {
		header = append(header, escapeMarkdown(series.Name))
	}
	alignments := strings.Repeat("|--:", len(chart.Series))
	text := fmt.Appendf(nil, "\n| %s |\n|---%s|\n", strings.Join(header, " | "), alignments)
	for i, label := range chart.Labels {
		text = append(text, "| "+escapeMarkdown(label)...)
		for _, series := range chart.Series {
			value := ""
			if i < len(series.Values) {
				value = series.Values[i]
			}
			text = append(text, " | "+escapeMarkdown(value)...)
		}
		text = append(text, " |\n"...)
	}
	return string(text)
}

//go:embed page.html
var pageTemplate string

// page returns a chat as one HTML file. It loads nothing and runs nothing: its policy forbids that, and a reply's own
// HTML is left out.
func page(view chat.View, files fs.FS) ([]byte, error) {
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM))
	parsed, err := template.New("").Funcs(template.FuncMap{
		"table": tableOf,
		"markdown": func(text string) (template.HTML, error) {
			var html strings.Builder
			err := renderer.Convert([]byte(text), &html)
			return template.HTML(html.String()), err
		},
		"image": func(image chat.Image) template.URL {
			// An image that cannot be read shows as a broken one.
			data, _ := fs.ReadFile(files, image.File)
			return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data))
		},
	}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = parsed.Execute(&html, struct {
		chat.Summary
		Blocks []block
	}{view.Summary, blocksOf(view.Entries)})
	return html.Bytes(), err
}
