package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// maxFruitlessTries is how many requests in a row may bring nothing new, once some have.
const maxFruitlessTries = 3

// A transfer is one call of [Fetch].
type transfer struct {
	File
	client              *http.Client
	progress            func(done, total int64)
	stallTimeout, pause time.Duration

	part  *part
	total int64
	// furthest measures progress, which the part's size does not: a server may start over each time.
	furthest int64
}

func (t *transfer) fetch(ctx context.Context) (err error) {
	t.part, err = openPart(t.Path + ".part")
	if err != nil {
		return explain(ctx, t.URL, err)
	}
	defer t.part.close()
	inherited := t.part.size > 0
	err = t.complete(ctx)
	if inherited && errors.Is(err, errMismatch) {
		// The part from an earlier call may have been of another version, so the transfer starts over.
		err = t.complete(ctx)
	}
	if err == nil {
		err = t.part.moveTo(t.Path)
	}
	if err != nil {
		return explain(ctx, t.URL, err)
	}
	return nil
}

// complete fills and checks the part, and empties one that can never be right.
func (t *transfer) complete(ctx context.Context) error {
	err := t.requestUntilDone(ctx)
	if err == nil {
		err = t.part.verify(ctx, t.SHA256)
	}
	if errors.Is(err, errMismatch) || errors.Is(err, errTooLarge) {
		return errors.Join(err, t.part.truncate(0))
	}
	return err
}

// requestUntilDone asks again after a break. What fails before any byte has come is reported at once.
func (t *transfer) requestUntilDone(ctx context.Context) error {
	t.furthest = 0
	for fruitless := 0; ; {
		before := t.furthest
		err := t.requestRest(ctx)
		fruitless++
		if t.furthest > before {
			fruitless = 0
		}
		if !isTransient(err) || t.furthest == 0 || fruitless == maxFruitlessTries {
			return err
		}
		select {
		case <-time.After(time.Duration(fruitless) * t.pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func isTransient(err error) bool {
	_, ofTheDisk := pathOf(err)
	return err != nil && !ofTheDisk && !errors.Is(err, errStalled) && !errors.Is(err, errTooLarge)
}

func (t *transfer) requestRest(ctx context.Context) error {
	// Go would undo a gzip encoding by itself, and the checksum is of the packed bytes.
	header := http.Header{"Accept-Encoding": {"identity"}}
	if t.part.size > 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-", t.part.size))
	}
	response, err := get(ctx, t.client, t.URL, header, t.stallTimeout)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusRequestedRangeNotSatisfiable && t.part.size > 0 {
		// The part is whole or stale, and the checksum tells which.
		return nil
	}
	var start int64
	start, t.total, err = extent(response)
	if err != nil {
		return err
	}
	if t.total > t.MaxBytes {
		return tooLarge(t.MaxBytes)
	}
	if start > t.part.size {
		return errors.Join(errors.New("the server skipped some of the file"), t.part.truncate(0))
	}
	if err := t.part.truncate(start); err != nil {
		return err
	}
	_, err = io.Copy(t, response.Body)
	if err == nil && t.part.size < t.total {
		// A server may send less than the range.
		return io.ErrUnexpectedEOF
	}
	return err
}

// extent returns where in the file a response starts, and the file's size or 0.
func extent(response *http.Response) (start, total int64, err error) {
	switch response.StatusCode {
	case http.StatusOK:
		return 0, max(response.ContentLength, 0), nil
	case http.StatusPartialContent:
		// The total may be "*", so the count of what was read matters and the error does not.
		read, _ := fmt.Sscanf(response.Header.Get("Content-Range"), "bytes %d-%d/%d", &start, new(int64), &total)
		if read >= 2 && start >= 0 {
			return start, total, nil
		}
	}
	return 0, 0, errors.New(response.Status)
}

// Write takes the next bytes of a response.
func (t *transfer) Write(data []byte) (int, error) {
	if t.part.size+int64(len(data)) > t.MaxBytes {
		return 0, tooLarge(t.MaxBytes)
	}
	if err := t.part.append(data); err != nil {
		return 0, err
	}
	t.furthest = max(t.furthest, t.part.size)
	if t.progress != nil {
		t.progress(t.part.size, t.total)
	}
	return len(data), nil
}
