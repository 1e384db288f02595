package local

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/toolshim"
	"gander/backend/testkit"
)

var (
	liveFolder = flag.String("live", "", "the folder that build/live/prepare.sh has filled, to try the real llama.cpp")
	threads    = flag.Int("threads", -1, "how many threads the real server may use")
)

func TestTheChoicesLeaveMemoryForOtherWork(t *testing.T) {
	for gibibytes, want := range map[int64]int{4: 0, 6: 1, 8: 2, 16: 3} {
		testkit.Equal(
			t,
			len(
				slices.DeleteFunc(
					choicesFor(gibibytes<<30, speed{}),
					func(choice Download) bool { return !choice.Fits },
				),
			),
			want,
		)
	}
}

func TestTheSuggestedModelFitsAndIsQuickEnough(t *testing.T) {
	for name, c := range map[string]struct {
		gibibytes int64
		measured  speed
		want      string
	}{
		"not measured":            {16, speed{}, "9B"},
		"a usual processor":       {16, speed{Processor: 13}, "4B"},
		"too slow for any":        {64, speed{Processor: 90}, "2B"},
		"a large chip":            {16, speed{Processor: 13, Graphics: 2, GraphicsBytes: 8 << 30}, "9B"},
		"a small chip":            {16, speed{Processor: 13, Graphics: 2, GraphicsBytes: 4 << 30}, "4B"},
		"a chip that failed":      {16, speed{Processor: 13, GraphicsBytes: 8 << 30}, "4B"},
		"fast with little memory": {8, speed{Processor: 1}, "4B"},
	} {
		suggested := slices.DeleteFunc(
			choicesFor(c.gibibytes<<30, c.measured),
			func(choice Download) bool { return !choice.Suggested },
		)
		if len(suggested) != 1 || suggested[0].Name != "Qwen3.5-"+c.want {
			t.Errorf("%s: %v", name, suggested)
		}
	}
}

// "make test-live" runs this.
func TestTheRealLlamaTakesTheProbeAndTheFlags(t *testing.T) {
	if *liveFolder == "" {
		testkit.NotApplicable(t, "it needs -live")
	}
	r := NewRunner(t.TempDir(), http.DefaultClient, func(context.Context) ([]string, error) {
		return []string{
			"PATH=" + filepath.Join(*liveFolder, "llama.cpp", "bin"),
			fmt.Sprint("LLAMA_ARG_THREADS=", *threads),
		}, nil
	})
	defer r.Close()
	testkit.OK(t, r.Check(t.Context()))
	choices, err := r.Measure(t.Context())
	testkit.OK(t, err)
	testkit.Equal(t, choices[0].StepSeconds > 0, true)

	file := filepath.Join(*liveFolder, "smollm3-3b.gguf")
	weights, err := os.Stat(file)
	testkit.OK(t, err)
	t.Logf("a step of this model should take %.0f seconds", r.speed().stepSeconds(weights.Size()))

	r.failedOnGraphics[file] = true
	testkit.OK(t, r.Use(t.Context(), file, 2048, func(client provider.Client) error {
		// Each purpose follows the other at once, on whatever the server has cached of it.
		for _, purpose := range []chat.Purpose{chat.PurposeReply, chat.PurposeTitle, chat.PurposeReply} {
			// With no system prompt, the template adds its own instructions to think. Under any other, the model is
			// torn between thinking and an empty block, and rounding decides.
			request := provider.Question(purpose, "", "Is 391 a prime number?")
			request.Traits.OwnWeights = true
			request.MaxTokens = 8
			request.Temperature = new(0.0)
			reply, err := client.Reply(t.Context(), request, provider.DiscardDeltas)
			testkit.OK(t, err)
			t.Logf("%s: thought %q, said %q", purpose, reply.Reasoning, reply.Text)
			testkit.Equal(t, reply.Reasoning != "", purpose == chat.PurposeReply)
		}
		listings, err := client.Models(t.Context())
		testkit.OK(t, err)
		testkit.Equal(t, listings[0].Calls, new(false))
		testkit.Equal(t, listings[0].Sees, new(false))

		request := provider.Question(chat.PurposeTest, "", "Read the file note.txt.")
		request.Traits.OwnWeights = true
		request.MaxTokens = 60
		request.Temperature = new(0.0)
		request.Tools = []provider.Tool{
			{Name: "read", Description: "Reads a file.", Schema: []byte(`{"properties":{"path":{"type":"string"}}}`)},
		}
		reply, err := toolshim.Shim{
			Inner: client,
			Interpret: func(ctx context.Context, question provider.Request) (chat.Reply, error) {
				return client.Reply(ctx, question, provider.DiscardDeltas)
			},
		}.Reply(
			t.Context(),
			request,
			provider.DiscardDeltas,
		)
		testkit.OK(t, err)
		if len(reply.Calls) != 1 || string(reply.Calls[0].Arguments) != `{"path":"note.txt"}` {
			t.Errorf("the model did not call its tool: %+v", reply)
		}
		return nil
	}))
}
