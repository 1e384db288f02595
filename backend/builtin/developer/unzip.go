package developer

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/unpack"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
)

const (
	maxUnzippedBytes = 16 << 30
	maxUnzippedFiles = 100_000
)

type unzipInput struct {
	Path string `json:"path"`
	To   string `json:"to,omitempty" jsonschema:"a new folder; beside the file unless given"`
}

func (unzipInput) Spec() tool.Spec {
	return tool.Spec{Name: "unzip_file", Reach: tool.ReachPaths, Offer: tool.OfferOnDemand, ForFiles: []string{".zip"}}
}

func (in unzipInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbUnzip, Object: fence.Short(folder, in.Path)}
}

// withZip opens an archive for as long as use runs. It refuses one that has a password.
func withZip(within *fence.Fence, path string, use func(*zip.Reader) error) error {
	file, info, err := filetool.Open(within, path)
	if err != nil {
		return err
	}
	defer file.Close()
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		return fmt.Errorf("%s is not a zip file, or is damaged: %w", path, err)
	}
	if slices.ContainsFunc(archive.File, func(packed *zip.File) bool { return packed.Flags&1 != 0 }) {
		return fmt.Errorf("%s is locked with a password", path)
	}
	return use(archive)
}

// Plan always makes a new folder, so nothing can be overwritten.
func (in unzipInput) Plan(within *fence.Fence) tool.Plan {
	plan := filetool.PlanRead(within, in.Path)
	from := plan.Place
	wanted := within.Follow(in.To)
	stem := strings.TrimSuffix(filepath.Base(from), filepath.Ext(from))
	if in.To == "" {
		wanted = filepath.Join(filepath.Dir(from), stem)
	} else if within.Forecast.IsFolder(wanted) {
		wanted = filepath.Join(wanted, stem)
	}
	to := freeName(wanted, within.Forecast.Exists, map[string]int{})
	plan.Place = ""
	plan.Writes = []string{to}
	plan.Err = withZip(within.With([]string{filepath.Dir(from)}, nil), from, func(archive *zip.Reader) error {
		for _, packed := range archive.File {
			if !packed.FileInfo().IsDir() {
				plan.Count++
				notePacked(&plan, filepath.Join(to, packed.Name), packed.Mode())
			}
		}
		return nil
	})
	plan.Moves = []chat.Move{{From: from, To: to, Files: plan.Count, Renamed: to != wanted}}
	plan.Simulate = func(future *forecast.Disk) { future.MakeFolder(to) }
	return plan
}

// notePacked names a file that will be unpacked, since it may be one that runs later.
func notePacked(plan *tool.Plan, path string, mode fs.FileMode) {
	plan.Changes = append(plan.Changes, path)
	if mode.Type() == fs.ModeSymlink {
		plan.Transfers = append(plan.Transfers, chat.Move{To: path})
	}
}

func (unzipInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	move := call.Plan.Moves[0]
	within := call.Fence
	root, name, err := within.Open(move.To, true)
	if err != nil {
		return tool.Output{}, err
	}
	defer root.Close()
	// What a crash left is not cleared away, since the user may have put files into it.
	unfinished := disk.Unfinished(name)
	err = errors.Join(root.MkdirAll(filepath.Dir(name), 0o777), root.Mkdir(unfinished, 0o777))
	if errors.Is(err, fs.ErrExist) {
		const leftOver = "an earlier try was cut short and left the folder %s; trash that first"
		return tool.Output{}, fmt.Errorf(leftOver, disk.Unfinished(move.To))
	}
	if err != nil {
		return tool.Output{}, err
	}
	// A disk whose free space is not known counts as full, so that an archive cannot fill it.
	room, _ := disk.Free(filepath.Dir(move.To))
	limits := unpack.Limits{Bytes: min(maxUnzippedBytes, room/10*9), Files: maxUnzippedFiles}
	err = withZip(within, move.From, func(archive *zip.Reader) error {
		return unpack.Zip(ctx, archive, disk.Unfinished(move.To), limits)
	})
	if err == nil {
		err = disk.Finish(root, name)
	}
	if err != nil {
		return tool.Output{}, errors.Join(err, root.RemoveAll(unfinished))
	}
	made := fence.Short(within.Folder, move.To)
	return tool.Output{Text: fmt.Sprintf("Unpacked %d files into %s.", move.Files, made)}, nil
}
