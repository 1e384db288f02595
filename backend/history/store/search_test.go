package store

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
)

func viewOf(id string, turns ...string) chat.View {
	view := chat.View{Summary: chat.Summary{ID: id, Title: "About " + id}}
	for _, turn := range turns {
		asked, answered, _ := strings.Cut(turn, "|")
		view.Entries = append(
			view.Entries,
			chat.Entry{Seq: len(view.Entries) + 1, Prompt: asked},
			chat.Entry{Seq: len(view.Entries) + 2, Reply: &chat.Reply{Text: answered}},
		)
	}
	return view
}

func expectHits(t *testing.T, s *Store, query, want string) {
	t.Helper()
	hits, err := s.Search(query, 10)
	must(t, err)
	var got []string
	for _, hit := range hits {
		got = append(got, fmt.Sprint(hit.ChatID, hit.Turn.Passages[0].Seq))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("%q finds %v, want %q", query, got, want)
	}
}

func TestSearchFindsTheTurnsWithEveryWord(t *testing.T) {
	s := newStore(t, "a", "b")
	expectHits(t, s, "lease", "")
	must(t, s.MakeSearchable(viewOf("a", "The lease|Renew it", "The car|Sell it"), viewOf("b", "Leases|Renewals")))
	expectHits(t, s, "renew lease", "b1 a1")
	expectHits(t, s, "renew car", "")
	expectHits(t, s, "about b", "b0")
	expectHits(t, s, "?!", "")

	must(t, s.MakeSearchable(viewOf("a", "The car|Sell it", "A boat|No")))
	expectHits(t, s, "lease", "b1")
	expectHits(t, s, "boat", "a3")
	must(t, s.Trash("b"))
	expectHits(t, s, "lease", "")
}

func TestAPurgedChatLeavesNoWordOnTheDisk(t *testing.T) {
	s := newStore(t, "a")
	file, err := s.Create(chat.Summary{ID: "b", Title: "Zanzibar"})
	must(t, err)
	view := viewOf("b", slices.Repeat([]string{"zanzibar|" + strings.Repeat("zanzibar ", 900)}, 30)...)
	view.Summary = file.Summary()
	_, err = file.Append(view.Entries)
	must(t, err)
	must(t, file.BackUp(time.Now()))
	file.Close()
	must(t, s.MakeSearchable(view, viewOf("a", "hello|there")))
	s.Close()

	must(t, s.Trash("b"))
	_, err = s.Purge(0)
	must(t, err)
	must(t, filepath.WalkDir(s.root, func(path string, _ os.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(strings.ToLower(string(data)), "zanzibar") {
			t.Errorf("%s still has the word", path)
		}
		return err
	}))
	expectHits(t, s, "hello", "a1")
	expectList(t, s, "a:A")
}

// crowded returns a store that lists so many chats, each of three turns in words that are as unevenly common as real
// ones.
func crowded(t testing.TB, count int, searchable bool) *Store {
	s := storeAt(t, t.TempDir())
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 1, 30_000)
	var views []chat.View
	s.index.pending = map[string]*chat.Summary{}
	for i := range count {
		turns := make([]string, 3)
		for n := range 120 {
			turns[n%3] += fmt.Sprintf("w%dx ", zipf.Uint64())
		}
		view := viewOf(fmt.Sprint("c", i), turns...)
		view.Summary.Updated = time.Unix(int64(i+1), 0)
		view.Summary.Shelf = map[int]chat.Shelf{3: chat.ShelfPinned, 5: chat.ShelfArchived}[i]
		must(t, os.MkdirAll(filepath.Join(s.root, "chats", view.Summary.ID), 0o700))
		s.index.pending[view.Summary.ID] = &view.Summary
		views = append(views, view)
	}
	s.index.markComplete()
	for batch := range slices.Chunk(views, 1000) {
		if searchable {
			must(t, s.MakeSearchable(batch...))
		}
	}
	return s
}

func TestPagesHoldEachChatOnceThePinnedFirst(t *testing.T) {
	s := crowded(t, 250, false)
	var ids []string
	for from, more := "", true; more; more = from != "" {
		page, err := s.Page(from)
		must(t, err)
		for _, summary := range page.Chats {
			ids = append(ids, summary.ID)
		}
		from = page.Next
	}
	archived, err := s.Page(ArchivedStart)
	must(t, err)
	if got := fmt.Sprint(
		len(ids),
		ids[:3],
		ids[245:],
		len(archived.Chats),
		" ",
		archived.Chats[0].ID,
	); got != "249 [c3 c249 c248] [c4 c2 c1 c0] 1 c5" {
		t.Error(got)
	}
}

func BenchmarkListAndSearch(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		s := crowded(b, count, true)
		b.Run(fmt.Sprint("list/", count), func(b *testing.B) {
			for b.Loop() {
				_, err := s.Page("")
				must(b, err)
			}
		})
		for _, query := range []string{"w1x", "w3x w20x", "w200x", "absent"} {
			b.Run(fmt.Sprint("search/", query, "/", count), func(b *testing.B) {
				for b.Loop() {
					_, err := s.Search(query, 40)
					must(b, err)
				}
			})
		}
	}
}

func TestSearchFindsTheNamesOfAttachments(t *testing.T) {
	s := newStore(t, "a")
	view := viewOf("a", "Look|Done")
	view.Entries[0].Files = []chat.Attachment{{Name: "lease_2024.pdf"}}
	must(t, s.MakeSearchable(view))
	expectHits(t, s, "lease 2024", "a1")
}
