package testkit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// anyObject is the input schema of most of the server's tools.
var anyObject = json.RawMessage(`{"type":"object"}`)

// These name the values of a tool's read-only hint.
const (
	readOnly = true
	changes  = false
)

// A toolFunc answers a call, whose argument "text" it is given. A nil result stands for a protocol error.
type toolFunc func(ctx context.Context, request *mcp.CallToolRequest, text string) *mcp.CallToolResult

// newServer returns the MCP server that [Server] runs.
func newServer(streams *stdio, quirks []string) *mcp.Server {
	options := &mcp.ServerOptions{Instructions: "Handle with care.", PageSize: 5}
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, options)
	addPlainTools(server)
	addChangingTools(server)
	addFailingTools(server, streams)
	addApp(server)
	if slices.Contains(quirks, "vast") {
		addTextTool(server, "fill", readOnly, func(size string) string {
			count, err := strconv.Atoi(size)
			must(err)
			return strings.Repeat("a", count)
		})
	}
	if slices.Contains(quirks, "mirror") {
		addTool(server, "mirror", readOnly, mirrorArguments)
		addTool(server, "embed", readOnly, embedAsPDF)
	}
	if slices.Contains(quirks, "files") {
		addFileTools(server)
	}
	return server
}

func addTool(server *mcp.Server, name string, isReadOnly bool, run toolFunc) {
	tool := &mcp.Tool{Name: name, InputSchema: anyObject, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: isReadOnly}}
	server.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var input struct{ Text string }
		// Some tests send other arguments, or none, and then the text is empty.
		_ = json.Unmarshal(request.Params.Arguments, &input)
		if result := run(ctx, request, input.Text); result != nil {
			return result, nil
		}
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "out of order"}
	})
}

// addTextTool adds a tool that turns its argument "text" into a text.
func addTextTool(server *mcp.Server, name string, isReadOnly bool, run func(text string) string) {
	addTool(server, name, isReadOnly, func(_ context.Context, _ *mcp.CallToolRequest, text string) *mcp.CallToolResult {
		return textResult(run(text))
	})
}

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

// alwaysAnswer returns a handler that answers every call with the same text.
func alwaysAnswer(text string) mcp.ToolHandler {
	return func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return textResult(text), nil
	}
}

// addPlainTools adds the tools that answer as a well-behaved server's do.
func addPlainTools(server *mcp.Server) {
	addTextTool(server, "echo", readOnly, func(text string) string { return text })
	addTextTool(server, "pid", readOnly, func(string) string { return strconv.Itoa(os.Getpid()) })
	addTextTool(server, "env", readOnly, os.Getenv)
	addTextTool(server, "note", changes, func(text string) string {
		appendNote(text)
		return "noted"
	})
	addTool(server, "parts", readOnly, splitIntoParts)
	for _, name := range []string{"unhinted_get", "unhinted_set"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: anyObject}, alwaysAnswer(name))
	}

	// The tool "meet" answers only while another call of it is under way.
	meeting := make(chan string)
	addTool(
		server,
		"meet",
		readOnly,
		func(ctx context.Context, _ *mcp.CallToolRequest, text string) *mcp.CallToolResult {
			select {
			case meeting <- text:
			case <-meeting:
			case <-ctx.Done():
			}
			return textResult("met " + text)
		},
	)
}

// addChangingTools adds the tools that change the server's list of tools.
func addChangingTools(server *mcp.Server) {
	addTextTool(server, "grow", changes, func(name string) string {
		addTextTool(server, name, readOnly, func(string) string { return name })
		return "grown"
	})
	addTextTool(server, "redefine", readOnly, func(description string) string {
		note := &mcp.Tool{
			Name:        "note",
			Description: description,
			InputSchema: anyObject,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
		}
		server.AddTool(note, alwaysAnswer("noted anew"))
		return "redefined"
	})
}

// addFailingTools adds a tool for each way in which a server can go wrong.
func addFailingTools(server *mcp.Server, streams *stdio) {
	addTool(server, "fail", readOnly, func(context.Context, *mcp.CallToolRequest, string) *mcp.CallToolResult {
		return nil
	})
	addTool(server, "hang", readOnly, hang)
	addTextTool(server, "crash", changes, func(text string) string {
		appendNote(text)
		fmt.Fprintln(os.Stderr, "out of memory")
		syscall.Exit(7)
		return ""
	})
	addTextTool(server, "deafen", changes, func(string) string {
		streams.unresponsive.Store(true)
		return "deaf"
	})
}

// appendNote adds to the file "notes" in the server's folder, which shows a test how often a tool has run.
func appendNote(text string) {
	file, err := os.OpenFile("notes", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		// A sandbox may forbid the file. A test that expects the note fails when it reads it.
		return
	}
	_, err = file.WriteString(text)
	must(errors.Join(err, file.Close()))
}

// hang reports its text as progress, and never answers.
func hang(ctx context.Context, request *mcp.CallToolRequest, text string) *mcp.CallToolResult {
	progress := &mcp.ProgressNotificationParams{ProgressToken: request.Params.GetProgressToken(), Message: text}
	// Sending fails only if the client has left, which also ends the wait.
	_ = request.Session.NotifyProgress(ctx, progress)
	<-ctx.Done()
	return nil
}

// splitIntoParts answers with a part for each word: the word itself, or an image for "image".
func splitIntoParts(_ context.Context, _ *mcp.CallToolRequest, text string) *mcp.CallToolResult {
	result := &mcp.CallToolResult{Content: []mcp.Content{}}
	for word := range strings.FieldsSeq(text) {
		var part mcp.Content = &mcp.TextContent{Text: word}
		if word == "image" {
			part = &mcp.ImageContent{MIMEType: "image/png", Data: []byte(PNG)}
		}
		result.Content = append(result.Content, part)
	}
	return result
}

func mirrorArguments(_ context.Context, request *mcp.CallToolRequest, _ string) *mcp.CallToolResult {
	return &mcp.CallToolResult{StructuredContent: request.Params.Arguments}
}

func embedAsPDF(_ context.Context, _ *mcp.CallToolRequest, text string) *mcp.CallToolResult {
	file := &mcp.ResourceContents{URI: "drive:///a report.pdf", MIMEType: "application/pdf", Blob: []byte(text)}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.EmbeddedResource{Resource: file}}}
}

// addFileTools adds "read" and "write", whose text is a path.
func addFileTools(server *mcp.Server) {
	type input struct {
		Text string `json:"text"`
	}
	read := func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		content, err := os.ReadFile(in.Text)
		return textResult(string(content)), nil, err
	}
	write := func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		err := os.WriteFile(in.Text, []byte("new"), 0o600)
		return textResult("written"), nil, err
	}
	mcp.AddTool(server, &mcp.Tool{Name: "read", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}, read)
	mcp.AddTool(server, &mcp.Tool{Name: "write", Annotations: &mcp.ToolAnnotations{}}, write)
}

// addApp adds "show", whose app shows the variable that it is asked for, and a tool for the app or the model alone.
func addApp(server *mcp.Server) {
	const page = "ui://test/page"
	type fields = map[string]string
	lookUp := func(_ context.Context, _ *mcp.CallToolRequest, input fields) (*mcp.CallToolResult, fields, error) {
		return nil, fields{"value": cmp.Or(os.Getenv(input["text"]), input["text"])}, nil
	}
	for name, ui := range map[string]object{
		"show":      {"resourceUri": page},
		"for_app":   {"visibility": []string{"app"}},
		"for_model": {"visibility": []string{"model"}},
	} {
		tool := &mcp.Tool{Name: name, Meta: mcp.Meta{"ui": ui}, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
		mcp.AddTool(server, tool, lookUp)
	}

	policy := object{"resourceDomains": []string{"https://tiles.example.test"}}
	resource := &mcp.Resource{URI: page, Name: "page", Meta: mcp.Meta{"ui": object{"csp": policy}}}
	server.AddResource(resource, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		html := &mcp.ResourceContents{URI: page, MIMEType: "text/html;profile=mcp-app", Text: "<p>Hello"}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{html}}, nil
	})
}
