package store

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"gander/backend/chat"
)

const writerVariable = "STORE_TEST_WRITE_UNDER"

func TestMain(m *testing.M) {
	if root := os.Getenv(writerVariable); root != "" {
		fmt.Fprintln(os.Stderr, writeUntilKilled(root))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// writeUntilKilled appends pairs of entries, and prints a line after each pair.
func writeUntilKilled(root string) error {
	file, err := New(root).Open("a")
	for err == nil {
		if _, err = file.Append([]chat.Entry{{Prompt: "ask"}, {Context: strings.Repeat("x", 5000)}}); err == nil {
			_, err = fmt.Println()
		}
	}
	return err
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func storeAt(t testing.TB, root string) *Store {
	s := New(root)
	t.Cleanup(s.Close)
	return s
}

// newStore returns a store with a chat of one entry for each id.
func newStore(t *testing.T, ids ...string) *Store {
	t.Helper()
	s := storeAt(t, t.TempDir())
	for _, id := range ids {
		file, err := s.Create(chat.Summary{ID: id, Title: strings.ToUpper(id)})
		must(t, err)
		_, err = file.Append([]chat.Entry{{Prompt: "hello"}})
		must(t, err)
		file.Close()
	}
	s.Close()
	return s
}

func openA(t *testing.T, s *Store) *File {
	t.Helper()
	file, err := s.Open("a")
	must(t, err)
	t.Cleanup(file.Close)
	return file
}

func expectList(t *testing.T, s *Store, want string) {
	t.Helper()
	summaries, err := s.List()
	var got []string
	for _, summary := range summaries {
		got = append(got, summary.ID+":"+summary.Title)
	}
	slices.Sort(got)
	if err != nil || strings.Join(got, " ") != want {
		t.Errorf("listed %v, %v; want %s", got, err, want)
	}
}

func expectProblem(t *testing.T, err error, key string) {
	t.Helper()
	if !chat.IsProblem(err, key) {
		t.Errorf("got %v, want %s", err, key)
	}
}

func pathOfA(s *Store) string { return filepath.Join(s.root, "chats", "a", "chat.db") }

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestChatComesBackAsItWasWritten(t *testing.T) {
	s := newStore(t, "a")
	file := openA(t, s)
	_, err := file.Append(
		append(slices.Repeat([]chat.Entry{{Context: "<天>"}}, 300), chat.Entry{End: &chat.End{Reason: chat.ReasonDone}}),
	)
	must(t, err)
	summary := file.Summary()
	summary.Title = "Renamed"
	must(t, file.SetSummary(summary))
	file.Close()
	s.Close()

	s = storeAt(t, s.root)
	expectList(t, s, "a:Renamed")
	file = openA(t, s)
	entries := file.Entries()
	if len(entries) != 302 || entries[300].Context != "<天>" || file.Summary().State != chat.StateIdle {
		t.Fatalf("%d entries, summary %+v", len(entries), file.Summary())
	}
	for i, entry := range entries {
		if entry.Seq != i+1 || entry.Time.IsZero() {
			t.Fatalf("entry %d is %+v", i, entry)
		}
	}
}

func TestAppendWritesAllOrNone(t *testing.T) {
	s := newStore(t, "a")
	file := openA(t, s)
	_, err := file.Append([]chat.Entry{{End: &chat.End{}}, {Reply: &chat.Reply{Replay: []byte("not JSON")}}})
	expectProblem(t, err, "problem.storeUnwritable")
	file.Close()
	for _, file := range []*File{file, openA(t, s)} {
		if len(file.Entries()) != 1 || file.Summary().State != chat.StateWorking {
			t.Errorf("entries %+v, summary %+v", file.Entries(), file.Summary())
		}
	}
}

func TestCreateNeverHarmsAChatOfTheSameID(t *testing.T) {
	s := newStore(t, "a")
	_, err := s.Create(chat.Summary{ID: "a"})
	expectProblem(t, err, "problem.storeUnwritable")
	openA(t, s)
}

func TestIDsNameOnlyChats(t *testing.T) {
	s := newStore(t, "a")
	for _, id := range []string{"missing", "", "..", "../chats/a", "A"} {
		_, err := s.Open(id)
		expectProblem(t, err, "problem.chatNotFound")
		expectProblem(t, s.Trash(id), "problem.chatNotFound")
		if s.Has(id) {
			t.Errorf("has %q", id)
		}
	}
	expectList(t, s, "a:A")
}

func TestKilledOwnerFreesTheChatAndLosesNothing(t *testing.T) {
	s := newStore(t, "a")
	self, err := os.Executable()
	must(t, err)
	confirmed := 1
	for _, pairs := range []int{1, 4, 15} {
		writer := exec.CommandContext(t.Context(), self)
		writer.Env = append(os.Environ(), writerVariable+"="+s.root)
		writer.Stderr = os.Stderr
		output, err := writer.StdoutPipe()
		must(t, errors.Join(err, writer.Start()))
		lines := bufio.NewScanner(output)
		for range pairs {
			confirmed += 2
			if !lines.Scan() {
				t.Fatal("the writer gave up")
			}
		}
		if pairs == 1 {
			_, err = s.Open("a")
			expectProblem(t, err, "problem.chatBusy")
			expectList(t, s, "a:A")
		}
		must(t, writer.Process.Kill())
		_ = writer.Wait()

		file := openA(t, s)
		if got := len(file.Entries()); got < confirmed || got%2 != 1 {
			t.Fatalf("%d entries, of which %d were confirmed", got, confirmed)
		}
		confirmed = len(file.Entries())
		file.Close()
	}
}

var page = os.Getpagesize()

// damages are ways in which a disk or a sync service ruins a file. The first two pages say where the others are.
var damages = map[string]func([]byte) []byte{
	"replaced by text":     func([]byte) []byte { return []byte("not a database") },
	"header wiped":         func(data []byte) []byte { clear(data[:2*page]); return data },
	"body wiped":           func(data []byte) []byte { clear(data[2*page:]); return data },
	"body filled":          func(data []byte) []byte { return append(data[:2*page], bytes.Repeat([]byte{0xAB}, len(data))...) },
	"cut after the header": func(data []byte) []byte { return data[:2*page] },
	"JSON garbled":         func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(`":"`), []byte("???")) },
}

func TestDamagedChatIsListedExplainedAndLeftUntouched(t *testing.T) {
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			s := newStore(t, "a", "b")
			damaged := damage(contents(t, pathOfA(s)))
			must(t, os.WriteFile(pathOfA(s), damaged, 0o600))
			for range 2 {
				_, err := s.Open("a")
				expectProblem(t, err, "problem.chatUnreadable")
			}
			must(t, os.Remove(s.index.path))
			expectList(t, s, "a: b:B")
			if !bytes.Equal(contents(t, pathOfA(s)), damaged) {
				t.Error("the file was changed")
			}
			must(t, s.Trash("a"))
		})
	}
}

func TestAnyOneDamagedPageIsHarmlessOrExplained(t *testing.T) {
	s := newStore(t, "a")
	file := openA(t, s)
	_, err := file.Append(slices.Repeat([]chat.Entry{{Context: strings.Repeat("x", page/4)}}, 12))
	must(t, err)
	file.Close()
	healthy := contents(t, pathOfA(s))
	for start := 2 * page; start < len(healthy); start += page {
		// The page is damaged once with its own header, and once without.
		for _, kept := range []int{0, 16} {
			damaged := slices.Clone(healthy)
			copy(damaged[start+kept:start+page], bytes.Repeat([]byte{0xAB}, page))
			must(t, os.WriteFile(pathOfA(s), damaged, 0o600))
			file, err := s.Open("a")
			if err != nil {
				expectProblem(t, err, "problem.chatUnreadable")
				continue
			}
			file.Close()
			if len(file.Entries()) != 13 {
				t.Errorf("page %d: %d entries are left", start/page, len(file.Entries()))
			}
		}
	}
}

func TestLostIndexIsRebuilt(t *testing.T) {
	rebuilds := func(t *testing.T, s *Store) {
		expectList(t, s, "a:A b:B")
		s.Close()
		// From here on, only the index can tell of the chat.
		openA(t, s)
		expectList(t, storeAt(t, s.root), "a:A b:B")
	}
	t.Run("deleted", func(t *testing.T) {
		s := newStore(t, "a", "b")
		must(t, os.Remove(s.index.path))
		rebuilds(t, s)
	})
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			s := newStore(t, "a", "b")
			must(t, os.WriteFile(s.index.path, damage(contents(t, s.index.path)), 0o600))
			rebuilds(t, s)
		})
	}
}

func TestAChatThatIsCopiedInIsFound(t *testing.T) {
	s := newStore(t, "a")
	must(t, s.IndexMissing())
	must(t, os.CopyFS(s.root+"/chats", os.DirFS(newStore(t, "b").root+"/chats")))
	must(t, s.IndexMissing())
	if page, err := s.Page(""); err != nil || len(page.Chats) != 2 {
		t.Errorf("the page is %+v, %v", page, err)
	}
}

func retitle(title string) migration {
	return func(tx *bbolt.Tx) error {
		var summary chat.Summary
		err := getMeta(tx, summaryKey, &summary)
		summary.Title += title
		return errors.Join(err, putMeta(tx, summaryKey, summary))
	}
}

// openWith opens chat "a" as a later Gander with further formats would, and returns its title.
func openWith(s *Store, steps ...migration) (string, error) {
	file, err := open(filepath.Dir(pathOfA(s)), s.index, append(migrations(), steps...))
	if err != nil {
		return "", err
	}
	defer file.Close()
	return file.Summary().Title, nil
}

func TestMigrationRunsEachStepOnceAfterABackup(t *testing.T) {
	s := newStore(t, "a")
	steps := []migration{retitle("1"), retitle("2"), retitle("3")}
	for _, count := range []int{1, 3, 3} {
		if title, err := openWith(s, steps[:count]...); err != nil || title != "A123"[:count+1] {
			t.Errorf("%d steps gave %q, %v", count, title, err)
		}
	}
	must(t, os.Rename(fmt.Sprint(pathOfA(s), ".format", len(migrations())+1), pathOfA(s)))
	if title, err := openWith(s); err != nil || title != "A" {
		t.Errorf("the backup gave %q, %v", title, err)
	}
}

func TestFailedMigrationLeavesTheOldFormat(t *testing.T) {
	for _, failing := range []migration{func(*bbolt.Tx) error { return errors.New("no") }, func(*bbolt.Tx) error { panic("no") }} {
		s := newStore(t, "a")
		_, err := openWith(s, retitle("1"), failing)
		expectProblem(t, err, "problem.chatUnreadable")
		if title, err := openWith(s); err != nil || title != "A" {
			t.Errorf("afterwards: %q, %v", title, err)
		}
	}
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	s := newStore(t, "a")
	_, err := openWith(s, retitle("1"))
	must(t, err)
	before := contents(t, pathOfA(s))
	_, err = s.Open("a")
	expectProblem(t, err, "problem.chatTooNew")
	if !bytes.Equal(contents(t, pathOfA(s)), before) {
		t.Error("the file was changed")
	}
}

func TestTrashedChatComesBackWithItsFilesUntilPurged(t *testing.T) {
	s := newStore(t, "a", "b")
	files, err := s.Attachments("a")
	must(t, err)
	_, err = files.Save("photo.png", []byte("png"))
	must(t, err)
	lastYear := time.Now().AddDate(-1, 0, 0)
	must(t, os.Chtimes(filepath.Dir(pathOfA(s)), lastYear, lastYear))

	must(t, s.Trash("a"))
	expectList(t, s, "b:B")
	if ids, err := s.Purge(time.Hour); err != nil || len(ids) > 0 {
		t.Errorf("purged %v too early (%v)", ids, err)
	}
	must(t, s.Undelete("a"))
	expectList(t, s, "a:A b:B")
	if data, err := fs.ReadFile(files, "photo.png"); err != nil || string(data) != "png" {
		t.Errorf("attachment: %q, %v", data, err)
	}
	if _, err := fs.ReadFile(files, "../chat.db"); err == nil {
		t.Error("read beyond the attachments")
	}

	must(t, s.Trash("a"))
	if ids, err := s.Purge(0); err != nil || !slices.Equal(ids, []string{"a"}) {
		t.Errorf("purged %v, %v", ids, err)
	}
	expectProblem(t, s.Undelete("a"), "problem.chatNotFound")
}

func TestWatchHearsOfAnotherStoresWrites(t *testing.T) {
	s := newStore(t, "a")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	ended := make(chan error)
	go func() { ended <- storeAt(t, s.root).Watch(ctx, cancel) }()

	file := openA(t, s)
	// The watcher does not say when it has begun.
	for {
		must(t, file.SetSummary(file.Summary()))
		select {
		case <-time.After(50 * time.Millisecond):
		case err := <-ended:
			if err != nil || !errors.Is(ctx.Err(), context.Canceled) {
				t.Errorf("no change was announced: %v", err)
			}
			return
		}
	}
}
