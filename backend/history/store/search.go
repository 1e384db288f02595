package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"gander/backend/chat"
	"gander/backend/history/fulltext"
)

const (
	// A word of a query stands for at most so many terms that begin with it.
	maxTermsPerPrefix = 64
	maxQueryTerms     = 32
	// So that one long chat does not crowd out the rest.
	maxHitsInChat = 3
)

// A Hit is a turn of a chat, or its title, that has every word of a query.
type Hit struct {
	ChatID string
	Title  string
	Turn   Turn
}

// A Turn is a message of the user with the replies to it, or a title alone.
type Turn struct {
	Time     time.Time `json:"time"`
	Passages []Passage `json:"passages"`
}

// A Passage is the text of one entry. The title's Seq is 0.
type Passage struct {
	Seq  int    `json:"seq"`
	Text string `json:"text"`
	User bool   `json:"user,omitzero"`
}

// Search returns up to limit hits, those that were indexed last first. Its cost goes by the hits, and not by the chats.
func (s *Store) Search(query string, limit int) (hits []Hit, _ error) {
	sought := fulltext.QueryPrefixes(query)
	if len(sought) == 0 {
		return nil, nil
	}
	s.search.file.Lock()
	defer s.search.file.Unlock()
	err := s.search.view(func(tx *bbolt.Tx) error {
		t, ok := searchIndexIn(tx)
		if !ok {
			return nil
		}
		counts := map[string]int{}
		for number := range t.matching(sought[:min(len(sought), maxQueryTerms)]) {
			var turn indexedTurn
			var filed indexedChat
			if err := json.Unmarshal(t.turns.Get(number), &turn); err != nil {
				return err
			} else if counts[turn.Chat]++; counts[turn.Chat] > maxHitsInChat || !s.Has(turn.Chat) {
				continue
			} else if err := json.Unmarshal(t.chats.Get([]byte(turn.Chat)), &filed); err != nil {
				return err
			}
			hits = append(hits, Hit{turn.Chat, filed.Title, turn.Turn})
			if len(hits) == limit {
				break
			}
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, chat.NewProblem("problem.searchFailed").Because(err)
	}
	return hits, nil
}

// matching yields the numbers of the turns that have a term for each beginning, by letting each list leap to the
// furthest.
func (t searchIndex) matching(beginnings []string) func(func([]byte) bool) {
	return func(yield func([]byte) bool) {
		cursor := t.terms.Cursor()
		var lists [][][]byte
		for _, beginning := range beginnings {
			lists = append(lists, termsWithPrefix(cursor, beginning))
		}
		at := make([]byte, numberBytes)
		for i, agreed := 0, 0; ; i = (i + 1) % len(lists) {
			next := firstFrom(cursor, lists[i], at)
			if next == nil {
				return
			} else if agreed++; !bytes.Equal(next, at) {
				at, agreed = next, 1
			}
			if agreed == len(lists) {
				if !yield(at) {
					return
				}
				at = binary.BigEndian.AppendUint64(nil, binary.BigEndian.Uint64(at)+1)
				agreed = 0
			}
		}
	}
}

// termsWithPrefix returns the terms that begin so, each with the byte that ends it.
func termsWithPrefix(cursor *bbolt.Cursor, beginning string) (terms [][]byte) {
	for key, _ := cursor.Seek([]byte(beginning)); bytes.HasPrefix(key, []byte(beginning)) && len(terms) < maxTermsPerPrefix; {
		term := key[:len(key)-numberBytes]
		terms = append(terms, term)
		key, _ = cursor.Seek(slices.Concat(term[:len(term)-1], []byte{1}))
	}
	return terms
}

// firstFrom returns the first number from at on that any of the terms has.
func firstFrom(cursor *bbolt.Cursor, terms [][]byte, at []byte) (first []byte) {
	for _, term := range terms {
		key, _ := cursor.Seek(slices.Concat(term, at))
		if number, has := bytes.CutPrefix(key, term); has && (first == nil || bytes.Compare(number, first) < 0) {
			first = number
		}
	}
	return first
}
