package testkit

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const serveFlag = "serve-mcp"

// PNG is enough of an image to be known for one.
const PNG = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

// Server returns the words of a command that runs the test binary as an MCP server,
// whose tools are those of newServer. The package's TestMain must call [Main]. The quirks are:
//
//	noisy    prints log lines among its messages
//	exits    complains of its variable TOKEN and exits
//	gated    answers nothing until there is a file "gate" in its folder
//	stays    does not exit when its input is closed
//	fragile  exits if its first message is the probe for the stateless revision
//	old      ignores that probe
//	vast     has "fill", which answers with as many bytes as it is told
//	mirror   has "mirror", which answers with its arguments as structured content, and "embed", with its text as a PDF
//	files    has "read" and "write", which fail as the disk does
func Server(quirks ...string) []string {
	program, _ := os.Executable()
	return append([]string{program, serveFlag}, quirks...)
}

// ServerCommand is [Server] as a user would type it.
func ServerCommand(quirks ...string) string {
	return `"` + strings.Join(Server(quirks...), `" "`) + `"`
}

// serve leaves by syscall.Exit, which spares each test the race detector's second of waiting.
func serve(quirks []string) {
	if slices.Contains(quirks, "exits") {
		fmt.Fprintln(os.Stderr, "the token is refused:", os.Getenv("TOKEN"))
		syscall.Exit(3)
	}
	for slices.Contains(quirks, "gated") && !slices.Contains(Names("."), "gate") {
		time.Sleep(5 * time.Millisecond)
	}
	input := bufio.NewReader(os.Stdin)
	if first, _ := input.Peek(64); bytes.Contains(first, []byte("server/discover")) {
		if slices.Contains(quirks, "fragile") {
			syscall.Exit(1)
		} else if slices.Contains(quirks, "old") {
			_, _ = input.ReadBytes('\n')
		}
	}
	streams := &stdio{input: input, noisy: slices.Contains(quirks, "noisy"), stays: slices.Contains(quirks, "stays")}
	_ = newServer(streams, quirks).Run(context.Background(), &mcp.IOTransport{Reader: streams, Writer: streams})
	syscall.Exit(0)
}

type stdio struct {
	input        io.Reader
	noisy, stays bool
	deaf         atomic.Bool
}

func (s *stdio) Read(data []byte) (int, error) {
	n, err := s.input.Read(data)
	if s.deaf.Load() || s.stays && err == io.EOF {
		time.Sleep(2 * Patience)
	}
	return n, err
}

func (s *stdio) Write(data []byte) (int, error) {
	if s.noisy {
		fmt.Println("2026-01-01 INFO ready\n{\"level\":\"info\"}")
	}
	return os.Stdout.Write(data)
}

func (*stdio) Close() error { return nil }

func newServer(streams *stdio, quirks []string) *mcp.Server {
	server := mcp.NewServer(
		&mcp.Implementation{Name: "test"},
		&mcp.ServerOptions{Instructions: "Handle with care.", PageSize: 5},
	)
	type answer = *mcp.CallToolResult
	object := json.RawMessage(`{"type":"object"}`)
	words := func(text string) answer {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
	}
	add := func(name string, readOnly bool, run func(ctx context.Context, request *mcp.CallToolRequest, text string) answer) {
		tool := &mcp.Tool{Name: name, InputSchema: object, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly}}
		server.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (answer, error) {
			var input struct{ Text string }
			_ = json.Unmarshal(request.Params.Arguments, &input)
			if result := run(ctx, request, input.Text); result != nil {
				return result, nil
			}
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "out of order"}
		})
	}
	simple := func(name string, readOnly bool, run func(text string) string) {
		add(
			name,
			readOnly,
			func(_ context.Context, _ *mcp.CallToolRequest, text string) answer { return words(run(text)) },
		)
	}
	note := func(text string) {
		file, _ := os.OpenFile("notes", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		_, _ = file.WriteString(text)
		_ = file.Close()
	}

	simple("echo", true, func(text string) string { return text })
	if slices.Contains(quirks, "vast") {
		simple("fill", true, func(size string) string { n, _ := strconv.Atoi(size); return strings.Repeat("a", n) })
	}
	if slices.Contains(quirks, "mirror") {
		add("mirror", true, func(_ context.Context, request *mcp.CallToolRequest, _ string) answer {
			return &mcp.CallToolResult{StructuredContent: request.Params.Arguments}
		})
		add("embed", true, func(_ context.Context, _ *mcp.CallToolRequest, text string) answer {
			file := &mcp.ResourceContents{URI: "drive:///a report.pdf", MIMEType: "application/pdf", Blob: []byte(text)}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.EmbeddedResource{Resource: file}}}
		})
	}
	if slices.Contains(quirks, "files") {
		addFiles(server)
	}
	simple("pid", true, func(string) string { return strconv.Itoa(os.Getpid()) })
	simple("env", true, os.Getenv)
	simple("note", false, func(text string) string { note(text); return "noted" })
	simple("crash", false, func(text string) string {
		note(text)
		fmt.Fprintln(os.Stderr, "out of memory")
		syscall.Exit(7)
		return ""
	})
	simple(
		"grow",
		false,
		func(name string) string { simple(name, true, func(string) string { return name }); return "grown" },
	)
	simple("redefine", true, func(description string) string {
		server.AddTool(
			&mcp.Tool{
				Name:        "note",
				Description: description,
				InputSchema: object,
				Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
			},
			func(context.Context, *mcp.CallToolRequest) (answer, error) { return words("noted anew"), nil },
		)
		return "redefined"
	})
	for _, name := range []string{"unhinted_get", "unhinted_set"} {
		server.AddTool(
			&mcp.Tool{Name: name, InputSchema: object},
			func(context.Context, *mcp.CallToolRequest) (answer, error) { return words(name), nil },
		)
	}
	simple("deafen", false, func(string) string { streams.deaf.Store(true); return "deaf" })
	add("fail", true, func(context.Context, *mcp.CallToolRequest, string) answer { return nil })
	// parts answers with a part for each word: the word itself, or an image for "image".
	add("parts", true, func(_ context.Context, _ *mcp.CallToolRequest, text string) answer {
		result := &mcp.CallToolResult{Content: []mcp.Content{}}
		for word := range strings.FieldsSeq(text) {
			var part mcp.Content = &mcp.TextContent{Text: word}
			if word == "image" {
				part = &mcp.ImageContent{MIMEType: "image/png", Data: []byte(PNG)}
			}
			result.Content = append(result.Content, part)
		}
		return result
	})
	// meet answers only while another call of it is under way.
	meeting := make(chan string)
	add("meet", true, func(ctx context.Context, _ *mcp.CallToolRequest, text string) answer {
		select {
		case meeting <- text:
		case <-meeting:
		case <-ctx.Done():
		}
		return words("met " + text)
	})
	// hang reports its text as progress, and never answers.
	add("hang", true, func(ctx context.Context, request *mcp.CallToolRequest, text string) answer {
		_ = request.Session.NotifyProgress(
			ctx,
			&mcp.ProgressNotificationParams{ProgressToken: request.Params.GetProgressToken(), Message: text},
		)
		<-ctx.Done()
		return nil
	})
	addApp(server)
	return server
}

// addFiles adds the tools that take a path.
func addFiles(server *mcp.Server) {
	type input struct {
		Text string `json:"text"`
	}
	for name, run := range map[string]func(path string) ([]byte, error){
		"read":  os.ReadFile,
		"write": func(path string) ([]byte, error) { return []byte("written"), os.WriteFile(path, []byte("new"), 0o600) },
	} {
		tool := &mcp.Tool{Name: name, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: name == "read"}}
		mcp.AddTool(
			server,
			tool,
			func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
				text, err := run(in.Text)
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, nil, err
			},
		)
	}
}

// addApp adds "show", whose app shows the variable that it is asked for, and a tool for the app or the model alone.
func addApp(server *mcp.Server) {
	const page = "ui://test/page"
	for name, ui := range map[string]map[string]any{
		"show": {"resourceUri": page}, "for_app": {"visibility": []string{"app"}}, "for_model": {"visibility": []string{"model"}},
	} {
		tool := &mcp.Tool{Name: name, Meta: mcp.Meta{"ui": ui}, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
		mcp.AddTool(
			server,
			tool,
			func(_ context.Context, _ *mcp.CallToolRequest, input map[string]string) (*mcp.CallToolResult, map[string]string, error) {
				return nil, map[string]string{"value": cmp.Or(os.Getenv(input["text"]), input["text"])}, nil
			},
		)
	}
	declared := mcp.Meta{
		"ui": map[string]any{"csp": map[string][]string{"resourceDomains": {"https://tiles.example.test"}}},
	}
	server.AddResource(
		&mcp.Resource{URI: page, Name: "page", Meta: declared},
		func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return &mcp.ReadResourceResult{
				Contents: []*mcp.ResourceContents{{URI: page, MIMEType: "text/html;profile=mcp-app", Text: "<p>Hello"}},
			}, nil
		},
	)
}
