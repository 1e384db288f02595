package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"gander/backend/chat"
	"gander/backend/history/fulltext"
)

const (
	// maxTermsPerPrefix limits how many terms one word of a query stands for.
	maxTermsPerPrefix = 64
	maxQueryTerms     = 32
	// maxHitsInChat keeps one long chat from crowding out the rest.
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
	prefixes := fulltext.QueryPrefixes(query)
	if len(prefixes) == 0 {
		return nil, nil
	}
	s.search.file.Lock()
	defer s.search.file.Unlock()
	err := s.search.view(func(tx *bbolt.Tx) error {
		x, ok := searchIndexIn(tx)
		if !ok {
			return nil
		}
		counts := map[string]int{}
		for number := range x.matching(prefixes[:min(len(prefixes), maxQueryTerms)]) {
			var turn indexedTurn
			if err := json.Unmarshal(x.turns.Get(number), &turn); err != nil {
				return err
			}
			counts[turn.Chat]++
			if counts[turn.Chat] > maxHitsInChat || !s.Has(turn.Chat) {
				continue
			}
			var indexed indexedChat
			if err := json.Unmarshal(x.chats.Get([]byte(turn.Chat)), &indexed); err != nil {
				return err
			}
			hits = append(hits, Hit{ChatID: turn.Chat, Title: indexed.Title, Turn: turn.Turn})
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

// matching yields the numbers of the turns that have a term for each prefix. It goes round the prefixes, and lets each
// leap to the furthest number so far, until all agree.
func (x searchIndex) matching(prefixes []string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		cursor := x.terms.Cursor()
		var lists [][][]byte
		for _, prefix := range prefixes {
			lists = append(lists, termsWithPrefix(cursor, prefix))
		}
		at := make([]byte, numberBytes)
		for i, agreed := 0, 0; ; i = (i + 1) % len(lists) {
			next := firstFrom(cursor, lists[i], at)
			if next == nil {
				return
			}
			agreed++
			if !bytes.Equal(next, at) {
				at = next
				agreed = 1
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

// termsWithPrefix returns the terms that begin with a prefix, each with the zero byte that ends it.
func termsWithPrefix(cursor *bbolt.Cursor, prefix string) (terms [][]byte) {
	key, _ := cursor.Seek([]byte(prefix))
	for bytes.HasPrefix(key, []byte(prefix)) && len(terms) < maxTermsPerPrefix {
		term := key[:len(key)-numberBytes]
		terms = append(terms, term)
		// A one in the place of the zero skips all the other keys of this term.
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
