package host

import (
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func number(t *testing.T, text string) int {
	t.Helper()
	n, err := strconv.Atoi(text)
	testkit.OK(t, err)
	return n
}

func TestReadOnlyCallsRunSideBySide(t *testing.T) {
	c := newClient(t, testkit.Use(kitTool("meet", "a"), kitTool("meet", "b")), done)
	c.addServer("")
	c.finished("")
	testkit.Equal(t, c.results(), []string{"met a", "met b"})
}

func TestOtherCallsRunInOrder(t *testing.T) {
	read := testkit.Tool("read_file", "path", "notes")
	c := newClient(
		t,
		testkit.Use(kitTool("note", "1"), kitTool("note", "2"), read, kitTool("note", "3"), kitTool("note", "4"), read),
		done,
	)
	c.addServer("")
	c.finished(chat.ModeAuto)
	testkit.Equal(t, c.results(), []string{"noted", "noted", "12", "noted", "noted", "1234"})

	running := ""
	for _, event := range c.seen(func(chat.Event) bool { return true }) {
		if event.Progress != nil {
			testkit.Equal(t, running, "")
			running = event.Progress.CallID
		} else if event.Entry != nil && event.Entry.Result != nil {
			running = ""
		}
	}
}

func TestEveryKindOfAnswerIsOneResult(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(
			kitTool("parts", "a b"),
			kitTool("parts", "c image"),
			kitTool("parts", ""),
			kitTool("fail", ""),
			kitTool("crash", ""),
		),
		done,
	)
	c.addServer("")
	id := c.finished(chat.ModeAuto)
	testkit.Equal(t, c.outcomes(id), "done done done failed failed")
	for i, want := range []string{"a\nb", "c\n\n(An image follows.)", "(no output)", "out of order", "out of memory"} {
		testkit.Contains(t, c.results()[i], want)
	}
	messages := c.model.Last().Messages
	testkit.Contains(t, messages[len(messages)-1].Raw, "data:image/png;base64,")

	image, err := c.Chats.Attachment(id, testkit.Names(c.Profile.Data, "chats", id, "files")[0])
	testkit.OK(t, err)
	testkit.Equal(t, string(image), testkit.PNG)
	if _, err := c.Chats.Attachment(id, "../chat.db"); err == nil {
		t.Error("a file outside the attachments was handed out")
	}
}

func TestFlawedCallsNeverRunAndTheModelIsToldWhy(t *testing.T) {
	c := newClient(t, testkit.Reply{Finish: "length", Calls: []testkit.Call{
		{Name: "list_files"}, {Name: "list_files", Arguments: "null"},
		{Name: "write_file", Arguments: "[1]"}, {Name: "no.such/tool", Arguments: "{}"},
		{Name: "write_file", Arguments: `{"path":"a","content":"cut`},
	}}, done)
	testkit.Equal(t, c.outcomes(c.finished(chat.ModeAuto)), "done done failed failed failed")
	for i, want := range []string{"Nothing is there", "Nothing is there", "not a JSON object", "no tool named", "length limit"} {
		testkit.Contains(t, c.results()[i], want)
	}
	testkit.Equal(t, testkit.Names(c.folder), nil)
}

func TestEachRequestExtendsTheLast(t *testing.T) {
	spaced := testkit.Call{Name: "write_file", Arguments: `{ "path": "a", "content": "<é & \u00e9>" }`}
	c := newClient(
		t,
		testkit.Reply{Reasoning: "Hm.", Calls: []testkit.Call{spaced}},
		testkit.Use(kitTool("parts", "image")),
		done,
	)
	c.addServer("")
	id := c.finished(chat.ModeAuto)
	c.follow(id)
	c.restarted().follow(id)

	requests := c.model.Requests()
	testkit.Equal(t, len(requests), 5)
	for i, request := range requests[1:] {
		last := requests[i]
		testkit.Equal(t, request.Messages[:len(last.Messages)], last.Messages)
		testkit.Equal(t, reflect.DeepEqual(request.Tools, last.Tools), true)
	}
	testkit.Contains(t, requests[0].System(), "Kit", "Handle with care.")
	testkit.Contains(t, requests[0].Messages[1].Text(), "<turn-context>", c.folder, "Turns left: 1000")
	testkit.Contains(t, requests[1].Messages[3].Text(), "Turns left: 999")
}

func TestTheTurnCapEndsWithAWayToGoOn(t *testing.T) {
	c := newClient(t, testkit.Use(kitTool("note", "1")), testkit.Use(kitTool("note", "2")), done)
	c.addServer("")
	id := c.startWith(
		session.ChatOptions{Folder: c.folder, Mode: chat.ModeAuto},
		tasks.UserMessage{Prompt: "Count", MaxTurns: 2},
	).ID
	c.ends(id, chat.ReasonTurnLimit)
	testkit.Equal(t, len(c.model.Requests()), 2)
	testkit.OK(t, c.Tasks.Resume(id))
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, testkit.Read(t, c.folder, "notes"), "12")
}

func TestRetryReplacesOnlyTheClosingWords(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), testkit.Say("Poor."), testkit.Say("Better."))
	id := c.finished(chat.ModeAuto)
	testkit.OK(t, c.Tasks.Retry(id))
	c.ends(id, chat.ReasonDone)
	c.follow(id)
	testkit.Equal(t, c.model.Last().Texts("assistant"), []string{"", "Better."})
	testkit.Equal(t, c.outcomes(id), "done")
}

func TestStopInTheStreamKeepsTheWordsAndRunsNothing(t *testing.T) {
	hold := make(chan struct{})
	c := newClient(t, testkit.Reply{Text: "One moment", Hold: hold, Calls: []testkit.Call{write("a")}})
	id := c.start(chat.ModeAuto)
	c.streamed("moment")
	testkit.Problem(t, c.Tasks.Resume(id), "problem.chatWorking")
	c.Chats.Stop(id)
	close(hold)
	c.ends(id, chat.ReasonStopped)

	c.follow(id)
	testkit.Equal(t, c.model.Last().Texts("assistant"), []string{"One moment"})
	testkit.Equal(t, len(c.model.Requests()), 2)
	testkit.Equal(t, testkit.Names(c.folder), nil)
}

func TestStopWithdrawsAnApproval(t *testing.T) {
	c := newClient(t, testkit.Use(testkit.Tool("list_files"), write("a"), testkit.Tool("shell", "command", "echo > b")))
	c.set(settings.RuleAsk, "permissions", "write_file")
	id := c.start("")
	request := c.asked()
	c.Chats.Stop(id)
	testkit.Equal(t, c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes}), false)
	c.await("it is withdrawn", func(event chat.Event) bool { return event.Settled == request.ID })
	c.ends(id, chat.ReasonStopped)
	testkit.Equal(t, c.outcomes(id), "done stopped stopped")

	c.follow(id)
	testkit.Equal(t, []int{len(c.model.Requests()), len(c.seen(isAsked))}, []int{2, 1})
	testkit.Equal(t, testkit.Names(c.folder), nil)
}

func TestChatsWorkAtTheSameTime(t *testing.T) {
	c := newClient(t, testkit.Use(write("first")), testkit.Use(write("second")), done)
	first := c.start(chat.ModeApprove)
	waiting := c.asked()
	second := c.start(chat.ModeApprove)
	testkit.Equal(t, c.answer(chat.ChoiceYes, "").ChatID, second)
	c.ends(second, chat.ReasonDone)
	testkit.Equal(t, c.Router.Pending(), []chat.Request{waiting})
	testkit.Equal(t, c.view(first).Summary.State, chat.StateWorking)
	testkit.Equal(t, testkit.Names(c.folder), []string{"second"})
}

func TestCommandsMayComeFromAllSidesAtOnce(t *testing.T) {
	c := newClient(t)
	for range 31 {
		c.model.Script(done)
	}
	c.watchChats()
	id := c.finished(chat.ModeChat)
	var senders sync.WaitGroup
	for _, command := range []func() error{
		func() error { return c.Tasks.Send(id, tasks.UserMessage{Prompt: "Again"}) },
		func() error { return c.Tasks.Retry(id) },
		func() error { c.Chats.Stop(id); return nil },
		func() error { return c.ChatEditor.Rename(id, "Busy") },
		func() error { _, err := c.Chats.View(id); return err },
		func() error { _, err := c.ChatList.Page(""); return err },
	} {
		senders.Go(func() {
			for range 10 {
				if err := command(); err != nil {
					testkit.Problem(t, err, "problem.chatWorking")
				}
			}
		})
	}
	senders.Wait()
	c.Chats.Stop(id)

	working := false
	for _, entry := range c.view(id).Entries {
		if opens := entry.Prompt != "" || entry.Resume != nil; opens || entry.End != nil {
			testkit.Equal(t, opens, !working)
			working = opens
		}
	}
	testkit.Equal(t, working, false)
}

func TestARateLimitCountsDownAndRepeatsNoTool(t *testing.T) {
	t.Parallel()
	c := newClient(t, testkit.Use(kitTool("note", "x")), testkit.Reply{Status: http.StatusTooManyRequests}, done)
	c.addServer("")
	c.finished(chat.ModeAuto)
	wait := c.await(
		"a wait is shown",
		func(event chat.Event) bool { return event.Delta != nil && event.Delta.Wait != nil },
	).Delta.Wait
	testkit.Problem(t, &wait.Problem, "problem.busy")
	testkit.Equal(t, wait.Until.IsZero(), false)
	testkit.Equal(t, c.model.Last(), c.model.Requests()[1])
	testkit.Equal(t, testkit.Read(t, c.folder, "notes"), "x")
}

func TestSpentCreditFailsTheTaskUntilItIsRetried(t *testing.T) {
	c := newClient(t, testkit.Reply{Status: http.StatusPaymentRequired}, done)
	id := c.start("")
	testkit.Problem(t, c.ends(id, chat.ReasonFailed).Problem, "problem.credit")
	testkit.Equal(t, c.list()[0].State, chat.StateFailed)
	testkit.OK(t, c.Tasks.Retry(id))
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.model.Last().Texts("user"), []string{"Do it"})
}

func TestAFailedExtensionIsMentionedOnceAndTheTaskGoesOn(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), done)
	c.add("Broken", testkit.ServerCommand("exits"))
	c.follow(c.finished(chat.ModeAuto))
	notices := c.seen(func(event chat.Event) bool { return event.Entry != nil && event.Entry.Notice != nil })
	testkit.Equal(t, len(notices), 1)
	testkit.Problem(t, notices[0].Entry.Notice, "problem.extensionExited")
}

func TestSecretsStayOutOfResultsAndPreviews(t *testing.T) {
	const token = "a-secret-token"
	c := newClient(
		t,
		testkit.Use(kitTool("env", "TOKEN"), testkit.Tool("read_file", "path", "env"), write("env")),
		done,
	)
	c.addServer("TOKEN=" + token)
	testkit.Write(t, c.folder, "env", "key="+token)
	c = c.restarted()
	c.set(settings.RuleAsk, "permissions", "write_file")
	id := c.start("")
	testkit.Contains(t, c.answer(chat.ChoiceNo, "").Approval.Previews[0].Diff, "-key=[hidden]")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.results()[:2], []string{"[hidden]", "key=[hidden]"})
	c.Close()
	testkit.Equal(t, strings.Contains(testkit.Read(t, c.Profile.Data, "chats", id, "chat.db"), token), false)
}

func TestAHugeResultIsKeptAsAFile(t *testing.T) {
	huge := "start" + strings.Repeat("é", 50_000) + "end"
	c := newClient(t, testkit.Use(kitTool("echo", huge)), done)
	c.addServer("")
	c.finished("")
	excerpt := c.results()[0]
	testkit.Contains(t, excerpt, "starté", "éend")
	testkit.Equal(t, len(excerpt) < 20_000, true)
	path := regexp.MustCompile(`at a time, in (.*) …\]`).FindStringSubmatch(excerpt)[1]
	testkit.Equal(t, testkit.Read(t, path) == huge, true)
}

func TestAMissingFolderFailsTheTaskUntilAnotherIsChosen(t *testing.T) {
	other := t.TempDir()
	c := newClient(t, done, testkit.Use(write("a")), done)
	id := c.finished(chat.ModeAuto)
	testkit.OK(t, os.Remove(c.folder))
	testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "Write"}))
	testkit.Problem(t, c.ends(id, chat.ReasonFailed).Problem, "problem.folderMissing")

	testkit.Problem(
		t,
		c.ChatEditor.Change(id, chat.SettingsChange{Folder: filepath.Join(other, "absent")}),
		"problem.folderMissing",
	)
	testkit.OK(
		t,
		c.ChatEditor.Change(
			id,
			chat.SettingsChange{Folder: other, Model: &chat.Model{Provider: "test", Name: "second"}},
		),
	)
	testkit.OK(t, c.Tasks.Resume(id))
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, testkit.Names(other), []string{"a"})
	testkit.Equal(t, c.model.Last().Model, "second")
}

func TestAnotherModelTakesOverARequestThatIsUnderWay(t *testing.T) {
	c := newClient(t, testkit.Reply{Text: "Slowly", Hold: make(chan struct{})}, testkit.Say("Quickly."))
	id := c.start("")
	c.streamed("Slowly")
	other := c.view(id).Summary.Model.With(chat.Model{Name: "other"})
	testkit.OK(t, c.ChatEditor.Change(id, chat.SettingsChange{Model: &other}))
	c.ends(id, chat.ReasonDone)

	messages := chat.Messages(c.view(id).Entries, other)
	testkit.Equal(t, len(messages), 2)
	testkit.Equal(t, messages[1].Reply.Model, other)
}

func TestAReplyStaysIfItsRetryFails(t *testing.T) {
	c := newClient(t, testkit.Say("Good."), testkit.Reply{Status: 400, Text: "no"})
	id := c.finished("")
	testkit.OK(t, c.Tasks.Retry(id))
	c.ends(id, chat.ReasonFailed)
	testkit.Equal(t, len(c.model.Last().Texts("assistant")), 0)
	c.follow(id)
	testkit.Equal(t, c.model.Last().Texts("assistant")[0], "Good.")
}
