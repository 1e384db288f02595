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

// A vandal does random things to a folder. Few names make them collide often, and what fails is passed over.
type vandal struct {
	*desk
	random *rand.Rand
}

func (v vandal) newPath() string {
	names := []string{"a", "A", "b c", "-d", "é\n", "\xff.txt"}
	path := v.root
	for range 1 + v.random.IntN(3) {
		path = filepath.Join(path, names[v.random.IntN(len(names))])
	}
	return path
}

func (v vandal) oldPath() string {
	names := slices.Sorted(maps.Keys(testkit.Tree(v.t, v.root)))
	if len(names) == 0 {
		return v.newPath()
	}
	return v.at(names[v.random.IntN(len(names))])
}

func (v vandal) act(times int) {
	root, err := os.OpenRoot(v.root)
	testkit.OK(v.t, err)
	defer root.Close()
	for range times {
		old := v.oldPath()[len(v.root)+1:]
		other := v.oldPath()[len(v.root)+1:]
		fresh := v.newPath()[len(v.root)+1:]
		content := []byte(fmt.Sprint(v.random.IntN(100)))
		switch v.random.IntN(12) {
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
			_ = root.Chmod(old, 0o700|os.FileMode(v.random.IntN(0o100)))
		}
	}
}

// dies runs an undo or a redo as far as one of its steps, and leaves the rest to a new process.
func (v vandal) dies(restore func()) {
	steps := v.random.IntN(40)
	v.pause = func() {
		steps--
		if steps < 0 {
			panic("killed")
		}
	}
	func() {
		defer func() { _ = recover() }()
		restore()
	}()
	v.restart()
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
			v := vandal{newDesk(t), rand.New(rand.NewPCG(seed, 4))}
			v.act(25)
			trees := []map[string]string{testkit.Tree(t, v.root)}
			for v.set.Seq = 1; v.set.Seq <= 2; v.set.Seq++ {
				for range 1 + v.random.IntN(3) {
					v.command(func() { v.act(1 + v.random.IntN(8)) })
				}
				trees = append(trees, testkit.Tree(t, v.root))
			}

			for v.set.Seq = 2; v.set.Seq >= 1; v.set.Seq-- {
				if changes, _ := v.Changes(v.set); len(changes) > 0 {
					_, err := v.Undo(t.Context(), v.set, []string{changes[v.random.IntN(len(changes))].ID})
					testkit.OK(t, err)
				}
				v.dies(func() { v.undo() })
				testkit.Equal(t, v.undo(), nil)
				testkit.Equal(t, testkit.Tree(t, v.root), trees[v.set.Seq-1])
			}
			for v.set.Seq = 1; v.set.Seq <= 2; v.set.Seq++ {
				redo := func() {
					_, err := v.Redo(t.Context(), v.set, nil)
					testkit.OK(t, err)
				}
				v.dies(redo)
				redo()
				testkit.Equal(t, testkit.Tree(t, v.root), trees[v.set.Seq])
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
			v := vandal{newDesk(t), rand.New(rand.NewPCG(seed, 5))}
			v.act(25)
			first := testkit.Tree(t, v.root)
			for seq := range sets {
				v.set.Chat = fmt.Sprint(v.random.IntN(2))
				v.task(seq, func() { v.act(1 + v.random.IntN(4)) })
			}
			last := testkit.Tree(t, v.root)

			inAnyOrder := func(restore func()) {
				for _, n := range v.random.Perm(2 * sets) {
					v.set = Set{Chat: fmt.Sprint(n / sets), Seq: n % sets}
					restore()
				}
			}
			inAnyOrder(func() { v.undo() })
			testkit.Equal(t, testkit.Tree(t, v.root), first)
			inAnyOrder(func() { testkit.Equal(t, v.redo(), nil) })
			testkit.Equal(t, testkit.Tree(t, v.root), last)
		})
	}
}
