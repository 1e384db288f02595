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

// Grants is the content of the file.
type Grants struct {
	Format int          `json:"format"`
	All    []chat.Grant `json:"grants"`
	// Definitions holds each tool as it was when it was last allowed. A grant or an "always" covers no other.
	Definitions map[string]string `json:"definitions"`
	// Judged says whether the model took a tool to be read-only, by the hash of its definition.
	Judged map[string]bool `json:"judged"`
}

// NewStore returns the grants at path. It calls changed after each change.
func NewStore(path string, changed func()) *Store { return &Store{path: path, changed: changed} }

// Read returns the grants. With an error it returns none, so a file that cannot be read allows nothing.
func (s *Store) Read() (Grants, error) {
	text, err := sharedfile.Read(s.path)
	if err != nil {
		return Grants{}, s.unusable(err)
	}
	return s.decode(text)
}

func (s *Store) decode(text []byte) (Grants, error) {
	grants := Grants{Format: format, Definitions: map[string]string{}, Judged: map[string]bool{}}
	if len(text) == 0 {
		return grants, nil
	}
	err := json.Unmarshal(text, &grants)
	if err == nil && (grants.Format > format || grants.Definitions == nil || grants.Judged == nil) {
		err = fmt.Errorf("it is not whole, or its format %d is from a newer Gander", grants.Format)
	}
	if err != nil {
		return Grants{}, s.unusable(err)
	}
	return grants, nil
}

func (s *Store) unusable(err error) error {
	return chat.NewProblem("problem.grantsFile", "path", s.path).Because(err)
}

// Update changes the grants in one step. A file that cannot be read is never written.
func (s *Store) Update(change func(*Grants)) error {
	err := sharedfile.Update(s.path, func(text []byte) ([]byte, error) {
		grants, err := s.decode(text)
		if err != nil {
			return nil, err
		}
		change(&grants)
		return json.MarshalIndent(grants, "", "  ")
	})
	if err == nil {
		s.changed()
	}
	return err
}

// Revoke drops the grants that match.
func (s *Store) Revoke(matches func(chat.Grant) bool) error {
	// The file is not written, and nobody is told of a change, unless a grant matches.
	grants, err := s.Read()
	if err != nil || !slices.ContainsFunc(grants.All, matches) {
		return err
	}
	return s.Update(func(grants *Grants) { grants.All = slices.DeleteFunc(grants.All, matches) })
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
	isForOtherChat := func(grant chat.Grant) bool { return grant.ChatID != "" && grant.ChatID != chatID }
	return slices.DeleteFunc(slices.Clone(g.All), isForOtherChat)
}
