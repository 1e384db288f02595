package host

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

// A sink keeps what is posted to it, by path.
type sink struct {
	*httptest.Server
	mu      sync.Mutex
	bodies  map[string][]byte
	headers map[string]http.Header
}

func newSink(t *testing.T) *sink {
	s := &sink{bodies: map[string][]byte{}, headers: map[string]http.Header{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		// Two messages in a row decode as one.
		s.bodies[r.URL.Path] = append(s.bodies[r.URL.Path], body...)
		s.headers[r.URL.Path] = r.Header
	}))
	t.Cleanup(s.Close)
	return s
}

// tree writes the spans below a parent, in the order in which they began.
func (s *sink) tree(t *testing.T, path string, parent []byte) string {
	var request collector.ExportTraceServiceRequest
	testkit.OK(t, proto.Unmarshal(s.bodies[path], &request))
	var spans []*otlp.Span
	for _, resource := range request.ResourceSpans {
		spans = append(spans, resource.ScopeSpans[0].Spans...)
	}
	slices.SortFunc(spans, func(a, b *otlp.Span) int { return int(a.StartTimeUnixNano - b.StartTimeUnixNano) })
	var parts []string
	for _, span := range spans {
		if bytes.Equal(span.ParentSpanId, parent) {
			parts = append(
				parts,
				strings.TrimSuffix(
					span.Name+"("+s.tree(t, path, span.SpanId)+")",
					"()",
				)+map[bool]string{true: "!"}[span.Status.GetCode() == otlp.Status_STATUS_CODE_ERROR],
			)
		}
	}
	return strings.Join(parts, ", ")
}

func TestSpansNestAndCarryTextOnlyWhenAsked(t *testing.T) {
	for _, content := range []bool{false, true} {
		s := newSink(t)
		c := newClient(t, testkit.Use(testkit.Tool("delegate", "instructions", "Count the figs with sk-very-secret")),
			testkit.Use(testkit.Tool("read_file", "path", "gone")), testkit.Say("Eleven"), done).another(Nobody)
		to := settings.Tracing{
			OTLP:        s.URL,
			Langfuse:    s.URL,
			LangfuseKey: "pk",
			PostHog:     s.URL,
			PostHogKey:  "phc",
			Content:     content,
		}
		c.set(to, "tracing")
		testkit.OK(t, c.Secrets.Set(t.Context(), to.HeadersName(), "X-Team=a%20b"))
		testkit.OK(t, c.Secrets.Set(t.Context(), to.SecretName(), "sk-very-secret"))
		id := c.finished(chat.ModeAuto)
		c.Close()

		const langfuse = "/api/public/otel/v1/traces"
		for _, path := range []string{"/v1/traces", langfuse} {
			testkit.Equal(
				t,
				s.tree(t, path, nil),
				"invoke_agent Gander(chat scripted, execute_tool delegate(invoke_agent sub-task(chat scripted, execute_tool read_file!, chat scripted)), chat scripted)",
			)
			testkit.Contains(t, string(s.bodies[path]), "gen_ai.usage.input_tokens")
			testkit.Lacks(t, string(s.bodies[path]), "sk-very-secret")
			testkit.Equal(t, bytes.Contains(s.bodies[path], []byte("figs")), content)
		}
		testkit.Equal(
			t,
			[]string{
				s.headers["/v1/traces"].Get("X-Team"),
				s.headers[langfuse].Get("X-Team"),
				s.headers[langfuse].Get("Authorization"),
			},
			[]string{"a b", "", "Basic cGs6c2stdmVyeS1zZWNyZXQ="},
		)
		testkit.Equal(t, bytes.Count(s.bodies["/batch/"], []byte("task_ended")), 1)
		testkit.Contains(t, string(s.bodies["/batch/"]), `"api_key":"phc"`, `"gander.end":"done"`)
		testkit.Lacks(t, string(s.bodies["/batch/"]), "figs", id)
	}
}

func TestSpansHideASealedKeyThatThisRunHasNotUsed(t *testing.T) {
	s := newSink(t)
	c := newClient(t, testkit.Say("The figs cost unused-key-of-old"))
	testkit.OK(t, c.Secrets.Set(t.Context(), "other", "unused-key-of-old"))
	testkit.Lacks(t, testkit.Read(t, c.Profile.SecretsFile()), "unused-key-of-old")
	c.set(settings.Tracing{OTLP: s.URL, Content: true}, "tracing")
	c = c.restarted()
	c.finished(chat.ModeAuto)
	c.Close()
	testkit.Contains(t, string(s.bodies["/v1/traces"]), "The figs cost [hidden]")
	testkit.Lacks(t, string(s.bodies["/v1/traces"]), "unused-key-of-old")
}

func TestACollectorThatNeverAnswersHoldsNothingUp(t *testing.T) {
	asked := make(chan struct{}, 100)
	release := make(chan struct{})
	server := httptest.NewServer(
		http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked <- struct{}{}; <-release }),
	)
	defer server.Close()
	defer close(release)
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.URL)
	t.Setenv("OTEL_BSP_SCHEDULE_DELAY", "1")
	t.Setenv("OTEL_BSP_MAX_QUEUE_SIZE", "1")
	c := newClient(t, done)
	id := c.finished(chat.ModeAuto)
	testkit.Receive(t, asked)
	for range 5 {
		c.follow(id)
	}
	c.Close()
	// The first request is still open.
	testkit.Equal(t, len(asked), 0)
}

func TestAReportHasNoSecretAndNoChat(t *testing.T) {
	c := newClient(t)
	c.talked("My private words", "Yes")
	testkit.OK(t, c.Secrets.Set(t.Context(), "key", "saved-secret"))
	c.set(
		map[string]any{
			"enabled": false,
			"uri":     "http://127.0.0.1:1/mcp?k=in-query",
			"headers": map[string]string{"X": "in-header"},
		},
		"extensions",
		"notes",
	)
	testkit.Write(
		t,
		c.Profile.LogsFolder(),
		"gander.log",
		"failed with saved-secret, Bearer unknown-token and ghp_0123456789abcdefghij",
	)
	var saved bytes.Buffer
	testkit.OK(t, c.restarted().Report.Write(t.Context(), &saved))
	archive, err := zip.NewReader(bytes.NewReader(saved.Bytes()), int64(saved.Len()))
	testkit.OK(t, err)
	var all []byte
	for _, file := range archive.File {
		data, _ := fs.ReadFile(archive, file.Name)
		all = append(all, data...)
	}
	testkit.Contains(t, string(all), "Sandbox: ", "Extension notes", "model: scripted", "failed with [hidden]")
	testkit.Lacks(t, string(all), "private words", "saved-secret", "in-query", "in-header", "unknown-token", "ghp_")
	// The report starts no extension, so it can say nothing of their health or tools.
	testkit.Lacks(t, string(all), "on true, off", "0 tools")
}
