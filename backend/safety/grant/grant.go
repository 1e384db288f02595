// Package grant keeps what the user has allowed for longer than one call.
package grant

import (
	"encoding/json"
	"fmt"
	"slices"

	"gander/backend/chat"
	"gander/backend/platform/sharedfile"
)

const format = 1

// A Store is the file of grants, which several processes share.
type Store struct {
	path    string
	changed func()
}

// Grants is what a book holds.
type Grants struct {
	Format int          `json:"format"`
	All    []chat.Grant `json:"grants"`
	// Definitions holds each tool as it was when it was last allowed. A grant or an "always" covers no other.
	Definitions map[string]string `json:"definitions"`
	// Judged says whether the model took a tool to be read-only, by the hash of its definition.
	Judged map[string]bool `json:"judged"`
}

// NewStore returns the grants at path. It calls changed after each change.
func NewStore(path string, changed func()) *Store { return &Store{path, changed} }

// Read returns no grants along with an error, so a book that cannot be read allows nothing.
func (b *Store) Read() (Grants, error) {
	text, err := sharedfile.Read(b.path)
	if err != nil {
		return Grants{}, b.unusable(err)
	}
	return b.decode(text)
}

func (b *Store) decode(text []byte) (Grants, error) {
	grants := Grants{Format: format, Definitions: map[string]string{}, Judged: map[string]bool{}}
	if len(text) == 0 {
		return grants, nil
	}
	err := json.Unmarshal(text, &grants)
	if err == nil && (grants.Format > format || grants.Definitions == nil || grants.Judged == nil) {
		err = fmt.Errorf("it is not whole, or its format %d is from a newer Gander", grants.Format)
	}
	if err != nil {
		return Grants{}, b.unusable(err)
	}
	return grants, nil
}

func (b *Store) unusable(err error) error {
	return chat.NewProblem("problem.grantsFile", "path", b.path).Because(err)
}

// Update changes the book in one step. One that cannot be read is never written.
func (b *Store) Update(change func(*Grants)) error {
	err := sharedfile.Update(b.path, func(text []byte) ([]byte, error) {
		grants, err := b.decode(text)
		if err != nil {
			return nil, err
		}
		change(&grants)
		return json.MarshalIndent(grants, "", "  ")
	})
	if err == nil {
		b.changed()
	}
	return err
}

// Revoke drops the grants that match.
func (b *Store) Revoke(matches func(chat.Grant) bool) error {
	if grants, err := b.Read(); !slices.ContainsFunc(grants.All, matches) {
		return err
	}
	return b.Update(func(grants *Grants) { grants.All = slices.DeleteFunc(grants.All, matches) })
}

// Add records a grant.
func (g *Grants) Add(grant chat.Grant) {
	if !slices.Contains(g.All, grant) {
		g.All = append(g.All, grant)
	}
}

// Pin ties what is allowed of a tool to its definition now. The grants for an earlier one go.
func (g *Grants) Pin(tool, definition string) {
	if g.Definitions[tool] != definition {
		g.All = slices.DeleteFunc(g.All, func(grant chat.Grant) bool { return grant.Tool == tool })
		g.Definitions[tool] = definition
	}
}

// For returns the grants that hold in a chat.
func (g Grants) For(chatID string) []chat.Grant {
	return slices.DeleteFunc(
		slices.Clone(g.All),
		func(grant chat.Grant) bool { return grant.ChatID != "" && grant.ChatID != chatID },
	)
}
