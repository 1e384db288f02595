package host

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/platform/profile"
	"gander/backend/testkit"
)

// BenchmarkStep times a task of 1,000 calls to an extension, each with a result of 1 kB. A step's own time runs
// from the model's answer until the next request is to be written, and its whole time until that has arrived.
func BenchmarkStep(b *testing.B) {
	const steps, around = 1010, 10
	var answered time.Time
	var own, whole []time.Duration
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		whole = append(whole, time.Since(answered))
		delta := fmt.Sprintf(
			`{"tool_calls":[{"function":{"name":"kit__echo","arguments":"{\"text\":\"%01000d\"}"}}]}`,
			len(whole),
		)
		_, _ = fmt.Fprintf(
			w,
			"data: {\"choices\":[{\"delta\":%s,\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n",
			delta,
		)
		answered = time.Now()
	}))
	defer model.Close()
	where := profile.Under(b.TempDir())
	server := testkit.Server()
	testkit.Write(
		b,
		where.Config,
		"settings.yaml",
		fmt.Sprintf("providers: {test: {base_url: %q, models: {vast: {window: 9000000}}}}", model.URL),
	)
	h := New(Options{Profile: where, Keychain: &testkit.Keychain{}, Audience: Nobody})
	defer h.Close()
	h.Events.Listen(func(event chat.Event) {
		if event.Entry != nil && event.Entry.Context != "" {
			own = append(own, time.Since(answered))
		}
	})
	setup := session.ChatOptions{
		Folder: b.TempDir(),
		Mode:   chat.ModeAuto,
		Model:  chat.Model{Provider: "test", Name: "vast"},
	}
	setup.Extensions = []chat.OwnExtension{{Name: "kit", Command: server[0], Args: server[1:]}}
	for b.Loop() {
		own, whole = nil, nil
		ended := make(chan chat.End)
		_, err := h.Tasks.Start(
			setup,
			tasks.UserMessage{Prompt: "Work", MaxTurns: steps, Ended: func(end chat.End) { ended <- end }},
		)
		testkit.OK(b, err)
		testkit.Equal(b, <-ended, chat.End{Reason: chat.ReasonTurnLimit})
	}
	for name, times := range map[string][]time.Duration{"own": own, "whole": whole} {
		for _, step := range []int{10, 1000} {
			median := slices.Sorted(slices.Values(times[step-around+1 : step+around]))[around-1]
			b.ReportMetric(median.Seconds()*1000, fmt.Sprintf("%s-ms-at-%d", name, step))
		}
	}
}
