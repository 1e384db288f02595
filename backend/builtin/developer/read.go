package developer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/docread"
	"gander/backend/office/photo"
	"gander/backend/office/reading"
	"gander/backend/safety/fence"
)

const (
	pageLines = 2000
	pageBytes = 40_000
)

type readInput struct {
	Path     string `json:"path"`
	Offset   int    `json:"offset,omitempty" jsonschema:"first line, from 1"`
	Limit    int    `json:"limit,omitempty" jsonschema:"most lines to read"`
	Pages    string `json:"pages,omitempty"`
	Sheet    string `json:"sheet,omitempty"`
	Range    string `json:"range,omitempty"`
	Look     string `json:"look,omitempty"`
	Formulas bool   `json:"formulas,omitempty"`
	Raw      bool   `json:"raw,omitempty"`
}

func (readInput) Spec() tool.Spec {
	return tool.Spec{Name: "read_file", Reach: tool.ReachPaths, ReadOnly: true, Offer: tool.OfferAlways}
}

func (in readInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbRead, Object: fence.Short(folder, in.Path)}
}

// Plan lists as Reads the one file, or for a pattern its folder and then each file that matches.
func (in readInput) Plan(within *fence.Fence) tool.Plan {
	if !fence.IsPattern(in.Path) || within.Forecast.Exists(within.Existing(in.Path)) {
		return filetool.PlanRead(within, in.Path)
	}
	folder, paths, err := within.Glob(in.Path, maxSelected)
	plan := tool.Plan{Preview: chat.Preview{Place: folder}, Reads: []string{folder}, Err: err}
	switch {
	case len(paths) > maxSelected:
		plan.Err = errTooMany
	case len(paths) > 0:
		plan.Reads = append(plan.Reads, paths...)
	case err == nil:
		plan.Err = errors.New("no file matches")
	}
	return plan
}

func (in readInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	if len(call.Plan.Reads) > 1 {
		return in.readMany(ctx, call)
	}
	raw, err := filetool.ReadBytes(call.Fence, call.Plan.Place)
	if err != nil {
		return tool.Output{}, err
	}
	content, err := in.read(ctx, filetool.NewUnlocker(call), call.Plan.Place, raw)
	if err != nil {
		return tool.Output{}, fmt.Errorf("%s: %w", call.Plan.Place, err)
	}
	if call.TextOnly {
		content = photo.Transcribe(ctx, content)
	}
	if content.Kind == reading.KindImage && len(content.Pictures) > 0 {
		// Small models send an offset and a limit whatever the file.
		in.Offset = 0
		in.Limit = 0
	}
	var output tool.Output
	// A document's pictures come only with its first page.
	if in.Offset <= 1 {
		output.Pictures = pictures(content)
	}
	limit := cmp.Or(min(max(in.Limit, 0), pageLines), pageLines)
	output.Text, err = page(content.Text, max(in.Offset, 1), limit, pageSize(pageBytes, call))
	isWhole := in.showsAllOf(content) && (output.Text == content.Text || content.Text == "")
	output.Versions = []chat.FileVersion{filetool.Version(call.Fence, call.Plan.Place, raw, isWhole)}
	if content.Lossy {
		output.Text += "\n[Some bytes do not fit the file's encoding. " +
			"Each \uFFFD stands for a character that could not be read.]"
	}
	return output, err
}

func (in readInput) read(
	ctx context.Context,
	unlocker *filetool.Unlocker,
	path string,
	raw []byte,
) (content reading.Content, _ error) {
	selection := reading.Selection{
		Pages:    in.Pages,
		Sheet:    in.Sheet,
		Range:    in.Range,
		Look:     in.Look,
		Formulas: in.Formulas,
		Raw:      in.Raw,
	}
	err := unlocker.Open(ctx, path, func(password string) (err error) {
		selection.Password = password
		content, err = docread.Read(ctx, path, raw, selection)
		return err
	})
	return content, err
}

// showsAllOf reports whether the content's text is all that the file holds. A web page or a mail loses its markup.
func (in readInput) showsAllOf(content reading.Content) bool {
	return !content.Partial && (content.Kind == reading.KindText || content.Kind == reading.KindCSV && in.Range == "")
}

func pictures(content reading.Content) (all []tool.Picture) {
	for _, picture := range content.Pictures {
		all = append(all, tool.Picture{MediaType: picture.MediaType, Data: picture.Data})
	}
	return all
}

// page returns up to limit lines from line first on. A line too long for one page counts as several.
func page(content string, first, limit, maxBytes int) (string, error) {
	var out strings.Builder
	total := 0
	last := first - 1
	for line := range strings.Lines(content) {
		for line != "" {
			n := min(len(line), maxBytes)
			for n < len(line) && !utf8.RuneStart(line[n]) {
				n--
			}
			total++
			if total == last+1 && total-first < limit && out.Len()+n <= maxBytes {
				out.WriteString(line[:n])
				last = total
			}
			line = line[n:]
		}
	}
	switch {
	case total == 0:
		return "(The file is empty.)", nil
	case first > total:
		return "", fmt.Errorf("the file has only %d lines", total)
	case last < total:
		fmt.Fprintf(&out, "\n[Lines %d to %d of %d. Read on with offset %d.]", first, last, total, last+1)
	}
	return out.String(), nil
}

// pageSize lowers a page's size so far that the gate leaves nothing out of its middle.
func pageSize(maxBytes int, call tool.Invocation) int {
	if call.MaxResultBytes == 0 {
		return maxBytes
	}
	return min(maxBytes, max(call.MaxResultBytes*4/5, utf8.UTFMax))
}
