package web

import (
	"bytes"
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
	"gander/backend/safety/fence"
)

const (
	maxPageBytes = 8 << 20
	// Less than this is no article, and the whole page says more.
	leastArticleBytes = 500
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
	return chat.Action{Verb: chat.VerbFetch, Object: shortAddress(in.URL)}
}

func (in fetchInput) Plan(*fence.Fence) tool.Plan { return visiting(in.URL) }

func (in fetchInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	ctx, watch := watched(ctx, call)
	defer watch.stop(nil)
	response, err := get(ctx, call, in.URL)
	if err != nil {
		return tool.Output{}, err
	}
	defer response.Body.Close()
	var body bytes.Buffer
	if _, err := watch.copy(
		&body,
		response.Body,
		filetool.MaxBytes,
		errors.New("it is larger than the limit of 64 MB; download_file can save it"),
	); err != nil {
		return tool.Output{}, err
	}

	address := response.Request.URL
	name := path.Base(address.Path)
	data := body.Bytes()
	source := chat.Source{URL: address.String()}
	if kind := response.Header.Get(
		"Content-Type",
	); strings.Contains(kind, "html") ||
		kind == "" && strings.Contains(http.DetectContentType(data), "html") {
		if len(data) > maxPageBytes {
			return tool.Output{}, errors.New("the page is larger than the limit of 8 MB")
		}
		name = "page.html"
		source.Title, data = in.article(inUTF8(data, kind), response)
	}
	content, err := docread.Read(ctx, name, data, docread.Selection{Pages: in.Pages})
	if err != nil {
		return tool.Output{}, fmt.Errorf("%s: %w", address, err)
	}
	output := tool.Output{
		Text:    fmt.Sprintf("%s\n%s\n\n%s", source.Title, address, content.Text),
		Sources: []chat.Source{source},
	}
	for _, picture := range content.Pictures {
		output.Pictures = append(output.Pictures, tool.Picture(picture))
	}
	return output, nil
}

func inUTF8(page []byte, contentType string) []byte {
	if encoding, _, _ := charset.DetermineEncoding(page, contentType); !utf8.Valid(page) {
		page, _ = encoding.NewDecoder().Bytes(page) // what it cannot read it marks
	}
	return page
}

// article returns the page's title, and its main text as HTML if it has any.
func (in fetchInput) article(page []byte, response *http.Response) (title string, html []byte) {
	found, err := readability.FromReader(bytes.NewReader(page), response.Request.URL)
	var main bytes.Buffer
	if err != nil || in.Whole || found.RenderHTML(&main) != nil || main.Len() < leastArticleBytes {
		return chat.Excerpt(found.Title(), 200), page
	}
	return chat.Excerpt(found.Title(), 200), main.Bytes()
}
