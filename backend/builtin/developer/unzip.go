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
	"gander/backend/platform/text"
	"gander/backend/platform/unpack"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
)

const (
	maxUnzippedBytes = 16 << 30
	maxUnzippedFiles = 100_000
)

type unzipInput struct {
	Path  string   `json:"path"`
	To    string   `json:"to,omitempty" jsonschema:"a new folder; beside the file unless given"`
	Names []string `json:"names,omitempty" jsonschema:"only these files or attachments"`
}

func (unzipInput) Spec() tool.Spec {
	endings := append([]string{".zip"}, mailEndings...)
	return tool.Spec{Name: "unzip_file", Reach: tool.ReachPaths, Offer: tool.OfferOnDemand, ForFiles: endings}
}

func (in unzipInput) Action(folder string) chat.Action {
	verb := chat.VerbUnzip
	if isMailFile(in.Path) {
		verb = chat.VerbSaveAttachments
	}
	return chat.Action{Verb: verb, Object: fence.Short(folder, in.Path)}
}

// withArchive opens the wanted files of an archive or a mail for as long as use runs.
// The notes that use is given are sentences for the result.
func (in unzipInput) withArchive(
	ctx context.Context,
	within *fence.Fence,
	path string,
	use func(archive *zip.Reader, notes []string) error,
) error {
	if isMailFile(in.Path) {
		archive, notes, err := attachmentsAsZip(ctx, within, path, in.Names)
		if err != nil {
			return err
		}
		return use(archive, notes)
	}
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
	archive.File, err = chooseNamed(archive.File, in.Names, func(packed *zip.File) string { return packed.Name })
	if err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	return use(archive, nil)
}

// chooseNamed returns the files that have one of the wanted names, or all if none is given.
// Its error is a clause to follow the name of what holds them.
func chooseNamed[File any](files []File, wanted []string, nameOf func(File) string) ([]File, error) {
	const mostNamed = 20
	if len(wanted) == 0 {
		return files, nil
	}
	var chosen []File
	var names []string
	for _, file := range files {
		names = append(names, nameOf(file))
		if slices.Contains(wanted, nameOf(file)) {
			chosen = append(chosen, file)
		}
	}
	for _, name := range wanted {
		if slices.Contains(names, name) {
			continue
		}
		if len(names) > mostNamed {
			return nil, fmt.Errorf(
				"holds no %q; the nearest of its %d files are %q",
				name,
				len(names),
				text.Nearest(name, names),
			)
		}
		return nil, fmt.Errorf("holds no %q, but %q", name, names)
	}
	return chosen, nil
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
	widened := within.With([]string{filepath.Dir(from)}, nil)
	plan.Err = in.withArchive(context.Background(), widened, from, func(archive *zip.Reader, _ []string) error {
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

func (in unzipInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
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
	limits := unpack.Limits{Bytes: maxUnzippedBytes, Files: maxUnzippedFiles}
	// Some network drives do not tell their free space. Then only the fixed limit holds.
	if room, err := disk.Free(filepath.Dir(move.To)); err == nil {
		limits.Bytes = min(limits.Bytes, room/10*9)
	}
	made := fence.Short(within.Folder, move.To)
	result := fmt.Sprintf("Unpacked %d files into %s.", move.Files, made)
	err = in.withArchive(ctx, within, move.From, func(archive *zip.Reader, notes []string) error {
		if err := unpack.Zip(ctx, archive, disk.Unfinished(move.To), limits); err != nil {
			return err
		}
		if isMailFile(in.Path) {
			names := markAttachments(disk.Unfinished(move.To), archive)
			saved := fmt.Sprintf("Saved %d attachments into %s: %q.", len(names), made, names)
			result = strings.Join(append([]string{saved}, notes...), " ")
		}
		return nil
	})
	if err == nil {
		err = disk.Finish(root, name)
	}
	if err != nil {
		return tool.Output{}, errors.Join(err, root.RemoveAll(unfinished))
	}
	return tool.Output{Text: result}, nil
}
