package extension

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// The SDK decodes structured content into floats, which round a long number such as an id, and it
// has no way to ask for the bytes. So that content passes the SDK as text, in an object with this one key.
const exactKey = "gander/exact"

// wrapExact returns a message with its structured content, if it has any, turned into text.
func wrapExact(message []byte) []byte {
	content := gjson.GetBytes(message, "result.structuredContent")
	if content.Type == gjson.Null || content.Index == 0 {
		return message
	}
	wrapped := reencode(map[string]string{exactKey: content.Raw})
	return slices.Concat(message[:content.Index], wrapped, message[content.Index+len(content.Raw):])
}

// unwrapExact gives a result its structured content back, as the server wrote it.
func unwrapExact(result *mcp.CallToolResult) {
	wrapped, _ := result.StructuredContent.(map[string]any)
	if written, ok := wrapped[exactKey].(string); ok && json.Valid([]byte(written)) {
		result.StructuredContent = json.RawMessage(written)
	}
}

// An exactWriter takes one whole message with each write.
type exactWriter struct{ io.Writer }

func (w exactWriter) Write(message []byte) (int, error) {
	_, err := w.Writer.Write(wrapExact(message))
	return len(message), err
}

// An exactReader hands on the messages of a response one by one.
type exactReader struct {
	next    func() ([]byte, error)
	pending bytes.Reader
	err     error
}

func (r *exactReader) Read(into []byte) (int, error) {
	for r.pending.Len() == 0 {
		if r.err != nil {
			return 0, r.err
		}
		var data []byte
		data, r.err = r.next()
		r.pending.Reset(data)
	}
	return r.pending.Read(into)
}

// exactBody returns the body of a response, which is either one message or a stream of events.
func exactBody(response *http.Response) io.Reader {
	body := response.Body
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		lines := bufio.NewScanner(body)
		lines.Buffer(nil, maxMessageBytes)
		return &exactReader{next: func() ([]byte, error) { return nextEvent(lines) }}
	}
	return &exactReader{next: func() ([]byte, error) {
		// The SDK limits the size of events, but not that of a plain response.
		message, err := io.ReadAll(http.MaxBytesReader(nil, body, maxMessageBytes))
		if err != nil {
			return nil, err
		}
		return wrapExact(message), io.EOF
	}}
}

// nextEvent reads up to an empty line. An event's message may be spread over several lines of data.
func nextEvent(lines *bufio.Scanner) ([]byte, error) {
	var event, message []byte
	ended := false
	for !ended && lines.Scan() {
		line := lines.Bytes()
		data, isData := bytes.CutPrefix(line, []byte("data:"))
		switch {
		case len(event)+len(message)+len(line) > maxMessageBytes:
			return nil, bufio.ErrTooLong
		case len(line) == 0:
			ended = true
		case isData:
			message = append(append(message, data...), '\n')
		default:
			event = append(append(event, line...), '\n')
		}
	}
	if !ended && lines.Err() != nil {
		return nil, lines.Err()
	}
	for line := range bytes.Lines(wrapExact(message)) {
		event = append(append(event, "data:"...), line...)
	}
	if !ended {
		return event, io.EOF
	}
	return append(event, '\n'), nil
}
