package doctor

import (
	"context"
	"path/filepath"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/safety/trash"
)

const checkBin = "bin"

// A Bin checks the system's bin, which gets the deleted files that undo lets go of.
type Bin struct {
	// Data is Gander's own folder, from which those files are sent.
	Data string
}

// Step puts a file into the bin, and takes it out again.
func (b Bin) Step() Step {
	try := func(context.Context) []Finding { return []Finding{b.try()} }
	return Step{Doing: chat.NewPhrase("doctor.tryingBin"), Try: try}
}

func (b Bin) try() Finding {
	folder, remove, err := scratchFolder(b.Data)
	if err != nil {
		return failed(checkBin, err)
	}
	defer remove()
	path := filepath.Join(folder, "sample.txt")
	const sample = "Gander made this file to try the bin. It can be deleted.\n"
	if err := writeFiles(map[string]string{path: sample}); err != nil {
		return failed(checkBin, err)
	}
	stat, err := disk.Lstat(path)
	if err != nil {
		return failed(checkBin, noRoom(err))
	}
	name := "Gander check " + chat.NewID() + ".txt"
	origin := filepath.Join(folder, name)
	if err := trash.Put(path, origin); err != nil {
		return failed(checkBin, chat.NewProblem("doctor.binFailed").Because(err))
	}
	if err := trash.TakeBack(origin, stat.ID); err != nil {
		finding := works(checkBin, chat.NewPhrase("doctor.binKeeps", "name", name))
		finding.Detail = err.Error()
		return finding
	}
	return works(checkBin, chat.NewPhrase("doctor.bin"))
}
