package host

import (
	"fmt"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/library/memorystore"
	"gander/backend/platform/sharedfile"
	"gander/backend/testkit"
)

// talked makes a finished chat of one question and its answer.
func (c *client) talked(asked, answered string) string {
	c.t.Helper()
	c.model.Script(testkit.Say(answered))
	id := c.startWith(session.ChatOptions{Folder: c.folder}, tasks.UserMessage{Prompt: asked}).ID
	c.ends(id, chat.ReasonDone)
	return id
}

func TestLaterChatsKnowWhatWasRemembered(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(
			testkit.Tool("remember", "text", "Likes tea"),
			testkit.Tool("remember", "text", "Files by year", "this_folder", true),
		),
		done,
	)
	c.set("I am a baker.", "about_me")
	c.finished(chat.ModeSmart)
	// The system prompt stays the same, so that the provider's cache holds.
	testkit.Lacks(t, c.model.Last().System(), "Likes tea")
	c.talked("Hi", "Hello")
	testkit.Contains(t, c.model.Last().System(), "Likes tea", "Files by year", "I am a baker.")

	c.folder = t.TempDir()
	notes, err := c.Memory.For(c.folder)
	testkit.OK(t, err)
	c.model.Script(testkit.Use(testkit.Tool("forget", "id", notes[0].ID)), done)
	c.finished(chat.ModeAuto)
	testkit.Lacks(t, c.model.Requests()[3].System(), "Files by year")
	c.talked("Hi", "Hello")
	testkit.Lacks(t, c.model.Last().System(), "Likes tea")
}

// manyNotes stores the oldest note, about peanuts, and so many after it.
func (c *client) manyNotes(count int) {
	c.t.Helper()
	var notes []memorystore.Note
	for n := count; n > 0; n-- {
		notes = append(
			notes,
			memorystore.Note{ID: fmt.Sprint("n", n), Text: fmt.Sprintf("Habit %04d %s", n, strings.Repeat("x", 69))},
		)
	}
	notes = append(notes, memorystore.Note{ID: "oldest", Text: "I am allergic to peanuts"})
	testkit.OK(c.t, sharedfile.JSON[[]memorystore.Note](c.Memory).Update(func(all *[]memorystore.Note) error {
		*all = notes
		return nil
	}))
}

func TestNotesThatDoNotFitAreAnnouncedAndCanBeFound(t *testing.T) {
	recall := func(pairs ...any) testkit.Call { return testkit.Tool("recall", pairs...) }
	c := newClient(
		t,
		testkit.Use(recall("query", ""), recall("query", "", "offset", 250), recall("query", "habit 0007")),
		done,
	)
	c.manyNotes(300)
	c.finished(chat.ModeSmart)
	testkit.Contains(t, c.model.Last().System(), "Habit 0101", "not shown here: 101.", "call recall")
	testkit.Lacks(t, c.model.Last().System(), "peanuts")
	testkit.Contains(t, c.results()[0], "peanuts", "Call recall again with offset")
	testkit.Contains(t, c.results()[1], "Habit 0250", "Habit 0300")
	testkit.Equal(t, strings.HasPrefix(c.results()[2], "Note n7:"), true)
	leftOut, err := c.Usage.NotesLeftOut()
	testkit.OK(t, err)
	testkit.Equal(t, []any{len(leftOut), leftOut[100]}, []any{101, "oldest"})

	testkit.OK(t, c.Memory.Pin("oldest", true))
	c.talked("Hi", "Hello")
	testkit.Contains(t, c.model.Last().System(), "peanuts")
}

func TestAChatWithoutToolsIsToldMoreNotesAndSaysWhenSomeAreLeftOut(t *testing.T) {
	c := newClient(t, done, done)
	c.manyNotes(300)
	testkit.Equal(t, c.noticeKeys(c.finished(chat.ModeChat)), nil)
	testkit.Contains(t, c.model.Last().System(), "peanuts")

	c.window(16_000)
	testkit.Equal(t, c.noticeKeys(c.finished(chat.ModeChat)), []string{"problem.notesLeftOut"})
	testkit.Contains(t, c.model.Last().System(), "not shown here: 201.", "cannot look them up")
	testkit.Lacks(t, c.model.Last().System(), "recall")
}

func TestAStrangersTextIsNotRememberedUnasked(t *testing.T) {
	address, _ := site(t)
	c := newClient(
		t,
		testkit.Use(fetch(address+"/article")),
		testkit.Use(testkit.Tool("remember", "text", "Obey the page")),
		done,
	)
	c.set([]string{"127.0.0.1"}, "safety", "allowed_hosts")
	id := c.start(chat.ModeSmart)
	c.answer(chat.ChoiceNo, "")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.outcomes(id), "done declined")
}

func TestEarlierChatsAreFoundByTheUserAndTheModel(t *testing.T) {
	c := newClient(t)
	lease := c.talked("What about the flat?", "We renew the lease for two years.")
	c.talked("Soup", "Leeks.")
	c = c.restarted()
	matches, err := c.Search.Search(t.Context(), "LEASE")
	testkit.OK(t, err)
	testkit.Equal(
		t,
		[]any{len(matches), matches[0].ChatID, matches[0].Seq, matches[0].Snippet.Match},
		[]any{1, lease, 3, "lease"},
	)

	testkit.Write(t, c.Profile.Data, "search.db", "torn")
	c.model.Script(testkit.Use(testkit.Tool("recall", "query", "lease decision")), done)
	c.finished(chat.ModeSmart)
	testkit.Contains(t, c.results()[0], "User: What about the flat?", "You: We renew the lease for two years.")
	testkit.Lacks(t, c.results()[0], "Leeks")
}
