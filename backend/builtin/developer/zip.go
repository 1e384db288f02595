package developer

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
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
	s.Place = freeName(within.Resolve(in.To), within.Forecast.Exists, map[string]int{})
	s.Writes = []string{s.Place}
	s.Count = 1
	s.Simulate = func(future *forecast.Disk) { future.Write(s.Place, nil) }
	return s.finish()
}

func (zipInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	plan, within := call.Plan, call.Fence
	root, name, err := within.Open(plan.Place, true)
	if err != nil {
		return tool.Output{}, err
	}
	defer root.Close()
	// Names start at the folder that all files have in common, so that no two are alike.
	top := commonFolder(plan.Moves)
	files := 0
	err = filetool.Create(root, name, 0o666, func(file io.Writer) (err error) {
		archive := zip.NewWriter(file)
		for _, move := range plan.Moves {
			err = errors.Join(err, eachAllowed(ctx, within, move.From, func(path string, entry fs.DirEntry) error {
				isLinkOrDevice := entry.Type()&^(fs.ModeDir|fs.ModeIrregular) != 0
				if isLinkOrDevice || path == disk.Unfinished(plan.Place) {
					return nil
				}
				if !entry.IsDir() {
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

// commonFolder returns the innermost folder that holds the source of every move.
func commonFolder(moves []chat.Move) string {
	top := filepath.Dir(moves[0].From)
	for _, move := range moves {
		for !disk.Within(move.From, top) && top != filepath.Dir(top) {
			top = filepath.Dir(top)
		}
	}
	return top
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
