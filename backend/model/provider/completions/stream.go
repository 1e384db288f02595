package completions

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

const maxLineBytes = 32 << 20

// A chunk is one event of a stream, or a whole reply from a server that does not stream.
type chunk struct {
	Choices []struct {
		Delta        delta  `json:"delta"`
		Message      delta  `json:"message"`
		FinishReason string `json:"finish_reason"`
		// Moonshot puts the usage inside the choice.
		Usage json.RawMessage `json:"usage"`
		Error *streamError    `json:"error"`
	} `json:"choices"`
	Usage json.RawMessage `json:"usage"`
	Groq  struct {
		Usage json.RawMessage `json:"usage"`
	} `json:"x_groq"`
	Error *streamError `json:"error"`
	// Object is "error" if the whole chunk is one, as vLLM has sent them.
	Object string `json:"object"`
}

type delta struct {
	Content          content           `json:"content"`
	Refusal          string            `json:"refusal"`
	ReasoningContent string            `json:"reasoning_content"`
	Reasoning        string            `json:"reasoning"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details"`
	ToolCalls        []fragment        `json:"tool_calls"`
}

// A content is text that comes as a string, or as a list of parts. Mistral's parts hold reasoning too.
type content struct{ text, thinking string }

func (c *content) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.text) == nil {
		return nil
	}
	for _, part := range gjson.ParseBytes(data).Array() {
		switch part.Get("type").Str {
		case "thinking", "reasoning":
			thinking := part.Get("thinking")
			c.thinking += thinking.Str + part.Get("text").Str
			for _, piece := range thinking.Get("#.text").Array() {
				c.thinking += piece.Str
			}
		default:
			c.text += part.Str + part.Get("text").Str + part.Get("refusal").Str
		}
	}
	return nil
}

// A streamError is a failure that a server reports after it has said 200.
type streamError struct{ raw string }

func (e *streamError) UnmarshalJSON(data []byte) error {
	e.raw = string(data)
	return nil
}

// present tells an error from the empty values that some servers put in its place.
func (e *streamError) present() bool {
	return e != nil && e.raw != `""` && e.raw != "{}" && e.raw != "false"
}

// status returns the HTTP status that the error names, or that of a server fault.
func (e *streamError) status() int {
	fields := gjson.Parse(e.raw)
	for _, name := range []string{"code", "status", "status_code"} {
		if status := fields.Get(name).Int(); status >= 400 && status < 600 {
			return int(status)
		}
	}
	return http.StatusBadGateway
}

// readChunks passes each chunk of a response to take. It returns nil only if
// the server marked the end.
func readChunks(body io.Reader, take func(chunk)) error {
	reader := bufio.NewReader(body)
	if firstCharacter(reader) == '{' {
		var whole chunk
		if err := json.NewDecoder(reader).Decode(&whole); !isUsable(err) {
			return err
		}
		take(whole)
		return nil
	}
	return readEvents(reader, take)
}

// firstCharacter skips a byte order mark and the blank lines that keep a
// connection alive, and returns what follows without consuming it.
func firstCharacter(reader *bufio.Reader) rune {
	for {
		c, _, err := reader.ReadRune()
		if err != nil || !unicode.IsSpace(c) && c != '\uFEFF' {
			// UnreadRune fails only if nothing was read, and then there is nothing to put back.
			_ = reader.UnreadRune()
			return c
		}
	}
}

// readEvents reads server-sent events line by line, because servers forget the
// blank line between them. A line that is not JSON may be part of an event
// that spans lines; if not, it is skipped.
func readEvents(reader io.Reader, take func(chunk)) error {
	lines := bufio.NewScanner(reader)
	lines.Buffer(nil, maxLineBytes)
	// inError is set while the current event is named "error".
	inError := false
	parse := func(data []byte) bool {
		var c chunk
		ok := isUsable(json.Unmarshal(data, &c))
		if c.Object == "error" || inError && !c.Error.present() && len(data) > 0 {
			c.Error = &streamError{raw: string(data)}
			ok = true
		}
		if ok {
			take(c)
		}
		return ok
	}

	var partial []byte
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		data, isData := bytes.CutPrefix(line, []byte("data:"))
		switch {
		case len(line) == 0:
			parse(partial)
			partial = nil
			inError = false
		case bytes.HasPrefix(line, []byte("event:")):
			inError = strings.TrimSpace(string(line[len("event:"):])) == "error"
		case strings.TrimSpace(string(data)) == "[DONE]":
			return nil
		case !isData && line[0] == '{':
			// This is a whole reply, after comments that kept the connection alive.
			parse(line)
		case isData:
			wasWhole := parse(data)
			if !wasWhole {
				partial = append(partial, data...)
			}
		}
	}
	return cmp.Or(lines.Err(), io.ErrUnexpectedEOF)
}

// isUsable reports whether decoding gave a chunk. A field of an unexpected type
// is left unset, and does not spoil the others.
func isUsable(err error) bool {
	mismatch, _ := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mismatch != nil && mismatch.Field != ""
}
