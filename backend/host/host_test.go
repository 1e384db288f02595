package host

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/proposal"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/platform/profile"
	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A client drives a host on real files, against a scripted model, and keeps its events.
type client struct {
	*Host
	t        *testing.T
	model    *testkit.Model
	folder   string
	keychain *testkit.Keychain

	mu     sync.Mutex
	events []chat.Event
	// taken holds the events that await has returned.
	taken map[int64]bool
}

func newClient(t *testing.T, script ...testkit.Reply) *client {
	first := &client{
		t:        t,
		folder:   t.TempDir(),
		keychain: &testkit.Keychain{},
		Host:     &Host{Profile: profile.Under(t.TempDir())},
	}
	first.model = testkit.NewModel(t, script...)
	testkit.Write(t, first.Profile.Config, "settings.yaml", first.model.Settings())
	return first.another(Window)
}

// another opens one more host on the same profile.
func (c *client) another(audience Audience) *client {
	next := &client{t: c.t, model: c.model, folder: c.folder, keychain: c.keychain, taken: map[int64]bool{}}
	next.Host = New(Options{Profile: c.Profile, Keychain: c.keychain, Audience: audience})
	c.t.Cleanup(next.Close)
	next.Events.Listen(func(event chat.Event) {
		next.mu.Lock()
		defer next.mu.Unlock()
		next.events = append(next.events, event)
		if event.Seq != int64(len(next.events)) {
			c.t.Errorf("event %d has the number %d", len(next.events), event.Seq)
		}
	})
	return next
}

func (c *client) restarted() *client {
	c.Close()
	return c.another(Window)
}

func (c *client) seen(matches func(chat.Event) bool) []chat.Event {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.events), func(event chat.Event) bool { return !matches(event) })
}

// await returns the first matching event that it has not returned before.
func (c *client) await(what string, matches func(chat.Event) bool) chat.Event {
	c.t.Helper()
	var found []chat.Event
	testkit.Eventually(c.t, what, func() bool {
		found = c.seen(func(event chat.Event) bool { return !c.taken[event.Seq] && matches(event) })
		return len(found) > 0
	})
	c.taken[found[0].Seq] = true
	return found[0]
}

func isAsked(event chat.Event) bool { return event.Asked != nil }

func (c *client) asked() chat.Request {
	c.t.Helper()
	return *c.await("the user is asked", isAsked).Asked
}

// answer settles the next request, and returns it.
func (c *client) answer(choice chat.Choice, text string) chat.Request {
	c.t.Helper()
	request := c.asked()
	testkit.Equal(c.t, c.Router.Answer(request.ID, chat.Answer{Choice: choice, Text: text}), true)
	return request
}

func (c *client) streamed(word string) {
	c.t.Helper()
	c.await(
		"the word has arrived",
		func(event chat.Event) bool { return event.Delta != nil && event.Delta.Text == word },
	)
}

// ends waits for a chat's task to end, which it must for this reason.
func (c *client) ends(id string, reason chat.Reason) chat.End {
	c.t.Helper()
	end := c.await("the task ends", func(event chat.Event) bool {
		return event.ChatID == id && event.Entry != nil && event.Entry.End != nil
	}).Entry.End
	if end.Reason != reason {
		c.t.Fatalf("the task ended as %q, want %q: %v", end.Reason, reason, end.Problem)
	}
	return *end
}

func (c *client) start(mode chat.Mode) string {
	c.t.Helper()
	return c.startWith(session.ChatOptions{Folder: c.folder, Mode: mode}, tasks.UserMessage{Prompt: "Do it"}).ID
}

func (c *client) startWith(setup session.ChatOptions, task tasks.UserMessage) chat.Summary {
	c.t.Helper()
	summary, err := c.Tasks.Start(setup, task)
	testkit.OK(c.t, err)
	return summary
}

// finished starts a chat, and waits until its task is done.
func (c *client) finished(mode chat.Mode) string {
	c.t.Helper()
	id := c.start(mode)
	c.ends(id, chat.ReasonDone)
	return id
}

// follow sends one more message, which the model must accept and answer.
func (c *client) follow(id string) {
	c.t.Helper()
	c.model.Script(testkit.Say("Hello."))
	testkit.OK(c.t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "Hi"}))
	c.ends(id, chat.ReasonDone)
}

func (c *client) view(id string) chat.View {
	c.t.Helper()
	view, err := c.Chats.View(id)
	testkit.OK(c.t, err)
	return view
}

func (c *client) list() []chat.Summary {
	c.t.Helper()
	page, err := c.ChatList.Page("")
	testkit.OK(c.t, err)
	return page.Chats
}

// outcomes lists how a chat's calls ended, in their order. Each must have exactly one result.
func (c *client) outcomes(id string) string {
	c.t.Helper()
	var calls []chat.Call
	results := map[string][]string{}
	for _, entry := range c.view(id).Entries {
		if entry.Reply != nil {
			calls = append(calls, entry.Reply.Calls...)
		} else if entry.Result != nil {
			results[entry.Result.CallID] = append(results[entry.Result.CallID], string(entry.Result.Outcome))
		}
	}
	var outcomes []string
	for _, call := range calls {
		testkit.Equal(c.t, len(results[call.ID]), 1)
		outcomes = append(outcomes, results[call.ID]...)
	}
	return strings.Join(outcomes, " ")
}

// results returns the tools' answers as the model last saw them.
func (c *client) results() []string { return c.model.Last().Texts("tool") }

func (c *client) addServer(variables string) {
	c.t.Helper()
	c.add("Kit", variables+" "+testkit.ServerCommand())
}

func (c *client) add(name, command string) {
	c.t.Helper()
	pasted := proposal.Query{Text: command}
	found, err := c.Installer.Find(c.t.Context(), pasted)
	testkit.OK(c.t, err)
	testkit.OK(
		c.t,
		c.Installer.Accept(c.t.Context(), pasted, proposal.Acceptance{ID: found.Proposals[0].ID, Name: name}),
	)
}

func (c *client) set(value any, path ...string) {
	c.t.Helper()
	testkit.EditYAML(c.t, c.Settings.Path(), value, path...)
}

func write(name string) testkit.Call {
	return testkit.Tool("write_file", "path", name, "content", "text")
}

func kitTool(tool, text string) testkit.Call { return testkit.Tool("kit__"+tool, "text", text) }

var done = testkit.Say("Done.")

func TestTheMainJob(t *testing.T) {
	c := newClient(
		t,
		testkit.Reply{Reasoning: "Easy.", Text: "I will write it.", Calls: []testkit.Call{write("a.txt")}},
		done,
	)
	id := c.start(chat.ModeApprove)
	request := c.asked()
	testkit.Equal(t, request.ChatID, id)
	testkit.Equal(t, c.Router.Pending(), []chat.Request{request})
	preview := request.Approval.Previews[0]
	testkit.Equal(t, preview.Action, chat.Action{Verb: chat.VerbWrite, Object: "a.txt"})
	testkit.Equal(t, preview.Place, filepath.Join(c.folder, "a.txt"))
	testkit.Contains(t, preview.Diff, "+text")
	testkit.Equal(t, testkit.Names(c.folder), nil)
	testkit.Equal(t, c.Chats.Working(), true)

	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes})
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, testkit.Read(t, c.folder, "a.txt"), "text")
	testkit.Equal(t, c.results(), []string{"Wrote a.txt (4 bytes)."})
	testkit.Equal(t, c.Chats.Working(), false)

	c = c.restarted()
	testkit.Equal(t, []any{c.list()[0].ID, c.list()[0].State}, []any{id, chat.StateIdle})
	testkit.Equal(t, c.outcomes(id), "done")
	reply := c.view(id).Entries[2].Reply
	testkit.Equal(
		t,
		[]any{reply.Reasoning, reply.Text, reply.Calls[0].Action},
		[]any{"Easy.", "I will write it.", preview.Action},
	)
}

func TestAnEntryIsOnDiskBeforeItIsAnnounced(t *testing.T) {
	c := newClient(t, testkit.Use(write("unique-name")), done)
	files := make(chan string, 1)
	c.Events.Listen(func(event chat.Event) {
		if event.Entry != nil && event.Entry.Reply != nil && len(event.Entry.Reply.Calls) > 0 {
			files <- testkit.Read(t, c.Profile.Data, "chats", event.ChatID, "chat.db")
			testkit.Equal(t, testkit.Names(c.folder), nil)
		}
	})
	id := c.finished(chat.ModeAuto)
	testkit.Equal(t, strings.Contains(<-files, "unique-name"), true)

	var announced []int
	for _, event := range c.seen(func(event chat.Event) bool { return event.Entry != nil }) {
		announced = append(announced, event.Entry.Seq)
	}
	testkit.Equal(t, announced, []int{1, 2, 3, 4, 5, 6, 7, 8})
	testkit.Equal(t, len(c.view(id).Entries), 8)
}

func TestAViewHoldsTheReplySoFar(t *testing.T) {
	hold := make(chan struct{})
	c := newClient(t, testkit.Reply{Reasoning: "Hm.", Text: "So far", Hold: hold})
	id := c.start(chat.ModeChat)
	c.streamed("far")
	view := c.view(id)
	testkit.Equal(t, view.Draft, chat.Delta{Reasoning: "Hm.", Text: "So far"})
	testkit.Equal(t, view.Seq, c.Events.Seq())
	close(hold)
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.view(id).Draft, chat.Delta{})
}

func TestCloseLeavesNoGoroutineOrProcess(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(kitTool("pid", "")),
		testkit.Use(kitTool("hang", "working")),
		testkit.Use(write("a")),
		testkit.Reply{Text: "Slow", Hold: make(chan struct{})},
	)
	c.addServer("")
	c.watchChats()
	calling := c.start("")
	c.await(
		"the call runs",
		func(event chat.Event) bool { return event.Progress != nil && event.Progress.Output == "working" },
	)
	testkit.Equal(t, c.view(calling).Running[0].Output, "working")
	pid := number(t, c.results()[0])
	asking := c.start(chat.ModeApprove)
	c.asked()
	streaming := c.start("")
	c.streamed("Slow")

	c.Close()
	testkit.Equal(t, testkit.Alive(pid), false)
	stacks := make([]byte, 1<<20)
	testkit.Eventually(t, "the goroutines have ended", func() bool {
		all := strings.Split(string(stacks[:runtime.Stack(stacks, true)]), "\n\n")
		return !slices.ContainsFunc(all, func(stack string) bool {
			return !strings.Contains(stack, "testing.") &&
				(strings.Contains(stack, "gander/") || strings.Contains(stack, "go-sdk") || strings.Contains(stack, "persistConn"))
		})
	})
	for _, id := range []string{calling, asking, streaming} {
		c.ends(id, chat.ReasonStopped)
	}
}

func TestTheEnvironmentOverridesTheDefaults(t *testing.T) {
	c := newClient(t, done)
	c.set("approve", "mode")
	t.Setenv("GANDER_MODEL", "other")
	testkit.Equal(t, c.view(c.finished("")).Summary.Mode, chat.ModeApprove)
	testkit.Equal(t, c.model.Last().Model, "other")

	t.Setenv("GANDER_MODE", "reckless")
	_, _, err := c.Defaults.Get()
	testkit.Problem(t, err, "problem.unknownMode")
}
