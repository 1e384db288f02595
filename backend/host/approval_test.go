package host

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestDecliningTellsTheModelAndDoesNothing(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), testkit.Use(write("b")), testkit.Use(write("c")), done)
	id := c.start(chat.ModeApprove)
	c.answer(chat.ChoiceNo, "Call it b")
	c.answer(chat.ChoiceNo, "")
	c.answer("perhaps", "")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.outcomes(id), "declined declined declined")
	testkit.Contains(t, c.results()[0], "declined", "Call it b")
	testkit.Equal(t, testkit.Names(c.folder), nil)
}

func TestYesCountsOnceAndAlwaysOutlastsARestart(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(write("a")),
		testkit.Use(write("b")),
		testkit.Use(write("c")),
		done,
		testkit.Use(write("d")),
		done,
	)
	id := c.start(chat.ModeApprove)
	c.answer(chat.ChoiceYes, "")
	request := c.asked()
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceAlways, Offer: len(request.Approval.Offers) - 1})
	c.ends(id, chat.ReasonDone)
	c.restarted().finished(chat.ModeApprove)
	testkit.Equal(t, testkit.Names(c.folder), []string{"a", "b", "c", "d"})
}

func TestModesAndRulesDecideWhatRuns(t *testing.T) {
	// Nobody is there, so a call that asks is declined, and says that it needed approval.
	const runs, asks, never, chatOnly = "done", "needs the user's approval", "never allows", "Chat only"
	for _, test := range []struct {
		mode        chat.Mode
		rule        settings.Rule
		read, write string
	}{
		{chat.ModeSmart, "", runs, runs},
		{chat.ModeApprove, "", asks, asks},
		{chat.ModeAuto, "", runs, runs},
		{chat.ModeChat, settings.RuleAlways, chatOnly, chatOnly},
		{chat.ModeApprove, settings.RuleAlways, runs, runs},
		{chat.ModeAuto, settings.RuleAsk, asks, asks},
		{chat.ModeAuto, settings.RuleNever, never, never},
		{chat.ModeAuto, "misspelt", asks, asks},
	} {
		t.Run(fmt.Sprint(test.mode, ",", cmp.Or(test.rule, "no rule")), func(t *testing.T) {
			c := newClient(t, testkit.Use(testkit.Tool("list_files"), write("a")), done).another(Nobody)
			c.set(map[string]settings.Rule{"list_files": test.rule, "write_file": test.rule}, "permissions")
			id := c.finished(test.mode)
			var outcomes []any
			for i, want := range []string{test.read, test.write} {
				if want != runs {
					testkit.Contains(t, c.results()[i], want)
					want = "declined"
				}
				outcomes = append(outcomes, want)
			}
			testkit.Equal(t, c.outcomes(id), fmt.Sprintf("%s %s", outcomes...))
			testkit.Equal(t, testkit.Names(c.folder) != nil, test.write == runs)
			testkit.Equal(t, c.model.Last().ToolNames() == nil, test.mode == chat.ModeChat)
		})
	}
}

func TestLikeRequestsShareOneApproval(t *testing.T) {
	edit := testkit.Tool("edit_file", "path", "a", "old_text", "text", "new_text", "edited")
	c := newClient(t, testkit.Use(write("a"), write("b"), write("c"), edit), done)
	id := c.start(chat.ModeApprove)
	testkit.Equal(t, len(c.answer(chat.ChoiceYes, "").Approval.Previews), 3)
	testkit.Contains(t, c.answer(chat.ChoiceNo, "").Approval.Previews[0].Diff, "-text\n+edited")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.outcomes(id), "done done done declined")
}

func TestAnApprovalThatNoLongerFitsIsAskedAgain(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), done)
	id := c.start(chat.ModeApprove)
	request := c.asked()
	testkit.Equal(t, request.Approval.Previews[0].Effects[0].Phrase.Key, "effect.createsFile")
	testkit.Write(t, c.folder, "a", "saved while the dialog was open")
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes})

	testkit.Equal(t, c.answer(chat.ChoiceNo, "").Approval.Previews[0].Effects[0].Phrase.Key, "effect.replacesFile")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, testkit.Read(t, c.folder, "a"), "saved while the dialog was open")
}

func TestAStricterModeTakesHoldInMidTask(t *testing.T) {
	hold := make(chan struct{})
	c := newClient(t, testkit.Reply{Text: "Wait", Hold: hold, Calls: []testkit.Call{write("a")}}, done)
	id := c.start(chat.ModeAuto)
	c.streamed("Wait")
	testkit.OK(t, c.ChatEditor.Change(id, chat.SettingsChange{Mode: chat.ModeApprove}))
	close(hold)
	c.answer(chat.ChoiceNo, "")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, testkit.Names(c.folder), nil)
}

func TestQuestionsReachTheUserInEveryMode(t *testing.T) {
	ask := testkit.Use(testkit.Tool("ask_user", "question", "Which?", "choices", []string{"Red", "Blue"}))
	c := newClient(t, ask, ask, done)
	id := c.start(chat.ModeApprove)
	testkit.Equal(
		t,
		c.answer(chat.ChoiceYes, "Blue").Question,
		&chat.Question{Text: "Which?", Choices: []string{"Red", "Blue"}},
	)
	c.answer(chat.ChoiceNo, "")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.results(), []string{"The user answered: Blue", "The user chose not to answer."})
}

func TestClientActionsAreApprovedAndThenSentToTheWindow(t *testing.T) {
	c := newClient(t,
		testkit.Use(testkit.Tool("open", "target", "a.txt")),
		testkit.Use(testkit.Tool("open", "target", "https://example.invalid/")),
		testkit.Use(testkit.Tool("copy_to_clipboard", "text", "words")), done)
	path := testkit.Write(t, c.folder, "a.txt", "")
	id := c.start("")
	for _, action := range []chat.ClientAction{{OpenFile: filepath.Clean(path)}, {OpenLink: "https://example.invalid/"}} {
		testkit.Equal(
			t,
			c.answer(chat.ChoiceYes, "").Approval.Previews[0].Fields[0].Value,
			action.OpenFile+action.OpenLink,
		)
		testkit.Equal(t, c.answer(chat.ChoiceYes, "").ClientAction, &action)
	}
	c.answer(chat.ChoiceYes, "")
	testkit.Equal(t, c.answer(chat.ChoiceNo, "no clipboard").ClientAction, &chat.ClientAction{Copy: "words"})
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.results(), []string{"Opened.", "Opened.", "Error: no clipboard"})
}

func TestOnlyToolsThatTheAudienceCanAnswerAreOffered(t *testing.T) {
	c := newClient(t, done, done, done)
	for audience, want := range map[Audience][]bool{Window: {true, true}, Terminal: {true, false}, Nobody: {false, false}} {
		c.another(audience).finished("")
		offered := c.model.Last().ToolNames()
		testkit.Equal(t, []bool{slices.Contains(offered, "ask_user"), slices.Contains(offered, "open")}, want)
	}
}

func TestAYesDoesNotCoverLinesThatWereAddedMeanwhile(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), done)
	testkit.Write(t, c.folder, "a", "old\n")
	id := c.start(chat.ModeApprove)
	request := c.asked()
	testkit.Write(t, c.folder, "a", "old\nprecious\n")
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes})

	testkit.Contains(t, c.answer(chat.ChoiceNo, "").Approval.Previews[0].Diff, "-precious")
	c.ends(id, chat.ReasonDone)
}

func TestAFolderThatWasMovedIsNotMadeAnew(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")))
	id := c.start(chat.ModeApprove)
	request := c.asked()
	testkit.OK(t, os.Remove(c.folder))
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes})

	testkit.Equal(t, c.ends(id, chat.ReasonFailed).Problem.Phrase.Key, "problem.folderMissing")
	_, err := os.Stat(c.folder)
	testkit.Equal(t, os.IsNotExist(err), true)
}
