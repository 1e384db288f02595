// Package contract holds every wire format to the same behaviour, against servers that refuse what the real ones
// refuse.
package contract

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const key = "sk-contract-0123456789"

// A dialect is one protocol, from the server's side.
type dialect struct {
	name, model, base string
	connect           func(provider.Endpoint, *http.Client) provider.Client
	// read checks what is particular to the protocol, and returns the request in common terms.
	read  func(*http.Request, gjson.Result) (received, error)
	write func(stream, script)
	// unsigned marks a protocol whose reasoning has no signature.
	unsigned bool
	// ownIDs marks a server that wants its calls back under the ids that it gave them.
	ownIDs bool
}

// A received is a request in common terms.
type received struct {
	raw, key, system string
	tools            []string
	turns            []turn
	thinks           bool
}

type turn struct {
	role  string // "user" or "assistant"
	texts []string
	// calls and answers hold ids. At Gemini, each id follows the name of its tool.
	calls, answers []string
	arguments      []string
	signatures     []string
	images         int
}

// in returns the last turn if it is the role's, or else a new one.
func (h *received) in(role string) *turn {
	if len(h.turns) == 0 || h.turns[len(h.turns)-1].role != role {
		h.turns = append(h.turns, turn{role: role})
	}
	return &h.turns[len(h.turns)-1]
}

// next begins a turn, for the protocols in which speakers must take turns.
func (h *received) next(role string) *turn {
	h.turns = append(h.turns, turn{role: role})
	return &h.turns[len(h.turns)-1]
}

var legalName = regexp.MustCompile(`^[A-Za-z][\w-]{0,63}$`)

func (h received) check(signature string) error {
	var open []string
	for i, t := range h.turns {
		switch {
		case (t.role == "user") != (i%2 == 0):
			return fmt.Errorf("turn %d: speakers must take turns, the user first", i)
		case !slices.Equal(t.answers, open):
			return fmt.Errorf("turn %d: the calls %v are answered by %v", i, open, t.answers)
		case len(t.texts)+len(t.calls) == 0,
			slices.ContainsFunc(t.texts, func(text string) bool { return strings.TrimSpace(text) == "" }):
			return fmt.Errorf("turn %d: text must not be blank", i)
		case slices.ContainsFunc(t.signatures, func(given string) bool { return given != signature }):
			return fmt.Errorf("turn %d: invalid signature %v", i, t.signatures)
		case slices.ContainsFunc(t.arguments, func(given string) bool { return !gjson.Parse(given).IsObject() }):
			return fmt.Errorf("turn %d: arguments must be an object", i)
		}
		open = t.calls
	}
	if len(h.turns)%2 == 0 ||
		slices.ContainsFunc(h.tools, func(name string) bool { return !legalName.MatchString(name) }) {
		return errors.New("there is nothing to answer, or a tool's name is illegal")
	}
	return nil
}

// checkUnicode refuses half a surrogate pair and invalid UTF-8, also in arguments that come inside a string.
func checkUnicode(h received) error {
	texts := []string{h.raw}
	for _, t := range h.turns {
		texts = append(texts, t.arguments...)
	}
	return rule(
		!slices.ContainsFunc(texts, func(text string) bool { return !jsontext.Value(text).IsValid() }),
		"invalid JSON",
	)
}

// only fails if an object has a field that is not among these, or lacks one marked with "!".
func only(object gjson.Result, fields string) (err error) {
	known := strings.Fields(strings.ReplaceAll(fields, "!", ""))
	for name := range object.Map() {
		if !slices.Contains(known, name) {
			err = fmt.Errorf("%s: extra inputs are not permitted", name)
		}
	}
	for field := range strings.FieldsSeq(fields) {
		if name, required := strings.CutSuffix(field, "!"); required && !object.Get(name).Exists() {
			err = fmt.Errorf("%s: field required", name)
		}
	}
	return err
}

func rule(holds bool, otherwise string) error {
	if holds {
		return nil
	}
	return errors.New(otherwise)
}

func stringsOf(list gjson.Result) (all []string) {
	for _, item := range list.Array() {
		all = append(all, item.String())
	}
	return all
}

// A script is one reply. Each counts 100 tokens in, of which 60 were cached, and 7 out.
type script struct {
	thinking, text string
	calls          []testkit.Call
	// end is "length", "filter", "error", "cut", "hold", or empty for a whole reply.
	end string
	// With a status, text is the refusal, unless body is set to take the place of the whole response.
	status int
	body   string
	// usage takes the place of the usual counts, in the protocol's own fields.
	usage  string
	header http.Header

	signature string
}

// callID is the id that a server gives a reply's call. It is the same in every reply, as with some real ones.
func callID(i int) string { return fmt.Sprint("call_", i) }

// explanation is what the servers that can say why they have stopped a reply say.
const explanation = "It was close to a published text."

// A stream is the response. Each dialect calls pause before the events that end it.
type stream struct {
	http.ResponseWriter
	request *http.Request
}

func (s stream) send(format string, values ...any) {
	_, _ = fmt.Fprintf(s, format, values...)
	s.ResponseWriter.(http.Flusher).Flush()
}

// pause reports whether the reply breaks off here.
func (s stream) pause(reply script) bool {
	if reply.end == "hold" {
		<-s.request.Context().Done()
	}
	return reply.end == "hold" || reply.end == "cut"
}

// halves cuts a text in two, as streams do.
func halves(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text[:len(text)/2], text[len(text)/2:]}
}

type server struct {
	dialect
	provider.Client
	url string

	mu       sync.Mutex
	received []received
	// answer is asked for each request that is in order.
	answer func(received) script
}

func (d dialect) serve(t *testing.T, answer func(received) script) *server {
	s := &server{dialect: d, answer: answer}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request, err := d.read(r, gjson.ParseBytes(body))
		request.raw = string(body)
		s.mu.Lock()
		s.received = append(s.received, request)
		reply := s.answer(request)
		s.mu.Unlock()
		if err = errors.Join(err, request.check(d.signature()), checkUnicode(request)); err != nil {
			t.Errorf("%s refuses %s %s\n%v", d.name, r.URL, body, err)
			reply = script{status: http.StatusBadRequest, text: "refused"}
		}
		reply.signature = d.signature()
		if reply.status == 0 {
			maps.Copy(w.Header(), reply.header)
			d.write(stream{w, r}, reply)
			return
		}
		if reply.body != "" {
			w.WriteHeader(reply.status)
			_, _ = io.WriteString(w, reply.body)
			return
		}
		w.Header().Set("Retry-After", "3")
		w.WriteHeader(reply.status)
		_, _ = fmt.Fprintf(w, `{"error":{"message":%q}}`, reply.text)
	}))
	t.Cleanup(func() { listener.CloseClientConnections(); listener.Close() })
	s.url = listener.URL
	s.Client = d.connect(provider.Endpoint{Title: d.name, BaseURL: s.url + d.base, Key: key}, listener.Client())
	return s
}

// signature is valid base64, as Gemini's must be.
func (d dialect) signature() string {
	return (strings.ReplaceAll(d.name, "-", "") + "0000000000000000")[:16]
}

func (d dialect) id() chat.Model { return chat.Model{Provider: d.name, Name: d.model} }

func always(reply script) func(received) script { return func(received) script { return reply } }

func (s *server) requests() []received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

func (s *server) last() received { return s.requests()[len(s.requests())-1] }
