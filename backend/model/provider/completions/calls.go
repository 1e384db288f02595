package completions

import (
	"bytes"
	"cmp"
	"encoding/json"
)

// A fragment is a piece of a tool call. Servers leave out, repeat or reuse
// every one of its fields.
type fragment struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
	// Extra holds Gemini's thought signature.
	Extra json.RawMessage `json:"extra_content"`
}

// arguments is JSON text that comes inside a string, or bare.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(a)) != nil {
		*a = arguments(data)
	}
	return nil
}

type partialCall struct {
	id, name  string
	index     *int
	arguments []byte
	extra     json.RawMessage
}

// A callList sorts fragments into calls.
type callList struct {
	calls   []*partialCall
	byID    map[string]*partialCall
	byIndex map[int]*partialCall
}

func (l *callList) add(f fragment) {
	call := l.owner(f)
	if call == nil || call.endsBefore(f) {
		call = &partialCall{index: f.Index}
		l.calls = append(l.calls, call)
	}
	call.id = cmp.Or(call.id, f.ID)
	call.name = cmp.Or(call.name, f.Function.Name)
	call.arguments = append(call.arguments, f.Function.Arguments...)
	if bytes.HasPrefix(f.Extra, []byte("{")) {
		call.extra = f.Extra
	}

	if l.byID == nil {
		l.byID = map[string]*partialCall{}
		l.byIndex = map[int]*partialCall{}
	}
	l.byID[f.ID] = call
	if f.Index != nil {
		l.byIndex[*f.Index] = call
	}
}

// owner returns the call that a fragment points to, if any.
func (l *callList) owner(f fragment) *partialCall {
	var call *partialCall
	if f.Index != nil {
		call = l.byIndex[*f.Index]
	} else if len(l.calls) > 0 {
		call = l.calls[len(l.calls)-1]
	}
	idFits := call != nil && (call.id == f.ID || call.id == "" && f.Index != nil)
	if f.ID == "" || idFits {
		return call
	}
	// One id under two indexes is two calls.
	if known := l.byID[f.ID]; known != nil && (f.Index == nil || known.index == nil || *known.index == *f.Index) {
		return known
	}
	return nil
}

// endsBefore reports whether the fragment starts another call, though its id and index do not say so.
func (c *partialCall) endsBefore(f fragment) bool {
	if f.Function.Name == "" || c.name == "" {
		return false
	}
	opens := len(f.Function.Arguments) > 0 && f.Function.Arguments[0] == '{'
	return f.Function.Name != c.name || opens && json.Valid(c.arguments)
}

// withoutEcho drops what servers send before a call's arguments: empty braces, or the same arguments.
func withoutEcho(text []byte) []byte {
	if half := len(text) / 2; bytes.Equal(text[:half], text[half:]) && json.Valid(text[half:]) {
		return text[half:]
	}
	if bytes.HasPrefix(text, []byte("{}{")) {
		return text[2:]
	}
	return text
}
