package cli

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/host"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/profile"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

// A driver is a Gander with a model of its own, whose outside agent is "gander acp" with another.
type driver struct {
	*host.Host
	t     *testing.T
	inner *user
	model *testkit.Model
	agent chat.Model
	asked chan chat.Request
	ended chan chat.Event
	words chan string
	id    string
}

func (u *user) acpCommand(home string) string {
	return cmdline.Join(asGander+"=1", "GORACE=atexit_sleep_ms=0", "GANDER_HOME="+home, testkit.Server()[0], "acp")
}

func newDriver(t *testing.T, script ...testkit.Reply) *driver {
	d := &driver{
		t:     t,
		inner: newUser(t, script...),
		model: testkit.NewModel(t),
		asked: make(chan chat.Request, 9),
		ended: make(chan chat.Event, 9),
		words: make(chan string, 1),
	}
	where := profile.Under(t.TempDir())
	testkit.Write(t, where.Config, "settings.yaml", d.model.Settings())
	testkit.Write(t, profile.Under(d.inner.home).Config, "settings.yaml", d.inner.model.Settings())
	d.Host = host.New(host.Options{Profile: where, Keychain: &testkit.Keychain{}, Audience: host.Window})
	t.Cleanup(d.Close)
	d.Events.Listen(func(event chat.Event) {
		switch {
		case event.Asked != nil:
			d.asked <- *event.Asked
		case event.Entry != nil && event.Entry.End != nil:
			d.ended <- event
		case event.Delta != nil && event.Delta.Text != "" && len(d.words) == 0:
			d.words <- event.Delta.Text
		}
	})
	offer, err := d.Agents.Connect(t.Context(), "", d.inner.acpCommand(d.inner.home))
	testkit.OK(t, err)
	d.agent = chat.Model{Provider: offer.Service.ID, Name: offer.Suggested}
	return d
}

func (d *driver) start(model chat.Model, mode chat.Mode, prompt string) {
	d.t.Helper()
	summary, err := d.Tasks.Start(
		session.ChatOptions{Folder: d.inner.folder, Model: model, Mode: mode},
		tasks.UserMessage{Prompt: prompt},
	)
	testkit.OK(d.t, err)
	d.id = summary.ID
}

func (d *driver) ends(reason chat.Reason) chat.End {
	d.t.Helper()
	event := testkit.Receive(d.t, d.ended)
	for event.ChatID != d.id {
		event = testkit.Receive(d.t, d.ended)
	}
	if event.Entry.End.Reason != reason {
		d.t.Fatalf("the task ended as %+v, want %q", event.Entry.End, reason)
	}
	return *event.Entry.End
}

func (d *driver) follow(prompt string) {
	d.t.Helper()
	testkit.OK(d.t, d.Tasks.Send(d.id, tasks.UserMessage{Prompt: prompt}))
	d.ends(chat.ReasonDone)
}

func (d *driver) answer(answer chat.Answer) chat.Request {
	d.t.Helper()
	request := testkit.Receive(d.t, d.asked)
	d.Router.Answer(request.ID, answer)
	return request
}

// story lists the replies, results and changes that the chat has stored.
func (d *driver) story() (story []string) {
	view, err := d.Chats.View(d.id)
	testkit.OK(d.t, err)
	for _, entry := range view.Entries {
		switch {
		case entry.Reply != nil && len(entry.Reply.Calls) > 0:
			story = append(story, entry.Reply.Text+entry.Reply.Calls[0].Tool)
		case entry.Reply != nil:
			story = append(story, entry.Reply.Text)
		case entry.Result != nil:
			story = append(story, strings.TrimSpace(string(entry.Result.Outcome)+" "+entry.Result.Why.Key))
		case entry.Changed != nil:
			story = append(story, "changed "+strconv.Itoa(entry.Changed.Count))
		}
	}
	return story
}

var yes = chat.Answer{Choice: chat.ChoiceYes}

func TestAnAgentAsksChangesTheFolderAndHandsTheChatOn(t *testing.T) {
	writing := write("a.txt")
	writing.Text = "I will. "
	d := newDriver(t, writing, testkit.Say("Written."), testkit.Say("Still here."), testkit.Say("Back again."))
	d.start(d.agent, chat.ModeApprove, "Write it")
	request := testkit.Receive(t, d.asked)
	preview := request.Approval.Previews[0]
	testkit.Equal(t, preview.Action, chat.Action{Verb: chat.VerbEdit, Object: "a.txt", Source: d.agent.Name})
	testkit.Contains(t, preview.Diff, "+text")
	testkit.Equal(t, request.Approval.Undo.Phrase.Key, "effect.unconfined")
	testkit.Equal(t, d.story(), []string{"I will. write_file"})
	testkit.Write(t, d.inner.folder, "mine.txt", "saved by the user while the dialog waits")
	d.Router.Answer(request.ID, yes)
	d.ends(chat.ReasonDone)
	testkit.Equal(t, testkit.Read(t, d.inner.folder, "a.txt"), "text")
	testkit.Equal(t, d.story(), []string{"I will. write_file", "done why.you", "Written.", "changed 1"})

	d.follow("And now?")
	resumed := d.inner.model.Last()
	testkit.Equal(t, len(resumed.Texts("tool")), 1)
	testkit.Lacks(t, strings.Join(resumed.Texts("user"), ""), "<earlier-conversation>")

	ours, _, _ := d.Defaults.Get()
	d.model.Script(testkit.Say("The model speaks."))
	testkit.OK(t, d.ChatEditor.Change(d.id, chat.SettingsChange{Model: &ours}))
	d.follow("Your turn")
	testkit.Contains(t, d.model.Last().Texts("tool")[0], "Wrote a.txt")

	testkit.OK(t, d.ChatEditor.Change(d.id, chat.SettingsChange{Model: &d.agent}))
	d.follow("Return")
	told := d.inner.model.Last().Texts("user")
	testkit.Contains(
		t,
		told[len(told)-1],
		"User: Your turn\nAssistant: The model speaks.\n</earlier-conversation>\n\nReturn",
	)
	testkit.Lacks(t, told[len(told)-1], "Write it")
	testkit.Equal(t, d.inner.model.Titles(), 0)

	testkit.OK(t, d.Tasks.Compact(d.id))
	testkit.Problem(t, d.ends(chat.ReasonFailed).Problem, "problem.agentAside")
	d.inner.model.Script(testkit.Say("Afresh."))
	testkit.OK(t, d.Tasks.Clear(d.id))
	d.follow("Anew")
	testkit.Equal(t, len(d.inner.model.Last().Texts("user")), 1)
}

func TestAnAgentsRequestsFollowTheMode(t *testing.T) {
	for _, c := range []struct {
		mode         chat.Mode
		prompt, want string
	}{
		{chat.ModeAuto, "Write", "done why.auto"},
		{chat.ModeAuto, "/plan Write", "declined why.planning"},
		{chat.ModeChat, "Write", "failed"}, // it is put into its own "Chat only"
	} {
		t.Run(c.want, func(t *testing.T) {
			d := newDriver(t, write("a.txt"), testkit.Say("So."))
			d.start(d.agent, c.mode, c.prompt)
			d.ends(chat.ReasonDone)
			testkit.Equal(t, d.story()[1], c.want)
			testkit.Equal(t, len(testkit.Names(d.inner.folder)) == 1, c.want == "done why.auto")
		})
	}
}

func TestAnAgentHearsANoteAndYieldsToChatOnly(t *testing.T) {
	d := newDriver(t, write("a.txt"), testkit.Say("Not then."), write("b.txt"), testkit.Say("Nor that."))
	d.start(d.agent, chat.ModeApprove, "Write")
	d.answer(chat.Answer{Choice: chat.ChoiceNo, Text: "Call it b"})
	second := testkit.Receive(t, d.asked)
	testkit.Contains(t, d.inner.model.Last().Texts("user")[1], "Call it b")
	testkit.OK(t, d.ChatEditor.Change(d.id, chat.SettingsChange{Mode: chat.ModeChat}))
	d.Router.Answer(second.ID, yes)
	d.ends(chat.ReasonDone)
	testkit.Equal(
		t,
		d.story(),
		[]string{
			"write_file",
			"declined why.declined",
			"Not then.",
			"write_file",
			"declined why.chatOnly",
			"Nor that.",
		},
	)
	testkit.Equal(t, len(testkit.Names(d.inner.folder)), 0)
}

func TestStopCancelsAnAgent(t *testing.T) {
	d := newDriver(
		t,
		testkit.Reply{Text: "Thinking", Hold: make(chan struct{})},
		write("a.txt"),
		testkit.Reply{Status: http.StatusBadRequest, Text: "No such luck"},
	)
	d.start(d.agent, chat.ModeApprove, "Write")
	testkit.Receive(t, d.words)
	d.Chats.Stop(d.id)
	d.ends(chat.ReasonStopped)

	testkit.OK(t, d.Tasks.Resume(d.id))
	testkit.Receive(t, d.asked)
	d.Chats.Stop(d.id)
	d.ends(chat.ReasonStopped)
	testkit.Equal(t, d.story(), []string{"Thinking", "write_file", "stopped"})
	testkit.Equal(t, len(d.Router.Pending())+len(testkit.Names(d.inner.folder)), 0)

	testkit.OK(t, d.Tasks.Resume(d.id))
	testkit.Contains(t, d.ends(chat.ReasonFailed).Problem.Error(), "problem.agentFailed", "No such luck")
}

func TestAnAgentIsLentExtensionsAndKeepsTheirKeysSecret(t *testing.T) {
	const key = "a-key-of-the-extension"
	d := newDriver(
		t,
		testkit.Use(testkit.Tool("kit__env", "text", "KEY"), testkit.Tool("kit__pid")),
		testkit.Say("Seen."),
	)
	server := testkit.Server()
	id := chat.NewID()
	summary := chat.Summary{ID: id, Folder: d.inner.folder}
	kit, err := d.ExtensionConfig.ImportServer(
		t.Context(),
		summary,
		config.ServerSpec{
			Name:      "kit",
			Command:   server[0],
			Args:      server[1:],
			Variables: map[string]string{"KEY": key},
		},
	)
	testkit.OK(t, err)
	remote, err := d.ExtensionConfig.ImportServer(
		t.Context(),
		summary,
		config.ServerSpec{
			Name:    "remote",
			Address: "http://127.0.0.1:0/?key=" + key,
			Headers: map[string]string{"Authorization": key},
		},
	)
	testkit.OK(t, err)
	narrowed := config.ForChat(
		settings.Extension{Name: "narrowed", Cmd: server[0], Args: server[1:], AvailableTools: []string{"echo"}},
	)
	summary.Extensions = []chat.OwnExtension{remote, narrowed}
	loans, left, err := d.Launcher.ExportServers(t.Context(), summary)
	testkit.OK(t, err)
	testkit.Equal(
		t,
		loans,
		[]config.ServerSpec{
			{
				Name:    "remote",
				Address: "http://127.0.0.1:0/?key=" + key,
				Headers: map[string]string{"Authorization": key},
			},
		},
	)
	testkit.Problem(t, left[0], "problem.agentLacks")
	testkit.Lacks(t, remote.Entry, key)

	d.id = id
	_, err = d.Tasks.Start(
		session.ChatOptions{
			ID:         id,
			Folder:     d.inner.folder,
			Model:      d.agent,
			Mode:       chat.ModeAuto,
			Extensions: []chat.OwnExtension{kit},
		},
		tasks.UserMessage{Prompt: "Look"},
	)
	testkit.OK(t, err)
	d.ends(chat.ReasonDone)
	results := d.inner.model.Last().Texts("tool")
	testkit.Equal(t, results[0] != "" && !strings.Contains(results[0], key), true)
	testkit.Equal(t, results[0], d.Secrets.Redact(key))
	pid, err := strconv.Atoi(strings.Fields(results[1])[0])
	testkit.OK(t, err)
	testkit.Gone(t, pid)
	keychainless := profile.Under(d.inner.home).SecretsFile()
	for _, folder := range []string{profile.Under(d.inner.home).Data, d.Profile.Data} {
		testkit.OK(t, filepath.WalkDir(folder, func(path string, _ os.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), key) && path != keychainless {
				t.Errorf("%s holds the key", path)
			}
			return err
		}))
	}
}

func TestASubTaskNeedsAYesToUseAnAgent(t *testing.T) {
	d := newDriver(t, write("a.txt"), testkit.Say("Written."))
	delegate := func(provider string) testkit.Reply {
		return testkit.Use(testkit.Tool("delegate", "instructions", "Write a", "provider", provider))
	}
	d.model.Script(delegate("claude-acp"), delegate(d.agent.Provider), delegate(d.agent.Provider), testkit.Say("Done."))
	d.start(chat.Model{}, chat.ModeAuto, "Have it written")
	d.answer(chat.Answer{Choice: chat.ChoiceNo})
	testkit.Equal(t, d.answer(yes).SubTask, "Write a")
	d.ends(chat.ReasonDone)
	results := d.model.Last().Texts("tool")
	testkit.Contains(t, results[0], "Error")
	testkit.Contains(t, results[1], "did not finish")
	testkit.Contains(t, results[2], "Written.")
	testkit.Equal(t, slices.Contains(d.story(), "changed 1"), true)
}

func TestTheSubTaskOfGanderAsAnAgentAsksItsClient(t *testing.T) {
	d := newDriver(
		t,
		testkit.Use(testkit.Tool("delegate", "instructions", "Write a")),
		write("a.txt"),
		testkit.Say("Written."),
		testkit.Say("Done."),
	)
	d.start(d.agent, chat.ModeApprove, "Have it written")
	testkit.Contains(t, d.answer(yes).Approval.Previews[0].Diff, "+text")
	d.ends(chat.ReasonDone)
	testkit.Equal(t, d.story(), []string{"delegate", "edit", "done why.you", "done", "Done.", "changed 1"})
}

func TestOnlyAnAgentThatWorksIsConnected(t *testing.T) {
	d := newDriver(t)
	_, err := d.Agents.Connect(t.Context(), "goose-acp", "no-such-agent acp")
	testkit.Problem(t, err, "problem.agentMissing")
	_, err = d.Agents.Connect(t.Context(), "goose-acp", d.inner.acpCommand(d.Profile.Config))
	testkit.Contains(t, err.Error(), "problem.agentFailed", "its own agent")
	testkit.Lacks(t, testkit.Read(t, d.Profile.SettingsFile()), "goose", d.inner.home)
	testkit.Equal(t, d.Models.Facts(d.agent).Hosted, true)

	testkit.OK(t, d.Agents.Disconnect(d.agent.Provider))
	_, connected := d.Models.Agent(d.agent.Provider)
	testkit.Equal(t, connected, false)
}
