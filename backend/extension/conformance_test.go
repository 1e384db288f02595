package extension

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// The official suite starts a server for each scenario, and runs TestConformanceClient against it.
func TestConformance(t *testing.T) {
	runner, _ := filepath.Abs("../../frontend/conformance/run.mjs")
	if _, err := os.Stat("../../frontend/node_modules/@modelcontextprotocol/conformance"); err != nil {
		testkit.Missing(t, "the conformance suite: run npm ci in frontend")
	}
	for revision, scored := range map[string]int{"2026-07-28": 32, "2025-11-25": 18} {
		t.Run(revision, func(t *testing.T) {
			suite := exec.CommandContext(
				t.Context(),
				"node",
				runner,
				"client",
				"--requirements",
				revision,
				"--timeout",
				"120000",
				"--command",
				testkit.Server()[0]+" -test.run=^TestConformanceClient$",
			)
			suite.Dir = t.TempDir()
			suite.Env = append(os.Environ(), "NO_COLOR=1", "GORACE=atexit_sleep_ms=0")
			output, err := suite.CombinedOutput()
			// It fails if a scored scenario does.
			if passed := strings.Count(string(output), "\n✓ "); err != nil || passed < scored {
				t.Errorf("%d of %d passed: %v\n%s", passed, scored, err, output)
			}
		})
	}
}

// browse stands in for a user who signs in at once.
func browse(ctx context.Context, link string) error {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// TestConformanceClient does what a user and a model would: add the extension, sign in, and call every tool.
func TestConformanceClient(t *testing.T) {
	if os.Getenv("MCP_CONFORMANCE_SCENARIO") == "" {
		return
	}
	given := tool.DecodeLoosely[struct {
		ClientID     string `json:"client_id"`
		ClientSecret string `json:"client_secret"`
		ToolCalls    []struct {
			Name      string
			Arguments json.RawMessage
		}
	}]([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")))
	b := newFixture(t)
	testkit.OK(t, b.Settings.Apply(settings.ExtensionKey("suite").Set(settings.Extension{
		Enabled:           true,
		URI:               os.Args[len(os.Args)-1],
		ClientMetadataURL: "https://conformance-test.local/client-metadata.json",
		ClientID:          given.ClientID,
		ClientSecretKey:   "SECRET",
		Envs:              map[string]string{"SECRET": given.ClientSecret},
	})))
	testkit.OK(t, b.Secrets.Set(t.Context(), config.Entry{Key: "suite"}.SecretID("SECRET"), ""))

	// One scenario moves its sign-in service after the first sign-in, so the user tries twice.
	for range 2 {
		b.tools()
		if b.card("suite").Health == HealthSignIn {
			before := b.card("suite").Problem
			// The log is shown only if the scenario fails.
			t.Log(before)
			page, err := b.SignIn(t.Context(), "suite", b.folder)
			testkit.OK(t, err)
			testkit.OK(t, browse(t.Context(), page))
			testkit.Eventually(t, "the sign-in has ended", func() bool { return b.card("suite").Problem != before })
		}
	}
	tools := b.tools()
	if len(tools.Failures) > 0 {
		t.Fatal(tools.Failures[0])
	}

	call := func(name string, arguments json.RawMessage) string {
		output, err := tools.Lookup(name).
			Call(t.Context(), tool.Invocation{CallID: chat.NewCallID(), Arguments: arguments, Progress: func(string) {}, Ask: agree})
		return fmt.Sprint(output.Text, err)
	}
	for _, wanted := range given.ToolCalls {
		call("suite__"+wanted.Name, wanted.Arguments)
	}
	for _, tool := range tools.Offered {
		switch {
		case len(given.ToolCalls) > 0, tool.Name == "suite__read_resource":
		case tool.Name == "suite__list_resources":
			uri, _, _ := strings.Cut(call(tool.Name, nil), "\t")
			call("suite__read_resource", testkit.Arguments("uri", uri))
		default:
			call(tool.Name, testkit.Arguments("a", 5, "b", 3, "region", "north"))
		}
	}
}

// agree follows a link, or sends a form with its defaults and every empty switch on.
func agree(ctx context.Context, request chat.Request) (chat.Answer, error) {
	answer := chat.Answer{Choice: chat.ChoiceYes, Values: map[string][]string{}}
	for _, input := range request.Elicitation.Inputs {
		answer.Values[input.Name] = input.Default
		if input.Kind == chat.InputSwitch && input.Default == nil {
			answer.Values[input.Name] = []string{"true"}
		}
	}
	if request.Elicitation.Link == "" {
		return answer, nil
	}
	return answer, browse(ctx, request.Elicitation.Link)
}
