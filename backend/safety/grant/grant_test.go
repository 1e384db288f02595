package grant_test

import (
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"gander/backend/chat"
	"gander/backend/safety/grant"
	"gander/backend/testkit"
)

var (
	everywhere = chat.Grant{Tool: "shell", Prefix: "git status"}
	inChatA    = chat.Grant{ChatID: "a", Folder: "/photos", ReadOnly: true}
	inChatB    = chat.Grant{ChatID: "b", Destination: "example.test"}
)

// A testStore counts how often it has announced a change.
type testStore struct {
	*grant.Store
	path    string
	changes atomic.Int32
}

func storeAt(path string) *testStore {
	s := &testStore{path: path}
	s.Store = grant.NewStore(path, func() { s.changes.Add(1) })
	return s
}

func newStore(t *testing.T, grants ...chat.Grant) *testStore {
	path := filepath.Join(t.TempDir(), "grants.json")
	for _, granted := range grants {
		testkit.OK(t, storeAt(path).Update(func(stored *grant.Grants) { stored.Add(granted) }))
	}
	return storeAt(path)
}

func (s *testStore) read(t *testing.T) grant.Grants {
	t.Helper()
	stored, err := s.Read()
	testkit.OK(t, err)
	return stored
}

func TestANewProfileAllowsNothingAndReadingWritesNothing(t *testing.T) {
	s := newStore(t)
	testkit.Equal(t, len(s.read(t).For("a")), 0)
	testkit.Equal(t, len(testkit.Names(filepath.Dir(s.path))), 0)
}

func TestAGrantIsKeptOnceAndSeenByAnotherProcess(t *testing.T) {
	s := newStore(t, everywhere, inChatA, everywhere)
	testkit.Equal(t, s.read(t).All, []chat.Grant{everywhere, inChatA})
}

func TestAGrantHoldsInItsOwnChatOrInAll(t *testing.T) {
	stored := newStore(t, inChatA, everywhere, inChatB).read(t)
	testkit.Equal(t, stored.For("a"), []chat.Grant{inChatA, everywhere})
	testkit.Equal(t, stored.For("b"), []chat.Grant{everywhere, inChatB})
	testkit.Equal(t, stored.For("ab"), []chat.Grant{everywhere})
	testkit.Equal(t, stored.For(""), []chat.Grant{everywhere})
	testkit.Equal(t, stored.All, []chat.Grant{inChatA, everywhere, inChatB})
}

func TestRevokingDropsOnlyWhatMatchesAndAnnouncesOnlyAChange(t *testing.T) {
	s := newStore(t, inChatA, everywhere, inChatB)
	isOfA := func(granted chat.Grant) bool { return granted.ChatID == "a" }
	for range 2 {
		testkit.OK(t, s.Revoke(isOfA))
		testkit.Equal(t, s.read(t).All, []chat.Grant{everywhere, inChatB})
		testkit.Equal(t, s.changes.Load(), 1)
	}
}

func TestPinningANewDefinitionDropsThatToolsGrants(t *testing.T) {
	send := chat.Grant{Tool: "mail__send"}
	stored := newStore(t, everywhere, inChatA).read(t)
	stored.Pin(send.Tool, "first")
	stored.Add(send)
	stored.Add(chat.Grant{ChatID: "a", Tool: send.Tool})

	stored.Pin(send.Tool, "first")
	testkit.Equal(t, len(stored.All), 4)
	stored.Pin(send.Tool, "second")
	testkit.Equal(t, stored.All, []chat.Grant{everywhere, inChatA})
	testkit.Equal(t, stored.Definitions, map[string]string{send.Tool: "second"})
}

func TestAStoredFileOpensWhole(t *testing.T) {
	s := storeAt(testkit.Write(t, t.TempDir(), "grants.json", `{
		"format": 1,
		"grants": [
			{"tool": "shell", "prefix": "git status"},
			{"chatId": "a", "folder": "/photos", "readOnly": true},
			{"chatId": "b", "destination": "example.test"}
		],
		"definitions": {"mail__send": "sends"},
		"judged": {"hash": true}
	}`))
	want := grant.Grants{
		Format:      1,
		All:         []chat.Grant{everywhere, inChatA, inChatB},
		Definitions: map[string]string{"mail__send": "sends"},
		Judged:      map[string]bool{"hash": true},
	}
	testkit.Equal(t, s.read(t), want)
	testkit.OK(t, s.Update(func(*grant.Grants) {}))
	testkit.Equal(t, s.read(t), want)
}

func TestAFileThatCannotBeUsedAllowsNothingAndIsNeverOverwritten(t *testing.T) {
	for name, content := range map[string]string{
		"cut short":      `{"format": 1, "grants": [{"tool": "shell"}`,
		"a wrong type":   `{"format": 1, "grants": [{"tool": "shell", "folder": 7}]}`,
		"a newer format": `{"format": 2, "grants": [{"tool": "shell"}]}`,
		"no definitions": `{"format": 1, "grants": [{"tool": "shell"}], "definitions": null}`,
		"no judgements":  `{"format": 1, "grants": [{"tool": "shell"}], "judged": null}`,
	} {
		t.Run(name, func(t *testing.T) {
			s := storeAt(testkit.Write(t, t.TempDir(), "grants.json", content))
			stored, err := s.Read()
			testkit.Problem(t, err, "problem.grantsFile")
			testkit.Equal(t, len(stored.For("a")), 0)

			testkit.Problem(t, s.Update(func(stored *grant.Grants) { stored.Add(inChatA) }), "problem.grantsFile")
			testkit.Problem(t, s.Revoke(func(chat.Grant) bool { return true }), "problem.grantsFile")
			testkit.Equal(t, testkit.Read(t, s.path), content)
			testkit.Equal(t, s.changes.Load(), 0)
		})
	}
}

func TestAFileThatCannotBeReadIsAProblem(t *testing.T) {
	_, err := storeAt(t.TempDir()).Read()
	testkit.Problem(t, err, "problem.grantsFile")
}

func TestGrantsThatAreSavedAtOnceAreAllKept(t *testing.T) {
	const writers = 8
	s := newStore(t)
	failures := make([]error, writers)
	var group sync.WaitGroup
	for i := range writers {
		granted := chat.Grant{ChatID: strconv.Itoa(i), Tool: "shell"}
		group.Go(func() { failures[i] = storeAt(s.path).Update(func(stored *grant.Grants) { stored.Add(granted) }) })
	}
	group.Wait()
	testkit.Equal(t, failures, make([]error, writers))
	testkit.Equal(t, len(s.read(t).All), writers)
}
