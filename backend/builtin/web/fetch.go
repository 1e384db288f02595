package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"unicode/utf8"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html/charset"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/docread"
	"gander/backend/office/photo"
	"gander/backend/office/reading"
	"gander/backend/safety/fence"
)

const (
	maxPageBytes = 8 << 20
	// A main text shorter than minArticleBytes is no article, and the whole page says more.
	minArticleBytes = 500
)

type fetchInput struct {
	URL   string `json:"url"`
	Pages string `json:"pages,omitempty" jsonschema:"of a PDF"`
	Whole bool   `json:"whole,omitempty" jsonschema:"keep menus and side bars"`
}

func (fetchInput) Spec() tool.Spec {
	return tool.Spec{Name: "fetch_page", Reach: tool.ReachService, ReadOnly: true}
}

func (in fetchInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbFetch, shortAddress(in.URL))
}

func (in fetchInput) Plan(*fence.Fence) tool.Plan { return planVisit(in.URL) }

func (in fetchInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	ctx, idle := withIdleTimer(ctx, call)
	defer idle.stop(nil)
	response, err := get(ctx, call, in.URL)
	if err != nil {
		return tool.Output{}, err
	}
	defer response.Body.Close()
	var body bytes.Buffer
	tooLarge := errors.New("it is larger than the limit of 64 MB; download_file can save it")
	if _, err := idle.copy(&body, response.Body, filetool.MaxBytes, tooLarge); err != nil {
		return tool.Output{}, err
	}

	address := response.Request.URL
	name := path.Base(address.Path)
	data := body.Bytes()
	source := chat.Source{URL: address.String()}
	contentType := response.Header.Get("Content-Type")
	if strings.Contains(cmp.Or(contentType, http.DetectContentType(data)), "html") {
		if len(data) > maxPageBytes {
			return tool.Output{}, errors.New("the page is larger than the limit of 8 MB")
		}
		name = "page.html"
		source.Title, data = in.article(inUTF8(data, contentType), response)
	}
	content, err := docread.Read(ctx, name, data, reading.Selection{Pages: in.Pages})
	if err != nil {
		return tool.Output{}, fmt.Errorf("%s: %w", address, err)
	}
	if call.TextOnly {
		content = photo.Transcribe(ctx, content)
	}
	output := tool.Output{
		Text:    fmt.Sprintf("%s\n%s\n\n%s", source.Title, address, content.Text),
		Sources: []chat.Source{source},
	}
	for _, picture := range content.Pictures {
		output.Pictures = append(output.Pictures, tool.Picture{MediaType: picture.MediaType, Data: picture.Data})
	}
	return output, nil
}

func inUTF8(page []byte, contentType string) []byte {
	if utf8.Valid(page) {
		return page
	}
	encoding, _, _ := charset.DetermineEncoding(page, contentType)
	// The decoder does not fail, but marks each byte that it cannot read.
	decoded, _ := encoding.NewDecoder().Bytes(page)
	return decoded
}

// article returns the page's title, and its main text as HTML. Without a main text, it returns the whole page.
func (in fetchInput) article(page []byte, response *http.Response) (title string, html []byte) {
	found, err := readability.FromReader(bytes.NewReader(page), response.Request.URL)
	title = chat.Excerpt(found.Title(), 200)
	if err != nil || in.Whole {
		return title, page
	}
	var main bytes.Buffer
	if err := found.RenderHTML(&main); err != nil || main.Len() < minArticleBytes {
		return title, page
	}
	return title, main.Bytes()
}
