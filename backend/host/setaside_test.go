package host

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/tasks"
	"gander/backend/testkit"
)

const banned = "mandrake"

// setAsideNames returns what each of a chat's notices names as set aside.
func (c *client) setAsideNames(id string) (names []string) {
	for _, entry := range c.view(id).Entries {
		if entry.Notice != nil && entry.Notice.Phrase.Values["parts"] != "" {
			names = append(names, entry.Notice.Phrase.Values["parts"])
		}
	}
	return names
}

// lastSent returns the messages of the latest request that the model accepted.
func (c *client) lastSent() string {
	var sent strings.Builder
	for _, message := range c.model.Last().Messages {
		sent.WriteString(message.Raw)
	}
	return sent.String()
}

// answersAlways scripts a reply for each trial of a search.
func (c *client) answersAlways() {
	for range 20 {
		c.model.Script(done)
	}
}

func TestAFilteredResultIsSetAsideAndStaysStored(t *testing.T) {
	c := newClient(t, testkit.Use(read("novel.txt")), done)
	c.model.Filter(banned)
	testkit.Write(t, c.folder, "novel.txt", banned)
	id := c.finished(chat.ModeSmart)
	testkit.Contains(t, c.results()[0], "set aside")
	testkit.Equal(t, c.noticeKeys(id), []string{"problem.setAside"})
	testkit.Equal(t, c.setAsideNames(id), []string{"novel.txt"})
	testkit.Equal(t, len(c.model.Requests()), 2) // Finding it cost nothing.
	c.streamed("Done.")

	c = c.restarted()
	c.follow(id)
	testkit.Equal(t, c.model.Filtered(), 1)
	stored, err := json.Marshal(c.view(id).Entries)
	testkit.OK(t, err)
	testkit.Contains(t, string(stored), banned)

	c.model.Filter("")
	other := c.view(id).Summary.Model.With(chat.Model{Name: "other"})
	testkit.OK(t, c.ChatEditor.Change(id, chat.SettingsChange{Model: &other}))
	c.follow(id)
	testkit.Contains(t, c.results()[0], banned)
}

func TestOnlyTheFilteredOfManyResultsIsSetAside(t *testing.T) {
	c := newClient(t)
	var reads []testkit.Call
	for i := range 40 {
		name := fmt.Sprintf("%d.txt", i)
		testkit.Write(t, c.folder, name, "plums of "+name)
		reads = append(reads, read(name))
	}
	testkit.Write(t, c.folder, "17.txt", banned)
	c.model.Filter(banned)
	c.model.Script(testkit.Use(reads...))
	c.answersAlways()
	id := c.finished(chat.ModeSmart)
	testkit.Equal(t, c.setAsideNames(id), []string{"17.txt"})
	testkit.Equal(t, strings.Count(c.lastSent(), "plums of"), 39)
}

func TestAFilteredMessageFailsItsOwnTaskAndNoOther(t *testing.T) {
	c := newClient(t, done)
	c.model.Filter(banned)
	id := c.finished(chat.ModeSmart)
	for range 2 {
		testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "What is a " + banned + "?"}))
		testkit.Equal(t, c.ends(id, chat.ReasonFailed).Problem.Phrase.Key, "problem.filtered")
	}
	testkit.Equal(t, c.noticeKeys(id), nil)

	c = c.restarted()
	c.follow(id)
	testkit.Equal(t, c.setAsideNames(id), []string{"“What is a mandrake?”"})
	testkit.Contains(t, c.lastSent(), "Do it", "Done.", "Hi")
}

func TestWhatAFilterMindsIsFoundWhereverItStands(t *testing.T) {
	t.Run("in an attachment", func(t *testing.T) {
		c := newClient(t)
		c.model.Filter(banned)
		c.answersAlways()
		id := c.sendFiles(chat.ModeChat, "good.txt", "plums", "long.txt", numberedLines(3000)+banned)
		testkit.Equal(t, c.setAsideNames(id), []string{"long.txt"})
		testkit.Contains(t, c.lastSent(), "plums", "Sum it up")
	})
	t.Run("in a call of long ago", func(t *testing.T) {
		c := newClient(t, testkit.Use(testkit.Tool("write_file", "path", "a.txt", "content", banned)), done)
		id := c.finished(chat.ModeAuto)
		c.model.Filter(banned)
		c.answersAlways()
		c.follow(id)
		testkit.Equal(t, c.setAsideNames(id), []string{"a.txt"})
		testkit.Contains(t, c.lastSent(), "Do it", "Wrote a.txt")
	})
	t.Run("in About me", func(t *testing.T) {
		c := newClient(t, done)
		c.set("I grow "+banned, "about_me")
		c.model.Filter(banned)
		id := c.finished(chat.ModeSmart)
		testkit.Equal(t, c.setAsideNames(id), []string{"“I grow mandrake”"})
		c.follow(id)
		testkit.Equal(t, c.setAsideNames(id), []string{"“I grow mandrake”"})

		c.set("I grow plums", "about_me")
		c.follow(id)
		testkit.Contains(t, c.model.Last().System(), "I grow plums")
	})
	t.Run("in what is to be summarised", func(t *testing.T) {
		c := newClient(t, testkit.Use(read("novel.txt")), done).another(Nobody)
		testkit.Write(t, c.folder, "novel.txt", banned)
		id := c.finished(chat.ModeSmart)
		c.model.Filter(banned)
		c.model.SetSideReply(testkit.Say("The notes."))
		testkit.OK(t, c.Tasks.Compact(id))
		c.ends(id, chat.ReasonDone)
		testkit.Equal(t, c.setAsideNames(id), []string{"novel.txt"})
		c.follow(id)
		testkit.Contains(t, c.lastSent(), "The notes.")
	})
}

func TestARefusalWithNoReasonIsLookedIntoTheSecondTime(t *testing.T) {
	c := newClient(t, testkit.Use(read("novel.txt")), done)
	c.model.Refuse(banned, "Bad request")
	testkit.Write(t, c.folder, "novel.txt", banned)
	id := c.start(chat.ModeSmart)
	testkit.Equal(t, c.ends(id, chat.ReasonFailed).Problem.Phrase.Key, "problem.refused")
	testkit.OK(t, c.Tasks.Resume(id))
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.noticeKeys(id), []string{"problem.setAsideRefused"})
}

func TestOneBadPictureLeavesTheOthersInSight(t *testing.T) {
	square := func(side int) string {
		var file bytes.Buffer
		testkit.OK(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, side, side))))
		return file.String()
	}
	encoded := func(file string) string { return base64.StdEncoding.EncodeToString([]byte(file)) }
	good := square(40)
	bad := square(1)
	c := newClient(t)
	c.model.Refuse(encoded(bad), "Could not process image")
	c.answersAlways()
	id := c.sendFiles(chat.ModeSmart, "good.png", good, "bad.png", bad)
	testkit.Equal(t, c.noticeKeys(id), []string{"problem.setAsideRefused"})
	testkit.Equal(t, c.setAsideNames(id), []string{"bad.png"})

	c = c.restarted()
	refused := c.model.Filtered()
	c.follow(id)
	testkit.Contains(t, c.lastSent(), encoded(good))
	testkit.Equal(t, c.model.Filtered(), refused)
}

func TestAnOversizedMessageCostsNeitherTheHistoryNorASummary(t *testing.T) {
	c := newClient(t, done).another(Nobody)
	c.model.Limit(25_000)
	id := c.finished(chat.ModeSmart)
	long := "Plums. " + strings.Repeat("word ", 200_000)
	testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: long}))
	testkit.Equal(t, c.ends(id, chat.ReasonFailed).Problem.Phrase.Key, "problem.tooLong")

	c.Close()
	c = c.another(Nobody)
	c.follow(id)
	testkit.Contains(t, c.lastSent(), "Do it", "Done.", "Plums.", "Only its start fits")
	testkit.Equal(t, c.noticeKeys(id), []string{"problem.setAsideLong"})
	testkit.Equal(t, len(c.model.SideRequests()), 0)
	testkit.Equal(t, chat.LatestRequest(c.view(id).Entries[:6]) == long, true)
}

func TestAnAttachmentThatLeavesNoRoomIsShortened(t *testing.T) {
	c := newClient(t).another(Nobody)
	c.model.Limit(4000)
	id := c.sendFiles(chat.ModeChat, "list.txt", "Plums. "+strings.Repeat("word ", 3100))
	testkit.Equal(t, c.setAsideNames(id), []string{"list.txt"})
	testkit.Contains(t, c.lastSent(), "Sum it up", "Plums.")
}
