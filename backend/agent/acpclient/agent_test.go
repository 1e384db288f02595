package acpclient

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/testkit"
)

// quirk makes the test binary an agent that misbehaves in one way.
const quirk = "TEST_AGENT"

func TestMain(m *testing.M) {
	if os.Getenv(quirk) != "" {
		misbehave(os.Getenv(quirk))
		return
	}
	testkit.Main(m)
}

func misbehave(how string) {
	fmt.Println("A banner, which is no message")
	update := func(fields string) {
		fmt.Printf(`{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":{%s}}}`+"\n", fields)
	}
	say := func(text string) {
		update(`"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"` + text + `"}`)
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := tool.DecodeLoosely[struct {
			ID     json.RawMessage
			Method string
		}](lines.Bytes())
		answer := func(body string) { fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.ID, body) }
		switch {
		case request.Method == "initialize":
			answer(`"result":{"protocolVersion":1,"agentCapabilities":{"loadSession":true}}`)
		case how == "signedOut":
			answer(`"error":{"code":-32000,"message":"Authentication required"}`)
		case request.Method == "session/new":
			answer(`"result":{"sessionId":"s"}`)
		case request.Method == "session/load":
			answer(`"result":{}`)
			for range 5 {
				time.Sleep(replayQuiet / 20)
				say("replayed late")
			}
		case request.Method != "session/prompt":
		case how == "floods":
			update(`"sessionUpdate":"tool_call","toolCallId":"1","title":"Terminal","kind":"execute","rawInput":{}`)
			update(`"sessionUpdate":"tool_call_update","toolCallId":"1","title":"ls -l","status":"completed"`)
			for range 3000 {
				say(".")
			}
			answer(`"result":{"stopReason":"end_turn"}`)
		default:
			update(`"sessionUpdate":"tool_call","toolCallId":"1","title":"Work","status":"in_progress"`)
			if how == "hangs" {
				time.Sleep(time.Hour)
			}
			fmt.Fprintln(os.Stderr, "out of memory")
			os.Exit(1)
		}
	}
}

// A slowChat takes its time over each entry, as a disk does.
type slowChat struct {
	entries []chat.Entry
	running func()
}

func (c *slowChat) Record(entries ...chat.Entry) error {
	time.Sleep(200 * time.Millisecond)
	c.entries = append(c.entries, entries...)
	return nil
}

func (*slowChat) Show(chat.Delta)                                       {}
func (c *slowChat) Progress(chat.Progress)                              { c.running() }
func (*slowChat) Permit(context.Context, PermissionRequest) chat.Result { return chat.Result{} }
func (*slowChat) Trim(result chat.Result, _ tool.Output) chat.Result    { return result }
func (*slowChat) Redact(text string) string                             { return text }

func started(t *testing.T, how, session string) (*Agent, error) {
	t.Parallel()
	command := exec.CommandContext(t.Context(), testkit.Server()[0])
	command.Env = append(os.Environ(), quirk+"="+how, "GORACE=atexit_sleep_ms=0")
	agent, err := Start(t.Context(), "Fake", command)
	testkit.OK(t, err)
	t.Cleanup(agent.Close)
	_, err = agent.Open(t.Context(), Setup{Folder: t.TempDir(), Session: session})
	return agent, err
}

func TestAFloodOfUpdatesArrivesWholeAndWithoutTheReplay(t *testing.T) {
	agent, err := started(t, "floods", "s")
	testkit.OK(t, err)
	var to slowChat
	reply, err := agent.Prompt(t.Context(), Prompt{Text: "Go"}, &to)
	testkit.OK(t, err)
	testkit.Equal(t, reply.Text, strings.Repeat(".", 3000))
	testkit.Equal(t, to.entries[0].Reply.Text, "")
	testkit.Equal(
		t,
		to.entries[0].Reply.Calls[0].Action,
		chat.Action{Verb: chat.VerbRun, Object: "ls -l", Source: "Fake"},
	)
}

func TestAnAgentThatDiesLeavesNoCallOpen(t *testing.T) {
	agent, err := started(t, "dies", "")
	testkit.OK(t, err)
	to := slowChat{running: func() {}}
	_, err = agent.Prompt(t.Context(), Prompt{Text: "Go"}, &to)
	testkit.Contains(t, err.Error(), "problem.agentFailed", "out of memory")
	testkit.Equal(t, to.entries[1].Result.Outcome, chat.OutcomeInterrupted)
}

func TestAnAgentThatIgnoresStopIsKilled(t *testing.T) {
	agent, err := started(t, "hangs", "")
	testkit.OK(t, err)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	to := slowChat{running: stop}
	_, err = agent.Prompt(ctx, Prompt{Text: "Go"}, &to)
	testkit.Equal(t, err, context.Canceled)
	testkit.Equal(t, to.entries[1].Result.Outcome, chat.OutcomeStopped)
	testkit.Receive(t, agent.tree.Exited())
}

func TestAnAgentThatIsSignedOutSaysSo(t *testing.T) {
	_, err := started(t, "signedOut", "")
	testkit.Problem(t, err, "problem.agentSignIn")
}

func TestAnAgentThatNeverAsksCannotOnlyChatOrPlan(t *testing.T) {
	agent, err := started(t, "floods", "")
	testkit.OK(t, err)
	for _, setup := range []Setup{{Mode: chat.ModeChat}, {Mode: chat.ModeAuto, Planning: true}} {
		setup.Folder = t.TempDir()
		_, err := agent.Open(t.Context(), setup)
		testkit.Problem(t, err, "problem.agentUnbound")
	}
}
