package host

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

// activity returns the lines of Activity, oldest first.
func (c *client) activity() (lines []string) {
	c.t.Helper()
	items, err := c.ChatList.Activity(100)
	testkit.OK(c.t, err)
	for _, item := range slices.Backward(items) {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(item.Action.Verb, " ", item.Outcome, " ", item.Why.Key)))
	}
	return lines
}

func TestEachAnswerToAConnectionIsRecordedAsGiven(t *testing.T) {
	address, _ := site(t)
	download := testkit.Use(testkit.Tool("download_file", "url", address+"/file", "path", "a.csv"))
	page := testkit.Use(fetch(address + "/article"))
	c := newClient(t, download, download, page, done)
	id := c.start(chat.ModeAuto)
	c.answer(chat.ChoiceNo, "")
	c.answer(chat.ChoiceYes, "")
	c.answer(chat.ChoiceNo, "")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.restarted().activity(), []string{
		"connect declined why.declined", "download declined why.declined",
		"connect done why.you", "download done why.you",
		"connect declined why.declined", "fetch declined why.declined",
	})
}

func TestAYesStaysTheUsersWhenItAlsoAllowsTheToolFromNowOn(t *testing.T) {
	c := newClient(t, testkit.Use(write("a"), write("b")), done)
	id := c.start(chat.ModeApprove)
	c.take(forChat)
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.activity(), []string{"write done why.you", "write done why.you"})
}

func TestADeclinedStepNamesItsFiles(t *testing.T) {
	c := newClient(t, testkit.Use(trash("one", "two")), testkit.Use(trash("one/0")), done)
	for i := range 150 {
		c.fill(fmt.Sprint("one/", i), fmt.Sprint("two/", i))
	}
	id := c.start(chat.ModeSmart)
	testkit.Equal(t, *c.answer(chat.ChoiceNo, "").Approval.Action, chat.Action{Verb: chat.VerbTrash, Count: 300})
	c.answer(chat.ChoiceNo, "")
	c.ends(id, chat.ReasonDone)
	results := c.resultsOf(id)
	testkit.Equal(t, *results[0].Action, chat.Action{Verb: chat.VerbTrash, Count: 300, Names: "one, two"})
	testkit.Equal(t, *results[1].Action, chat.Action{Verb: chat.VerbTrash, Object: "0"})
}

func TestADuplicatedChatDoesNotDoubleActivity(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), done)
	id := c.finished(chat.ModeAuto)
	duplicate, err := c.Copier.Branch(id, 0)
	testkit.OK(t, err)
	c.again(duplicate.ID, "More", write("b"))
	items, err := c.ChatList.Activity(10)
	testkit.OK(t, err)
	var lines []string
	for _, item := range items {
		lines = append(lines, item.ChatID+item.Action.Object)
	}
	testkit.Equal(t, lines, []string{duplicate.ID + "b", id + "a"})
}

// ifKilledNow returns how a chat's open calls would be closed by whoever found its file as it is.
func (c *client) ifKilledNow(id string) (closed []string) {
	for _, entry := range chat.Interruption(c.view(id).Entries) {
		if result := entry.Result; result != nil {
			closed = append(closed, strings.TrimSpace(fmt.Sprint(result.Outcome, " ", result.Why.Key)))
		}
	}
	return closed
}

func TestACallThatWaitsForItsYesIsKnownNotToHaveRun(t *testing.T) {
	c := newClient(t, testkit.Use(kitTool("hang", "working"), kitTool("hang", "later"), write("a")))
	c.addServer("")
	id := c.start(chat.ModeApprove)
	request := c.asked()
	testkit.Equal(t, c.ifKilledNow(id), []string{"notRun", "notRun", "notRun"})

	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes})
	c.await(
		"the call runs",
		func(event chat.Event) bool { return event.Progress != nil && event.Progress.Output == "working" },
	)
	closed := c.ifKilledNow(id)
	testkit.Equal(t, []string{closed[0], closed[2]}, []string{"interrupted why.you", "notRun"})
}
