package developer

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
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

type zipInput struct {
	Paths []string `json:"paths" jsonschema:"files, folders, or patterns"`
	To    string   `json:"to" jsonschema:"the new .zip file"`
}

func (zipInput) Spec() tool.Spec {
	return tool.Spec{Name: "zip_files", Reach: tool.ReachPaths, Offer: tool.OfferOnDemand}
}

func (in zipInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbZip, Object: fence.Short(folder, in.To)}
}

func (in zipInput) Plan(within *fence.Fence) tool.Plan {
	s := newSelection(within, false)
	for _, path := range s.takeAll(in.Paths) {
		s.add(chat.Move{From: path})
	}
	if !strings.EqualFold(filepath.Ext(in.To), ".zip") {
		s.fail(errors.New("the name of the new file has to end in .zip"))
	}
	s.Place = free(within.Resolve(in.To), within.Forecast.Exists, map[string]int{})
	s.Writes = []string{s.Place}
	s.Count = 1
	s.Simulate = func(future *forecast.Disk) { future.Write(s.Place, nil) }
	return s.done()
}

func (zipInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	plan, within := call.Plan, call.Fence
	root, name, err := within.Open(plan.Place, true)
	if err != nil {
		return tool.Output{}, err
	}
	defer root.Close()
	// Names start at the folder that all have in common, so that no two are alike.
	top := filepath.Dir(plan.Moves[0].From)
	for _, move := range plan.Moves {
		for !disk.Within(move.From, top) && top != filepath.Dir(top) {
			top = filepath.Dir(top)
		}
	}
	files := 0
	err = filetool.Create(root, name, 0o666, func(file io.Writer) (err error) {
		archive := zip.NewWriter(file)
		for _, move := range plan.Moves {
			err = errors.Join(err, eachAllowed(ctx, within, move.From, func(path string, entry fs.DirEntry) error {
				if path == disk.Unfinished(plan.Place) || entry.Type()&^(fs.ModeDir|fs.ModeIrregular) != 0 {
					return nil
				} else if !entry.IsDir() {
					files++
				}
				return addToZip(ctx, archive, within, path, fence.Short(top, path), entry)
			}))
		}
		return errors.Join(err, archive.Close())
	})
	made := fence.Short(within.Folder, plan.Place)
	return tool.Output{
		Text:   fmt.Sprintf("Packed %d files into %s.", files, made),
		Action: &chat.Action{Verb: chat.VerbZip, Object: made},
	}, err
}

func addToZip(
	ctx context.Context,
	archive *zip.Writer,
	within *fence.Fence,
	path, name string,
	entry fs.DirEntry,
) error {
	if entry.IsDir() {
		_, err := archive.Create(filepath.ToSlash(name) + "/")
		return err
	}
	source, info, err := filetool.Open(within, path)
	if err != nil {
		return err
	}
	defer source.Close()
	header := &zip.FileHeader{Name: filepath.ToSlash(name), Method: zip.Deflate, Modified: info.ModTime()}
	header.SetMode(info.Mode().Perm())
	packed, err := archive.CreateHeader(header)
	if err != nil {
		return err
	}
	if err := copyWhole(ctx, packed, source, info.Size()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

type unzipInput struct {
	Path string `json:"path"`
	To   string `json:"to,omitempty" jsonschema:"a new folder; beside the file unless given"`
}

func (unzipInput) Spec() tool.Spec {
	return tool.Spec{Name: "unzip_file", Reach: tool.ReachPaths, Offer: tool.OfferOnDemand}
}

func (in unzipInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbUnzip, Object: fence.Short(folder, in.Path)}
}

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

// plan always makes a new folder, so nothing can be overwritten.
func (in unzipInput) Plan(within *fence.Fence) tool.Plan {
	plan := filetool.Reading(within, in.Path)
	from := plan.Place
	wanted := within.Follow(in.To)
	stem := strings.TrimSuffix(filepath.Base(from), filepath.Ext(from))
	if in.To == "" {
		wanted = filepath.Join(filepath.Dir(from), stem)
	} else if within.Forecast.IsFolder(wanted) {
		wanted = filepath.Join(wanted, stem)
	}
	to := free(wanted, within.Forecast.Exists, map[string]int{})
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
	if err := errors.Join(
		root.MkdirAll(filepath.Dir(name), 0o777),
		root.Mkdir(unfinished, 0o777),
	); errors.Is(
		err,
		fs.ErrExist,
	) {
		return tool.Output{}, fmt.Errorf(
			"an earlier try was cut short and left the folder %s; trash that first",
			disk.Unfinished(move.To),
		)
	} else if err != nil {
		return tool.Output{}, err
	}
	room, _ := disk.Free(filepath.Dir(move.To)) // if that cannot be told, there is no room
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
