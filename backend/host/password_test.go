package host

import (
	"encoding/json"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

const filePassword = "open sesame 1984"

func (c *client) putStatements(months ...string) {
	for _, month := range months {
		testkit.Write(c.t, c.folder, month+".pdf", testkit.LockedPDF(c.t, "Balance in "+month, filePassword))
	}
}

func (c *client) enterPassword(password string) chat.PasswordPrompt {
	request := c.asked()
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes, Password: password})
	return *request.Password
}

func readCall(path string) testkit.Call { return testkit.Tool("read_file", "path", path) }

func TestOnePasswordOpensAChatsFilesAndIsKeptNowhere(t *testing.T) {
	c := newClient(t, testkit.Use(readCall("may.pdf"), readCall("june.pdf")), testkit.Use(readCall("*.pdf")), done)
	c.putStatements("may", "june", "july")
	id := c.start(chat.ModeSmart)
	first := c.enterPassword("wrong guess")
	testkit.Contains(t, "may.pdf june.pdf", first.File)
	testkit.Equal(t, first.WasWrong, false)
	testkit.Equal(t, c.enterPassword(filePassword), chat.PasswordPrompt{File: first.File, WasWrong: true})
	c.ends(id, chat.ReasonDone)

	testkit.Equal(t, len(c.seen(isAsked)), 2)
	testkit.Contains(t, c.results()[0], "Balance in may")
	testkit.Contains(t, c.results()[1], "Balance in june")
	testkit.Contains(t, c.results()[2], "3 of 3 read", "Balance in july")

	events, err := json.Marshal(c.seen(func(chat.Event) bool { return true }))
	testkit.OK(t, err)
	kept := []string{string(events)}
	for _, message := range c.model.Last().Messages {
		kept = append(kept, message.Raw)
	}
	c.Close()
	for _, content := range testkit.Tree(t, c.Profile.Data) {
		kept = append(kept, content)
	}
	for _, text := range kept {
		testkit.Lacks(t, text, filePassword, "wrong guess")
	}
}

func TestAnotherChatAsksAgainAndOneNoHoldsForThePattern(t *testing.T) {
	readAll := testkit.Use(readCall("*.pdf"))
	c := newClient(t, readAll, done, readAll, done)
	c.putStatements("may", "june")
	id := c.start(chat.ModeSmart)
	c.enterPassword(filePassword)
	c.ends(id, chat.ReasonDone)

	id = c.start(chat.ModeSmart)
	c.answer(chat.ChoiceNo, "")
	c.ends(id, chat.ReasonDone)
	testkit.Contains(t, c.results()[0], "0 of 2 read", "may.pdf: it is locked with a password", "the user declined")
}

func TestWithNobodyToAskALockedFileSaysSo(t *testing.T) {
	c := newClient(t, testkit.Use(readCall("may.pdf")), done).another(Nobody)
	c.putStatements("may")
	c.finished(chat.ModeSmart)
	testkit.Contains(t, c.results()[0], "locked with a password", "at a terminal", "nobody is there to answer")
}
