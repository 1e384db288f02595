package host

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/platform/disk"
	"gander/backend/safety/undo"
	"gander/backend/testkit"
)

// contents holds the text of each file in a folder, by its full path.
type contents map[string]string

func contentsOf(t *testing.T, folder string) contents {
	found := contents{}
	testkit.OK(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[path] = testkit.Read(t, path)
		}
		return err
	}))
	return found
}

// after returns what a reader of a list would expect, and how many files that changes.
func (before contents) after(verb chat.Verb, list []chat.Move) (_ contents, changed int) {
	expected := contents{}
	if verb == chat.VerbDuplicate {
		maps.Copy(expected, before)
		for _, line := range list {
			for path, text := range maps.Clone(expected) {
				if disk.Within(path, line.From) {
					expected[line.To+path[len(line.From):]] = text
				}
			}
		}
		return expected, len(expected) - len(before)
	}
	for path, text := range before {
		// A file goes by its own line, or else by that of its innermost folder.
		line := chat.Move{}
		for _, other := range list {
			if disk.Within(path, other.From) && len(other.From) > len(line.From) {
				line = other
			}
		}
		to := line.To + path[len(line.From):]
		if to != path {
			changed++
		}
		if line.From == "" || verb == chat.VerbMove {
			expected[to] = text
		}
	}
	return expected, changed
}

var (
	someFiles = []string{
		"a.jpg",
		"b.jpg",
		"c.pdf",
		"d.txt",
		"old/a.jpg",
		"old/e.txt",
		"old/deep/f.pdf",
		"box/c.pdf",
		"box/g [1].txt",
	}
	someSources = slices.Concat(
		someFiles,
		[]string{"*.jpg", "*.pdf", "*", "**/*.txt", "**/a*", "old/*", "new/*", "old", "box", "new", "old/deep"},
	)
	someTargets = []string{
		"new/",
		"box/",
		"old/",
		"old/deep/",
		"new/inner/",
		"./",
		"a.jpg",
		"b.jpg",
		"c.pdf",
		"new",
		"old",
		"box/c.pdf",
		"../out/",
		"../fresh/",
	}
	batchByVerbs = map[chat.Verb][2]string{
		chat.VerbMove:      {"move_files", "moves"},
		chat.VerbDuplicate: {"copy_files", "copies"},
	}
)

func randomBatches(random *rand.Rand, verb chat.Verb) (calls []testkit.Call) {
	pick := func(names []string) string { return names[random.IntN(len(names))] }
	for range 1 + random.IntN(4) {
		var paths []string
		var transfers pairs
		for range 1 + random.IntN(3) {
			from := pick(someSources)
			paths = append(paths, from)
			transfers = append(transfers, map[string]string{"from": from, "to": pick(someTargets)})
		}
		if tool, isTransfer := batchByVerbs[verb]; isTransfer {
			calls = append(calls, testkit.Tool(tool[0], tool[1], transfers))
		} else {
			calls = append(calls, trash(paths...))
		}
	}
	return calls
}

// approveAll says yes until the chat's task ends, and returns the dialogs.
func (c *client) approveAll(id string) (dialogs []chat.Approval) {
	for {
		event := c.await("a dialog or the end", func(event chat.Event) bool {
			return event.ChatID == id && (isAsked(event) || event.Entry != nil && event.Entry.End != nil)
		})
		if !isAsked(event) {
			return dialogs
		}
		dialogs = append(dialogs, *event.Asked.Approval)
		c.Router.Answer(event.Asked.ID, chat.Answer{Choice: chat.ChoiceYes})
	}
}

func listOf(dialog chat.Approval) (list []chat.Move) {
	for _, preview := range dialog.Previews {
		list = append(list, preview.Moves...)
	}
	return list
}

func TestTheDialogTheStepsTheCardActivityAndTheDiskAgree(t *testing.T) {
	c := newClient(t)
	changing := 0
	for seed := range *testkit.Seeds {
		verb := []chat.Verb{chat.VerbMove, chat.VerbDuplicate, chat.VerbMove, chat.VerbTrash}[seed%4]
		calls := randomBatches(rand.New(rand.NewPCG(uint64(seed), 0)), verb)
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Log(calls)
			c.t = t
			c.folder = filepath.Join(disk.Real(t.TempDir()), "work")
			if c.checkAgreement(verb, calls) > 0 {
				changing++
			}
		})
	}
	if changing < *testkit.Seeds/2 && !t.Failed() {
		t.Errorf("only %d seeds changed a file", changing)
	}
}

// checkAgreement runs calls of one tool with a yes to all, and returns how many files they changed.
func (c *client) checkAgreement(verb chat.Verb, calls []testkit.Call) (changed int) {
	t := c.t
	c.fill(someFiles...)
	top := filepath.Dir(c.folder)
	testkit.Write(t, top, "out/a.jpg", "outside")
	before := contentsOf(t, top)
	c.model.Script(testkit.Use(calls...), done)
	id := c.start(chat.ModeApprove)
	dialogs := c.approveAll(id)
	onDisk := contentsOf(t, top)
	changes, err := c.Changes.List(id, 1)
	testkit.OK(t, err)
	if len(dialogs) > 1 {
		t.Fatalf("there were %d dialogs, so the first was wrong", len(dialogs))
	}
	// The disk is as before if no call could work, or one took back another.
	if maps.Equal(onDisk, before) {
		testkit.Equal(
			t,
			slices.ContainsFunc(changes, func(change undo.FileChange) bool { return !change.Folder }),
			false,
		)
		return 0
	}

	list := listOf(dialogs[0])
	expected, changed := before.after(verb, list)
	testkit.Equal(t, onDisk, expected)
	testkit.Equal(t, chat.CountFiles(list), changed)
	if title := dialogs[0].Action; title.Object == "" {
		testkit.Equal(t, title.Count, changed)
	}

	var card []chat.Move
	for _, change := range changes {
		card = append(card, chat.Move{From: change.From, To: change.Path, Folder: change.Folder, Files: change.Files})
		if !change.Folder {
			testkit.Equal(
				t,
				change.Kind,
				map[chat.Verb]undo.ChangeKind{chat.VerbMove: undo.Moved, chat.VerbDuplicate: undo.Created, chat.VerbTrash: undo.Deleted}[verb],
			)
		}
	}
	testkit.Equal(t, chat.CountFiles(card), changed)
	c.checkSteps(id, dialogs[0], changed)
	return changed
}

// checkSteps holds that the calls that have run are those that the dialog lists, that their steps add up, and that
// Activity says the same.
func (c *client) checkSteps(id string, dialog chat.Approval, changed int) {
	t := c.t
	results := c.resultsOf(id)
	items, err := c.ChatList.Activity(len(results))
	testkit.OK(t, err)
	counted, areAllCounted := 0, true
	for _, result := range results {
		shown := slices.IndexFunc(
			dialog.Previews,
			func(preview chat.Preview) bool { return preview.CallID == result.CallID },
		)
		if result.Outcome != chat.OutcomeDone {
			testkit.Equal(t, shown >= 0 && dialog.Previews[shown].Moves != nil, false)
			continue
		}
		testkit.Equal(t, shown >= 0, true)
		item := items[slices.IndexFunc(items, func(item session.ActivityItem) bool { return item.CallID == result.CallID })]
		testkit.Equal(
			t,
			[]any{item.Action, item.Outcome, item.Why.Key},
			[]any{*result.Action, chat.OutcomeDone, "why.you"},
		)
		counted += result.Action.Count
		// A step with one file or folder names it, and one with only empty folders counts those.
		areAllCounted = areAllCounted && result.Action.Object == ""
	}
	// A file that two calls move is in both their steps.
	if mayRepeat := dialog.Action.Verb == chat.VerbMove &&
		len(dialog.Previews) > 1; areAllCounted &&
		(counted < changed || counted > changed && !mayRepeat) {
		t.Errorf("the steps count %d files, and %d have changed", counted, changed)
	}
}

func TestThreePatternsOverThreeHundredFilesCountEachOnce(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(
			move("*.jpg", "Photos/"),
			move("*.pdf", "Papers/"),
			move("*", "Other/"),
			move("Other/0.txt", "Other/1.txt"),
		),
		done,
	)
	for i := range 100 {
		c.fill(fmt.Sprint(i, ".jpg"), fmt.Sprint(i, ".pdf"), fmt.Sprint(i, ".txt"))
	}
	dialogs := c.approveAll(c.start(chat.ModeSmart))
	testkit.Equal(t, len(dialogs), 1)
	testkit.Equal(t, *dialogs[0].Action, chat.Action{Verb: chat.VerbMove, Count: 300, Into: 3})
	renamed := slices.DeleteFunc(listOf(dialogs[0]), func(move chat.Move) bool { return !move.Renamed })
	testkit.Equal(t, len(renamed), 1)
	testkit.Equal(t, strings.HasSuffix(renamed[0].To, "1 (2).txt"), true)
	testkit.Equal(t, testkit.Read(t, renamed[0].To), "0.txt")
}

func TestALaterCallAsksAgainIfAnEarlierOneDidNotDoAsShown(t *testing.T) {
	c := newClient(t, testkit.Use(move("*.doc", "Letters/"), move("*.{doc,txt}", "Other/")), done)
	c.fill("open.doc", ".~lock.open.doc#", "a.txt")
	id := c.start(chat.ModeApprove)
	testkit.Equal(t, c.answer(chat.ChoiceYes, "").Approval.Action.Count, 2)
	testkit.Contains(t, c.answer(chat.ChoiceNo, "").Question.Text, "open.doc is open")
	testkit.Equal(t, len(listOf(*c.answer(chat.ChoiceNo, "").Approval)), 2)
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.outcomes(id), "failed declined")
}
