package sharedfile

import (
	"encoding/json"
	"fmt"

	"gander/backend/chat"
)

const bookFormat = 1

// A JSON is a shared file of JSON, with a format number. One that cannot be read is never written.
type JSON[T any] struct {
	Path    string
	Changed func()
}

type binding[T any] struct {
	Format   int `json:"format"`
	Contents T   `json:"contents"`
}

// Decode reads a book's bytes, which may be none.
func (b JSON[T]) Decode(data []byte) (T, error) {
	var bound binding[T]
	var err error
	if len(data) > 0 {
		err = json.Unmarshal(data, &bound)
	}
	if bound.Format > bookFormat {
		err = fmt.Errorf("format %d is from a newer Gander", bound.Format)
	}
	if err != nil {
		return *new(T), b.unreadable(err)
	}
	return bound.Contents, nil
}

func (b JSON[T]) unreadable(err error) error {
	return chat.NewProblem("problem.bookUnreadable", "path", b.Path).Because(err)
}

// Read returns the contents, which are empty if there is an error.
func (b JSON[T]) Read() (T, error) {
	data, err := Read(b.Path)
	if err != nil {
		return *new(T), b.unreadable(err)
	}
	return b.Decode(data)
}

// Update changes the contents in one step, unless change fails.
func (b JSON[T]) Update(change func(*T) error) error {
	err := Update(b.Path, func(old []byte) ([]byte, error) {
		contents, err := b.Decode(old)
		if err == nil {
			err = change(&contents)
		}
		if err != nil {
			return nil, err
		}
		return json.MarshalIndent(binding[T]{bookFormat, contents}, "", " ")
	})
	if err == nil {
		b.Changed()
	}
	return err
}
