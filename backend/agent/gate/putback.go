package gate

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/safety/sandbox"
	"gander/backend/safety/undo"
)

// rescuedName is the folder for files whose own place is not known.
const rescuedName = "Rescued files"

func isUnchanged(now, was disk.Stat) bool { return now.Size == was.Size && now.MTime == was.MTime }

// firstFree returns the first of some numbered paths that is not taken.
func firstFree(candidate func(n int) string) string {
	for n := 1; ; n++ {
		if _, err := os.Lstat(candidate(n)); err != nil {
			return candidate(n)
		}
	}
}

// putBack gives a file the content that it had before the call.
func (s *supervisor) putBack(path string) error {
	if s.call.watch == nil {
		return errors.New("it had not been kept")
	}
	return s.call.watch.PutBack(path)
}

// swapBack gives a file the content that it had before the call, and keeps what it holds now under another name.
func (s *supervisor) swapBack(path, savedAs string) error {
	if !s.call.watch.Keeps(path) {
		return errors.New("it had not been kept")
	}
	if err := disk.CopyOut(path, savedAs); err != nil {
		return err
	}
	return s.putBack(path)
}

// isTarget reports whether the command, or a script that it runs, names a file. A change to any other is
// taken for the user's work, or for that of a program which does without the connection.
func (c *pendingCall) isTarget(path string) bool {
	return slices.Contains(c.plan.Overwrites, path) || c.watch.Mentions(path)
}

// noteFinished notes the files that a command has written and closed by the time that it is first refused a connection.
// The refusal cannot have spoilt those.
func (s *supervisor) noteFinished() {
	s.finished = map[string]disk.Stat{}
	if s.call.watch == nil {
		return
	}
	for path, was := range s.call.watch.Files() {
		if !s.call.isTarget(path) {
			continue
		}
		if now, err := disk.Lstat(path); err == nil && !isUnchanged(now, was) && !disk.MayBeWriting(path) {
			s.finished[path] = now
		}
	}
}

// isIncomplete reports whether the command has overwritten a file with something that lacks what it was to fetch.
func (s *supervisor) isIncomplete(path string, now disk.Stat) bool {
	watch := s.call.watch
	if then, isDone := s.finished[path]; s.finished == nil || isDone && isUnchanged(now, then) {
		return false
	}
	return s.call.isTarget(path) && !watch.SavedMeanwhile(path) && !watch.StillBegins(path)
}

// putBackOverwritten restores the files that a command has emptied or half written after it was refused a connection. A
// shell empties the file in "curl … > report.txt" before anything connects.
func (s *supervisor) putBackOverwritten() {
	watch := s.call.watch
	if watch == nil {
		return
	}
	var restored, unfinished []string
	failures := map[string]error{}
	for path, was := range watch.Files() {
		now, err := disk.Lstat(path)
		if err != nil || !disk.IsFile(now.Mode) || was.Size == 0 || isUnchanged(now, was) || undo.IsMachineMade(path) {
			continue
		}
		savedAs := ""
		switch {
		case now.Size == 0 && (s.call.isTarget(path) || !watch.SavedMeanwhile(path)):
			err = s.putBack(path)
		case s.isIncomplete(path, now):
			savedAs = firstFree(func(n int) string { return disk.Beside(path, "unfinished", n) })
			err = s.swapBack(path, savedAs)
		default:
			continue
		}
		if err != nil {
			failures[path] = err
			continue
		}
		restored = append(restored, path)
		if savedAs != "" {
			unfinished = append(unfinished, savedAs)
		}
	}
	if restored != nil {
		s.tellModel(
			"Since a connection was refused, Gander has put back the content that the command had overwritten in %s.",
			s.list(restored),
		)
		s.inform(chat.NewPhrase("problem.putBack", "list", s.list(restored)))
	}
	if unfinished != nil {
		s.tellModel("What the command wrote is kept as %s.", s.list(unfinished))
	}
	s.reportFailures(failures)
}

// A sizeAndTime is what a file keeps when it is moved to another disk under another name.
type sizeAndTime struct{ size, modified int64 }

// putBackMoved brings back the files that have left the chat's folders for the temp folder, which is about to go.
func (s *supervisor) putBackMoved(leftovers []sandbox.Leftover) {
	c := s.call
	byDate := map[sizeAndTime][]int{}
	byName := map[string][]int{}
	for i, leftover := range leftovers {
		date := sizeAndTime{leftover.Size, leftover.Modified.UnixNano()}
		byDate[date] = append(byDate[date], i)
		byName[filepath.Base(leftover.Name)] = append(byName[filepath.Base(leftover.Name)], i)
	}
	type missingFile struct {
		path string
		id   disk.ID
		// alike are the leftovers that it may have become, the likeliest first.
		alike []int
	}
	var missingFiles []missingFile
	missing := map[disk.ID]uint32{}
	for path, was := range c.watch.Files() {
		dated := byDate[sizeAndTime{was.Size, was.MTime}]
		named := byName[filepath.Base(path)]
		if dated == nil && named == nil || c.isShownDeleted(path) {
			continue
		}
		if _, err := os.Lstat(path); err != nil {
			missingFiles = append(missingFiles, missingFile{path: path, id: was.ID, alike: slices.Concat(named, dated)})
			missing[was.ID] = 1
		}
	}
	// A file that was only renamed is still in the folders, and so leaves missing.
	findLinks(missing, c.fence.Writable())

	failures := map[string]error{}
	for _, file := range missingFiles {
		if missing[file.id] == 0 {
			continue
		}
		free := slices.IndexFunc(file.alike, func(i int) bool { return leftovers[i].SavedAs == "" })
		leftover := &leftovers[file.alike[max(free, 0)]]
		var err error
		if c.watch.Keeps(file.path) {
			err = s.putBack(file.path)
		} else {
			err = disk.CopyOut(leftover.Path, file.path)
		}
		if err != nil {
			failures[file.path] = err
		} else {
			leftover.SavedAs = file.path
		}
	}
	s.reportFailures(failures)
}

// isShownDeleted reports whether the command is seen to delete a file, and not to move it.
func (c *pendingCall) isShownDeleted(path string) bool {
	return slices.ContainsFunc(c.plan.Destroys, func(deleted string) bool { return disk.Within(path, deleted) }) &&
		!slices.ContainsFunc(c.plan.Transfers, func(move chat.Move) bool {
			return move.From != "" && disk.Within(path, move.From) && c.fence.Root(move.To, true) == ""
		})
}

// rescueInto returns the rescue for a command whose folders have not been listed. It saves every file in the temp
// folder that is older than the command, since such a file must have been moved or copied there.
func rescueInto(folder string) sandbox.Rescue {
	began := time.Now()
	return func(leftovers []sandbox.Leftover) {
		for i, leftover := range leftovers {
			if !leftover.Modified.Before(began) {
				continue
			}
			path := filepath.Join(folder, rescuedName, leftover.Name)
			path = firstFree(func(n int) string {
				if n == 1 {
					return path
				}
				return disk.Beside(path, "", n)
			})
			// A file that cannot be saved is reported as gone.
			if disk.CopyOut(leftover.Path, path) == nil {
				leftovers[i].SavedAs = path
			}
		}
	}
}
