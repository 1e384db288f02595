// Package unpack writes the files of an archive into a folder, and nowhere else.
package unpack

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"
)

// Limits bound what an archive may grow into. Folders and links count as files.
type Limits struct {
	Bytes int64
	Files int
}

func (l Limits) allow(used Limits) error {
	switch {
	case used.Files > l.Files:
		return fmt.Errorf("the archive holds more than the limit of %d files", l.Files)
	case used.Bytes <= l.Bytes:
		return nil
	case l.Bytes >= 1<<30:
		return fmt.Errorf("the archive unpacks to more than the limit of %d GB", l.Bytes>>30)
	default:
		return fmt.Errorf("the archive unpacks to more than the limit of %d bytes", l.Bytes)
	}
}

// Check refuses an archive that says itself that it is too large.
func (l Limits) Check(archive *zip.Reader) error {
	declared := Limits{Files: len(archive.File)}
	for _, file := range archive.File {
		declared.Bytes += int64(min(file.UncompressedSize64, uint64(l.Bytes)+1))
	}
	return l.allow(declared)
}

// Zip unpacks into a folder that is new or empty. After an error, the caller removes it.
func Zip(ctx context.Context, archive *zip.Reader, folder string, limits Limits) error {
	if err := limits.Check(archive); err != nil {
		return err
	}
	return fill(ctx, folder, limits, func(into *tree) error {
		for _, file := range archive.File {
			if err := addZipped(into, file); err != nil {
				return err
			}
		}
		return nil
	})
}

func addZipped(into *tree, file *zip.File) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	// Some Windows programs write their own separator, against the format.
	name := strings.ReplaceAll(file.Name, `\`, "/")
	mode := file.Mode()
	if strings.HasSuffix(name, "/") {
		mode = fs.ModeDir
	}
	if err := into.add(name, mode, content); err != nil || !mode.IsRegular() {
		return err
	}
	return into.root.Chtimes(name, time.Time{}, file.Modified)
}

// TarGz unpacks into a folder that is new or empty. After an error, the caller removes it.
func TarGz(ctx context.Context, r io.Reader, folder string, limits Limits) error {
	plain, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	archive := tar.NewReader(plain)
	return fill(ctx, folder, limits, func(into *tree) error {
		for {
			header, err := archive.Next()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			switch header.Typeflag {
			case tar.TypeXGlobalHeader:
				// This is a note on the archive, such as the commit that git made it from.
			case tar.TypeSymlink:
				err = into.add(header.Name, fs.ModeSymlink, strings.NewReader(header.Linkname))
			case tar.TypeLink:
				// A hard link is refused. Its own mode would pass it off as an empty file.
				err = into.add(header.Name, fs.ModeIrregular, archive)
			default:
				err = into.add(header.Name, header.FileInfo().Mode(), archive)
			}
			if err != nil {
				return err
			}
		}
	})
}
