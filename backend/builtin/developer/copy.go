package developer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
)

type copyInput struct {
	Copies []transfer `json:"copies"`
}

func (copyInput) Spec() tool.Spec {
	return tool.Spec{Name: "copy_files", Reach: tool.ReachPaths, Offer: tool.OfferOnDemand}
}

func (copyInput) Action(string) chat.Action { return chat.Action{Verb: chat.VerbDuplicate} }

func (in copyInput) Plan(within *fence.Fence) tool.Plan {
	s := newSelection(within, false)
	s.addTransfers(s.expand(in.Copies))
	s.Simulate = func(future *forecast.Disk) {
		for _, move := range s.Moves {
			future.Copy(move.From, move.To)
		}
	}
	return s.finish()
}

func (in copyInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	b := newBatch(call, sourcesOf(in.Copies))
	for _, move := range call.Plan.Moves {
		if ctx.Err() == nil {
			err := whenReleased(ctx, call, move.From, func() error { return b.copyTree(ctx, move.From, move.To) })
			b.record(move, err)
		}
	}
	return b.output(chat.VerbDuplicate, "Copied"), ctx.Err()
}

// copyTree copies a file, or a folder with all in it, to a name that is free. It leaves nothing there if it fails.
func (b *batch) copyTree(ctx context.Context, from, to string) error {
	within := b.call.Fence
	root, top, err := openFree(within, to)
	if err != nil {
		return err
	}
	defer root.Close()
	// The paths in made are relative to the top.
	var made []string
	err = eachAllowed(ctx, within, from, func(path string, entry fs.DirEntry) error {
		below := path[len(from):]
		err := copyEntry(ctx, within, path, entry, root, top+below)
		if err == nil {
			made = append(made, below)
		}
		return err
	})
	// A folder comes after its files, which would change its date, and which a read-only one would keep out.
	for _, below := range slices.Backward(made) {
		if err != nil {
			// The error of the copy is the one to report.
			_ = root.Remove(top + below)
		} else if lost := copyProperties(from+below, to+below); lost != nil {
			b.stripped = append(b.stripped, fmt.Errorf("%s: %w", b.short(to+below), lost))
		}
	}
	return err
}

// copyEntry copies one file, link or empty folder. Only the user can open the copy until it has its properties.
func copyEntry(
	ctx context.Context,
	within *fence.Fence,
	from string,
	entry fs.DirEntry,
	root *os.Root,
	name string,
) error {
	if entry.IsDir() {
		return root.Mkdir(name, 0o700)
	}
	if target, err := os.Readlink(from); err == nil {
		return root.Symlink(target, name)
	}
	source, info, err := filetool.Open(within, from)
	if err != nil {
		return err
	}
	defer source.Close()
	fill := func(made io.Writer) error { return copyWhole(ctx, made, source, info.Size()) }
	return filetool.Create(root, name, 0o600, fill)
}

// copyProperties gives a copy the tags, group, access list, mode and date of its original,
// as far as its disk holds them.
func copyProperties(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil || info.Mode()&fs.ModeSymlink != 0 {
		return err
	}
	attributes, readErr := disk.ReadAttributes(from)
	mode := info.Mode().Perm()
	if info.IsDir() {
		mode |= info.Mode() & (fs.ModeSetgid | fs.ModeSticky)
	}
	return errors.Join(readErr, attributes.Apply(to), os.Chtimes(to, time.Time{}, info.ModTime()), os.Chmod(to, mode))
}

// copyWhole fails if fewer bytes come than the file claims, as from a placeholder that cannot be downloaded.
func copyWhole(ctx context.Context, to io.Writer, from *os.File, size int64) error {
	// The copy is made in chunks, so that it can be stopped.
	const chunkBytes = 16 << 20
	for left := size; left > 0; left -= chunkBytes {
		_, err := io.CopyN(to, from, min(left, chunkBytes))
		if errors.Is(err, io.EOF) {
			return errors.New("it could not be read whole; it may be only in the cloud")
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// eachAllowed visits a file, or a folder and all in it that is not barred.
func eachAllowed(ctx context.Context, within *fence.Fence, top string, visit func(string, fs.DirEntry) error) error {
	if err := within.Refusal(top, false); err != nil {
		return err
	}
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || ctx.Err() != nil:
			return errors.Join(err, ctx.Err())
		case within.Access(path, false) == fence.Inside:
			return visit(path, entry)
		case entry.IsDir():
			return fs.SkipDir
		default:
			return nil
		}
	})
}
