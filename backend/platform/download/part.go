package download

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gander/backend/platform/disk"
)

// A part is what has arrived of a file.
type part struct {
	file *os.File
	size int64
}

func openPart(path string) (*part, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// The file is not opened with O_APPEND, with which Windows refuses to truncate.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &part{file: file, size: size}, nil
}

func (p *part) append(data []byte) error {
	n, err := p.file.WriteAt(data, p.size)
	p.size += int64(n)
	return err
}

func (p *part) truncate(size int64) error {
	p.size = size
	return p.file.Truncate(size)
}

// verify reads from the disk, and in pieces, so that cancelling does not wait for gigabytes.
func (p *part) verify(ctx context.Context, want string) error {
	const piece = 16 << 20
	hash := sha256.New()
	for at := int64(0); at < p.size; at += piece {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := io.Copy(hash, io.NewSectionReader(p.file, at, piece)); err != nil {
			return err
		}
	}
	if got := hex.EncodeToString(hash.Sum(nil)); !strings.EqualFold(got, want) {
		return fmt.Errorf("%w: %s, and not %s", errMismatch, got, want)
	}
	return nil
}

func (p *part) moveTo(path string) error {
	if err := errors.Join(p.file.Sync(), p.file.Close()); err != nil {
		return err
	}
	return disk.Rename(p.file.Name(), path)
}

// close keeps the part only if there is something to go on from.
func (p *part) close() {
	if p.file.Close() == nil && p.size == 0 {
		// An empty part that stays does no harm.
		_ = os.Remove(p.file.Name())
	}
}
