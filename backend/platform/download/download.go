// Package download fetches large files over connections that break, and checks them.
package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"time"

	"gander/backend/chat"
)

// A File is where a download comes from, what it must be, and where it goes.
type File struct {
	URL, SHA256, Path string
	MaxBytes          int64
}

var (
	errMismatch = errors.New("the SHA-256 is wrong")
	errTooLarge = errors.New("the file is larger than the limit")
)

// Fetch puts the file at its path once it is whole and matches its checksum. Until then it is
// in Path+".part", from where a later call goes on; the caller keeps two calls off one path.
// progress may be nil. Its total is 0 if the server does not say.
func Fetch(ctx context.Context, client *http.Client, file File, progress func(done, total int64)) error {
	t := &transfer{File: file, client: client, progress: progress, stallTimeout: stallTimeout, pause: time.Second}
	return t.fetch(ctx)
}

// Read returns a small document, such as a list of checksums.
func Read(ctx context.Context, client *http.Client, address string, maxBytes int64) ([]byte, error) {
	response, err := get(ctx, client, address, nil, stallTimeout)
	if err != nil {
		return nil, explain(ctx, address, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, Failed(address, errors.New(response.Status))
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxBytes+1))
	if err != nil {
		return nil, explain(ctx, address, err)
	}
	if int64(len(data)) > maxBytes {
		return nil, Failed(address, tooLarge(maxBytes))
	}
	return data, nil
}

// Failed is the problem of an address that did not give what was asked for.
func Failed(address string, cause error) error {
	return chat.NewProblem("problem.downloadFailed", "host", hostOf(address)).Because(cause)
}

func explain(ctx context.Context, address string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if problem, ok := errors.AsType[*chat.Problem](err); ok {
		// The network has its own problems, such as a bad certificate file.
		return problem
	}
	if errors.Is(err, errMismatch) {
		return chat.NewProblem("problem.downloadDamaged", "host", hostOf(address)).Because(err)
	}
	if path, ok := pathOf(err); ok {
		return chat.NewProblem("problem.downloadUnwritable", "path", path).Because(err)
	}
	return Failed(address, err)
}

// pathOf returns the file that an error is about, if it is the disk's.
func pathOf(err error) (string, bool) {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Path, true
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.New, true
	}
	return "", false
}

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Host
	}
	return address
}

func tooLarge(limit int64) error { return fmt.Errorf("%w of %d bytes", errTooLarge, limit) }
