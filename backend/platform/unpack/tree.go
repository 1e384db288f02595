package unpack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const maxLinkBytes = 4096

// A tree is a folder that is being filled.
type tree struct {
	ctx          context.Context
	root         *os.Root
	limits, used Limits
	links        []link
}

type link struct{ name, target string }

func fill(ctx context.Context, folder string, limits Limits, addAll func(*tree) error) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	t := &tree{ctx: ctx, root: root, limits: limits}
	if err := addAll(t); err != nil {
		return err
	}
	// Links come last, so that each lies in real folders, where its ".." means what it seems to.
	for _, l := range t.links {
		if err := root.Symlink(l.target, l.name); err != nil {
			return err
		}
	}
	return nil
}

// add makes one entry. The content of a link is its target.
func (t *tree) add(name string, mode fs.FileMode, content io.Reader) error {
	if err := t.ctx.Err(); err != nil {
		return err
	}
	t.used.Files++
	if err := t.limits.allow(t.used); err != nil {
		return err
	}
	if !filepath.IsLocal(name) {
		return fmt.Errorf("the name %q leads out of the folder", name)
	}
	name = filepath.Clean(name)
	if err := t.root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	switch mode.Type() {
	case 0:
		return t.addFile(name, mode, content)
	case fs.ModeDir:
		return t.root.MkdirAll(name, 0o700)
	case fs.ModeSymlink:
		return t.addLink(name, content)
	}
	return fmt.Errorf("%q is not a file, a folder or a symbolic link", name)
}

func (t *tree) addFile(name string, mode fs.FileMode, content io.Reader) error {
	permissions := fs.FileMode(0o600)
	if mode&0o111 != 0 {
		permissions = 0o700
	}
	file, err := t.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, permissions)
	if err != nil {
		return err
	}
	_, err = io.Copy(limitedWriter{tree: t, to: file}, content)
	return errors.Join(err, file.Close())
}

// addLink checks the target itself, since os.Root makes any link, and other programs will follow it.
func (t *tree) addLink(name string, content io.Reader) error {
	written, err := io.ReadAll(io.LimitReader(content, maxLinkBytes))
	if err != nil {
		return err
	}
	// Cleaning leaves ".." only at the front, so that none can follow another link.
	target := filepath.Clean(string(written))
	if os.IsPathSeparator(target[0]) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), target)) {
		return fmt.Errorf("the link %q leads out of the folder", name)
	}
	t.links = append(t.links, link{name: name, target: target})
	return nil
}

// limitedWriter counts what is really written, since an archive can declare any size.
type limitedWriter struct {
	*tree
	to io.Writer
}

func (w limitedWriter) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	w.used.Bytes += int64(len(data))
	if err := w.limits.allow(w.used); err != nil {
		return 0, err
	}
	return w.to.Write(data)
}
