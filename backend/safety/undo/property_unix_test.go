//go:build unix

package undo

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gander/backend/testkit"
)

// A mutator does random things to a folder. Few names make them collide often, and what fails is passed over.
type mutator struct {
	*fixture
	random *rand.Rand
}

func (m mutator) newPath() string {
	names := []string{"a", "A", "b c", "-d", "é\n", "\xff.txt"}
	path := m.root
	for range 1 + m.random.IntN(3) {
		path = filepath.Join(path, names[m.random.IntN(len(names))])
	}
	return path
}

func (m mutator) oldPath() string {
	names := slices.Sorted(maps.Keys(testkit.Tree(m.t, m.root)))
	if len(names) == 0 {
		return m.newPath()
	}
	return m.at(names[m.random.IntN(len(names))])
}

func (m mutator) act(times int) {
	root, err := os.OpenRoot(m.root)
	testkit.OK(m.t, err)
	defer root.Close()
	for range times {
		old := m.oldPath()[len(m.root)+1:]
		other := m.oldPath()[len(m.root)+1:]
		fresh := m.newPath()[len(m.root)+1:]
		content := []byte(fmt.Sprint(m.random.IntN(100)))
		switch m.random.IntN(12) {
		case 0, 1, 2:
			_ = root.MkdirAll(filepath.Dir(fresh), 0o755)
			_ = root.WriteFile(fresh, content, 0o644)
		case 3:
			_ = root.WriteFile(old, content, 0o644)
		case 4:
			_ = root.MkdirAll(filepath.Dir(fresh), 0o755)
			_ = root.Rename(old, fresh)
		case 5:
			_ = root.Rename(old, "spare")
			_ = root.Rename(other, old)
			_ = root.Rename("spare", other)
		case 6:
			_ = root.RemoveAll(old)
		case 7:
			_ = root.RemoveAll(old)
			_ = root.WriteFile(old, content, 0o600)
		case 8:
			_ = root.Rename(old, "wrapped")
			_ = root.Mkdir(old, 0o750)
			_ = root.Rename("wrapped", filepath.Join(old, "a"))
		case 9:
			_ = root.Symlink(old, fresh)
		case 10:
			_ = root.Link(old, fresh)
		default:
			_ = root.Chmod(old, 0o700|os.FileMode(m.random.IntN(0o100)))
		}
	}
}

// dies runs an undo or a redo as far as one of its steps, and leaves the rest to a new process.
func (m mutator) dies(restore func()) {
	steps := m.random.IntN(40)
	m.pause = func() {
		steps--
		if steps < 0 {
			panic("killed")
		}
	}
	func() {
		defer func() { _ = recover() }()
		restore()
	}()
	m.restart()
}

// seedsAnd returns the usual seeds, and one for a case that those are too few to meet.
func seedsAnd(rare uint64) []uint64 {
	seeds := []uint64{rare}
	for seed := range uint64(*testkit.Seeds) {
		seeds = append(seeds, seed)
	}
	return seeds
}

func TestAnyOperationsAreUndoneAndRedoneExactly(t *testing.T) {
	const writesThroughANewLink = 371
	for _, seed := range seedsAnd(writesThroughANewLink) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			m := mutator{newFixture(t), rand.New(rand.NewPCG(seed, 4))}
			m.act(25)
			trees := []map[string]string{testkit.Tree(t, m.root)}
			for m.set.Seq = 1; m.set.Seq <= 2; m.set.Seq++ {
				for range 1 + m.random.IntN(3) {
					m.command(func() { m.act(1 + m.random.IntN(8)) })
				}
				trees = append(trees, testkit.Tree(t, m.root))
			}

			for m.set.Seq = 2; m.set.Seq >= 1; m.set.Seq-- {
				if changes, _ := m.Changes(m.set); len(changes) > 0 {
					_, err := m.Undo(t.Context(), m.set, []string{changes[m.random.IntN(len(changes))].ID})
					testkit.OK(t, err)
				}
				m.dies(func() { m.undo() })
				testkit.Equal(t, m.undo(), nil)
				testkit.Equal(t, testkit.Tree(t, m.root), trees[m.set.Seq-1])
			}
			for m.set.Seq = 1; m.set.Seq <= 2; m.set.Seq++ {
				redo := func() {
					_, err := m.Redo(t.Context(), m.set, nil)
					testkit.OK(t, err)
				}
				m.dies(redo)
				redo()
				testkit.Equal(t, testkit.Tree(t, m.root), trees[m.set.Seq])
			}
		})
	}
}

func TestSetsAreUndoneAndRedoneInAnyOrder(t *testing.T) {
	const sets = 3
	const changesTheModeOfANewFolder = 317
	for _, seed := range seedsAnd(changesTheModeOfANewFolder) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			m := mutator{newFixture(t), rand.New(rand.NewPCG(seed, 5))}
			m.act(25)
			first := testkit.Tree(t, m.root)
			for seq := range sets {
				m.set.Chat = fmt.Sprint(m.random.IntN(2))
				m.task(seq, func() { m.act(1 + m.random.IntN(4)) })
			}
			last := testkit.Tree(t, m.root)

			inAnyOrder := func(restore func()) {
				for _, n := range m.random.Perm(2 * sets) {
					m.set = Set{Chat: fmt.Sprint(n / sets), Seq: n % sets}
					restore()
				}
			}
			inAnyOrder(func() { m.undo() })
			testkit.Equal(t, testkit.Tree(t, m.root), first)
			inAnyOrder(func() { testkit.Equal(t, m.redo(), nil) })
			testkit.Equal(t, testkit.Tree(t, m.root), last)
		})
	}
}
