package memorystore

import (
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func newStore(t *testing.T) Store { return Store{filepath.Join(t.TempDir(), "memory.json"), func() {}} }

func textsFor(t *testing.T, b Store, folder string) (texts []string) {
	notes, err := b.For(filepath.FromSlash(folder))
	testkit.OK(t, err)
	for _, note := range notes {
		texts = append(texts, note.Text)
	}
	return texts
}

func TestNotesAreKeptOnceAndHoldInTheirFolder(t *testing.T) {
	b := newStore(t)
	var last Note
	for _, note := range []Note{{Text: "tea"}, {Text: " tea "}, {Text: "taxes", Folder: filepath.FromSlash("/home/tax")}} {
		var err error
		last, err = b.Save(note)
		testkit.OK(t, err)
	}
	testkit.Equal(t, textsFor(t, b, "/home/tax/2030"), []string{"taxes", "tea"})
	testkit.Equal(t, textsFor(t, b, "/home/taxi"), []string{"tea"})

	_, err := b.Save(Note{ID: last.ID, Text: "rates"})
	testkit.OK(t, err)
	testkit.Equal(t, textsFor(t, b, "/"), []string{"rates", "tea"})
	testkit.OK(t, b.Forget(last.ID))
	testkit.Equal(t, textsFor(t, b, "/"), []string{"tea"})

	for _, text := range []string{" ", strings.Repeat("x", maxNoteBytes+1)} {
		_, err = b.Save(Note{Text: text})
		testkit.Problem(t, err, "problem.noteLength")
	}
}

func TestABookThatCannotBeReadIsNotOverwritten(t *testing.T) {
	for _, content := range []string{"{torn", `{"format":2}`} {
		b := newStore(t)
		testkit.Write(t, filepath.Dir(b.Path), "memory.json", content)
		_, err := b.Save(Note{Text: "tea"})
		testkit.Problem(t, err, "problem.bookUnreadable")
		testkit.Equal(t, testkit.Read(t, b.Path), content)
	}
}
