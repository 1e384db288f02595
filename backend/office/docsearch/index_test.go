package docsearch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

// A fixture is an index and a folder of files.
type fixture struct {
	t      *testing.T
	index  Index
	folder string
	// reads counts the files that searches have had to read.
	reads    atomic.Int64
	excluded string
}

func newFixture(t *testing.T) *fixture {
	return &fixture{t: t, index: NewIndex(filepath.Join(t.TempDir(), "index")), folder: t.TempDir()}
}

func (f *fixture) put(name, content string) string {
	return testkit.Write(f.t, f.folder, name, content)
}

// request is for the files directly in a subfolder. It waits until they are old enough to be kept.
func (f *fixture) request(subfolder, query string) Request {
	request := Request{
		Query:       phrase(f.t, query),
		Root:        filepath.Join(f.folder, subfolder),
		MaxPassages: 4,
		MaxBytes:    1000,
		Read: func(path string) ([]byte, error) {
			f.reads.Add(1)
			return os.ReadFile(path)
		},
		IsExcluded:  func(path string) bool { return path == f.excluded },
		Progress:    func(int, int) {},
		OCRProgress: func(int, int) {},
	}
	for _, name := range testkit.Names(request.Root) {
		path := filepath.Join(request.Root, name)
		stat, err := disk.Lstat(path)
		testkit.OK(f.t, err)
		if stat.Mode.IsRegular() && path != f.excluded {
			testkit.Eventually(f.t, "the file has settled", func() bool { return hasSettled(stat, time.Now()) })
			request.Files = append(request.Files, File{Path: path, Name: name, Stat: stat})
		}
	}
	return request
}

// run returns each passage as its file's name and its line.
func (f *fixture) run(request Request) (found []string) {
	result, err := f.index.Search(f.t.Context(), request)
	if err != nil {
		f.t.Error(err)
	}
	for _, file := range result.Shown {
		for _, passage := range file.Passages {
			found = append(found, fmt.Sprint(file.File.Name, ":", passage.Line))
		}
	}
	return found
}

func (f *fixture) search(query string) []string { return f.run(f.request("", query)) }

// stored returns all that the index has on the disk.
func (f *fixture) stored() string {
	var all strings.Builder
	for _, name := range f.index.names() {
		all.WriteString(testkit.Read(f.t, f.index.folder, name))
	}
	return all.String()
}

func TestOnlyWhatHasChangedIsReadAgain(t *testing.T) {
	f := newFixture(t)
	path := f.put("a.txt", "medlar")
	f.put("b.txt", "a medlar")
	f.put("binary", "\x00")
	f.search("medlar")
	testkit.Equal(t, f.search("medlar"), []string{"a.txt:1", "b.txt:1"})
	testkit.Equal(t, f.reads.Load(), 3)

	// The size and the date of the last write stay as they were.
	before, err := os.Stat(path)
	testkit.OK(t, err)
	f.put("a.txt", "quince")
	testkit.OK(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
	testkit.Equal(t, f.search("quince"), []string{"a.txt:1"})
	testkit.Equal(t, f.reads.Load(), 4)
}

func TestAFileThatMayStillChangeUnseenIsNotKept(t *testing.T) {
	now := time.Unix(1000, 500_000_000)
	for changed, want := range map[time.Duration]bool{
		-time.Millisecond: false, -time.Second: true, -1500 * time.Millisecond: false, time.Hour: true,
	} {
		at := now.Add(changed).UnixNano()
		testkit.Equal(t, hasSettled(disk.Stat{MTime: at, CTime: at}, now), want)
	}
}

func TestTheBestComeFirstAndEachFileGetsItsShare(t *testing.T) {
	f := newFixture(t)
	f.put("a.txt", strings.Repeat("parents\n", 50))
	f.put("b.txt", "current\ncurrent\nthe rent\n")
	f.put("rent.txt", "the rent\n")
	testkit.Equal(t, f.search("rent"), []string{"rent.txt:1", "b.txt:1", "b.txt:3", "a.txt:1"})

	f.put("c.txt", "resume\nresume\n")
	f.put("d.txt", "Résumé\n")
	testkit.Equal(t, f.search("résumé"), []string{"d.txt:1", "c.txt:1", "c.txt:2"})

	request := f.request("", "rent")
	request.MaxBytes = 40
	testkit.Equal(t, f.run(request), []string{"rent.txt:1"})
}

func TestAnEntryThatIsDamagedAnywhereIsRebuilt(t *testing.T) {
	f := newFixture(t)
	name := entryName(f.put("a.txt", "one\nmedlar"))
	request := f.request("", "medlar")
	f.run(request)
	whole := f.stored()
	for at := range len(whole) {
		for _, damaged := range []string{whole[:at], whole[:at] + string([]byte{^whole[at]}) + whole[at+1:]} {
			testkit.Write(t, f.index.folder, name, damaged)
			testkit.Equal(t, f.run(request), []string{"a.txt:2"})
			testkit.Equal(t, f.stored(), whole)
		}
	}
	testkit.OK(t, f.index.Clear())
	testkit.Equal(t, f.index.Size(), 0)
	testkit.Equal(t, f.run(request), []string{"a.txt:2"})
	testkit.Equal(t, f.stored(), whole)
}

func TestAnotherProgramsEntriesAreRebuilt(t *testing.T) {
	f := newFixture(t)
	f.put("a.txt", "medlar")
	f.search("medlar")
	usual := programVersion
	t.Cleanup(func() { programVersion = usual })
	programVersion = func() string { return "another" }
	testkit.Equal(t, f.search("medlar"), []string{"a.txt:1"})
	testkit.Equal(t, f.reads.Load(), 2)
}

func TestWhatIsDeletedChangedOrExcludedLeavesTheDisk(t *testing.T) {
	f := newFixture(t)
	deleted := f.put("a.txt", "deleted")
	excluded := f.put("b.txt", "excluded")
	f.put("c.txt", "changed")
	f.put("d.txt", "kept")
	f.put("other/e.txt", "else")
	f.search("x")
	testkit.Contains(t, f.stored(), "deleted", "excluded", "changed")

	testkit.OK(t, os.Remove(deleted))
	f.excluded = excluded
	f.put("c.txt", "new")
	f.run(f.request("other", "x"))
	testkit.Lacks(t, f.stored(), "deleted", "excluded", "changed")
	testkit.Contains(t, f.stored(), "kept")
}

func TestALargeIndexIsCheckedBelowTheRootAndHourlyAsAWhole(t *testing.T) {
	f := newFixture(t)
	for i := range fewEntries + 2 {
		f.put(fmt.Sprint("many/", i), "x")
	}
	near := f.put("one/deep/a.txt", "medlar")
	far := f.put("many/b.txt", "quince")
	f.run(f.request("many", "x"))
	f.run(f.request("one/deep", "x"))

	testkit.OK(t, errors.Join(os.Remove(near), os.Remove(far)))
	f.run(f.request("one", "x"))
	testkit.Lacks(t, f.stored(), "medlar")
	testkit.Contains(t, f.stored(), "quince")

	earlier := time.Now().Add(-2 * sweepEvery)
	testkit.OK(t, os.Chtimes(filepath.Join(f.index.folder, sweptName), earlier, earlier))
	f.run(f.request("one", "x"))
	testkit.Lacks(t, f.stored(), "quince")
}

func TestTheIndexKeepsToItsSize(t *testing.T) {
	f := newFixture(t)
	f.index.maxBytes = 2 * blockBytes
	f.put("old/a.txt", "quince")
	f.run(f.request("old", "x"))
	for _, name := range []string{"a", "b", "c"} {
		f.put(name, "medlar "+name)
	}
	testkit.Equal(t, f.search("medlar"), []string{"a:1", "b:1", "c:1"})
	testkit.Equal(t, f.index.Size(), f.index.maxBytes)
	testkit.Lacks(t, f.stored(), "quince")
}

func TestOnlyItsOwnerCanReadTheIndex(t *testing.T) {
	f := newFixture(t)
	name := entryName(f.put("a.txt", "medlar"))
	f.search("medlar")
	for _, path := range []string{f.index.folder, filepath.Join(f.index.folder, name)} {
		info, err := os.Stat(path)
		testkit.OK(t, err)
		// Windows has no such bits, and keeps a profile private by its access list.
		if runtime.GOOS != "windows" {
			testkit.Equal(t, info.Mode().Perm()&0o077, 0)
		}
	}
}

func TestASearchNeedsNoIndex(t *testing.T) {
	f := newFixture(t)
	notAFolder := f.put("a.txt", "medlar")
	for _, f.index = range []Index{{}, NewIndex(filepath.Join(notAFolder, "index"))} {
		testkit.Equal(t, f.search("medlar"), []string{"a.txt:1"})
	}
}

func TestALongSearchShowsProgressAndKeepsItsWorkWhenStopped(t *testing.T) {
	f := newFixture(t)
	count := 4 * runtime.GOMAXPROCS(0)
	for i := range count {
		f.put(fmt.Sprint(i), "medlar")
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	request := f.request("", "absent")
	request.Read = func(path string) ([]byte, error) {
		time.Sleep(progressEvery)
		return os.ReadFile(path)
	}
	request.Progress = func(_, total int) {
		testkit.Equal(t, total, count)
		stop()
	}
	_, err := f.index.Search(ctx, request)
	testkit.Equal(t, errors.Is(err, context.Canceled), true)
	kept := len(f.index.names())
	testkit.Equal(t, 0 < kept && kept < count, true)
	f.search("absent")
	testkit.Equal(t, int(f.reads.Load()), count-kept)
}

// The index holds no lock and no state in memory, so goroutines meet in it just as processes do.
func TestSearchesAtOnceAgreeWhileTheIndexIsCleared(t *testing.T) {
	f := newFixture(t)
	for i := range 20 {
		f.put(fmt.Sprint(i), strings.Repeat("filler ", 3000)+fmt.Sprint("\nnumber ", i, "."))
	}
	request := f.request("", "number 7.")
	var searches sync.WaitGroup
	for range 4 {
		searches.Go(func() {
			for range 10 {
				if found := f.run(request); fmt.Sprint(found) != "[7:2]" {
					t.Errorf("found %v", found)
				}
				// Clearing may fail while another search writes, and is only here to disturb it.
				_ = f.index.Clear()
			}
		})
	}
	searches.Wait()
}
