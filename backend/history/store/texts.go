package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"go.etcd.io/bbolt"

	"gander/backend/chat"
	"gander/backend/history/fulltext"
)

const (
	numberBytes = 8
	// A longer message is kept as several passages, so that showing a match need not go through all of it.
	maxPassageBytes = 256 << 10
	// Raising this has every chat indexed anew. A turn must still yield all its old terms, or they are never dropped.
	searchVersion = 2
)

// searchIndex is the index for searching. Turns are numbered downwards, so that the latest come first.
type searchIndex struct {
	terms *bbolt.Bucket // keys of a term, a zero and a turn's number
	turns *bbolt.Bucket // by number
	chats *bbolt.Bucket // by id
}

type indexedTurn struct {
	Chat string `json:"chat"`
	Turn
}

type indexedChat struct {
	Version int               `json:"version"`
	Title   string            `json:"title"`
	Updated time.Time         `json:"updated"`
	Turns   map[string][]byte `json:"turns"` // their numbers, by a hash of their content
}

func searchIndexIn(tx *bbolt.Tx) (searchIndex, bool) {
	bucket := func(name string) *bbolt.Bucket {
		if tx.Writable() {
			_, _ = tx.CreateBucketIfNotExists([]byte(name)) // then there is none
		}
		return tx.Bucket([]byte(name))
	}
	t := searchIndex{bucket("terms"), bucket("turns"), bucket("chats")}
	return t, t.terms != nil && t.turns != nil && t.chats != nil
}

// Unsearchable returns those of some chats that have changed since [Store.MakeSearchable].
func (s *Store) Unsearchable(summaries []chat.Summary) []chat.Summary {
	s.search.file.Lock()
	defer s.search.file.Unlock()
	stale := slices.Clone(summaries)
	_ = s.search.view(func(tx *bbolt.Tx) error { // then all are
		t, ok := searchIndexIn(tx)
		stale = slices.DeleteFunc(stale, func(summary chat.Summary) bool {
			var filed indexedChat
			return ok && json.Unmarshal(t.chats.Get([]byte(summary.ID)), &filed) == nil &&
				filed.Version == searchVersion &&
				filed.Title == summary.Title &&
				filed.Updated.Equal(summary.Updated)
		})
		return nil
	})
	return stale
}

// MakeSearchable brings the index up to date with some chats, the least recently used first.
func (s *Store) MakeSearchable(views ...chat.View) error {
	return s.updateSearch(func(t searchIndex, keys *[][]byte) (err error) {
		for _, view := range views {
			err = errors.Join(err, t.replace(view.Summary, turnsOf(view), keys))
		}
		return err
	})
}

func (s *Store) updateSearch(change func(t searchIndex, keys *[][]byte) error) error {
	s.search.file.Lock()
	defer s.search.file.Unlock()
	return s.search.use(toCreate, func(db *bbolt.DB) error {
		return db.Update(func(tx *bbolt.Tx) error {
			t, _ := searchIndexIn(tx)
			var keys [][]byte
			err := change(t, &keys)
			// bbolt splits pages only at the end, and so is slow to take keys out of order.
			slices.SortFunc(keys, bytes.Compare)
			for _, key := range keys {
				if err == nil {
					err = t.terms.Put(key, nil)
				}
			}
			return err
		})
	})
}

// replace keeps the turns that are unchanged, and adds the keys of the new ones to keys.
func (t searchIndex) replace(summary chat.Summary, turns []Turn, keys *[][]byte) error {
	var old indexedChat
	_ = json.Unmarshal(t.chats.Get([]byte(summary.ID)), &old) // then it is new
	filed := indexedChat{searchVersion, summary.Title, summary.Updated, map[string][]byte{}}
	for _, turn := range turns {
		data, _ := json.Marshal(indexedTurn{summary.ID, turn}) // it is text
		hash := fmt.Sprintf("%d%.8x", searchVersion, sha256.Sum256(data))
		filed.Turns[hash] = old.Turns[hash]
		if old.Turns[hash] != nil {
			delete(old.Turns, hash)
			continue
		}
		count, err := t.turns.NextSequence()
		filed.Turns[hash] = binary.BigEndian.AppendUint64(nil, math.MaxInt64-count)
		if err := errors.Join(err, t.turns.Put(filed.Turns[hash], data)); err != nil {
			return err
		}
		*keys = append(*keys, keysOf(turn, filed.Turns[hash])...)
	}
	for _, number := range old.Turns {
		if err := t.drop(number); err != nil {
			return err
		}
	}
	if turns == nil {
		return t.chats.Delete([]byte(summary.ID))
	}
	return put(t.chats, []byte(summary.ID), filed)
}

func (t searchIndex) drop(number []byte) error {
	var turn Turn
	err := json.Unmarshal(t.turns.Get(number), &turn)
	for _, key := range keysOf(turn, number) {
		err = errors.Join(err, t.terms.Delete(key))
	}
	return errors.Join(err, t.turns.Delete(number))
}

func keysOf(turn Turn, number []byte) (keys [][]byte) {
	var text strings.Builder
	for _, passage := range turn.Passages {
		text.WriteString(passage.Text + "\n")
	}
	for _, term := range fulltext.Terms(text.String()) {
		keys = append(keys, slices.Concat([]byte(term), []byte{0}, number))
	}
	return keys
}

// turnsOf returns what the user and the model have said, and last the title. What tools returned is not searched.
func turnsOf(view chat.View) (turns []Turn) {
	for _, entry := range chat.WithoutRewound(view.Entries) {
		passage := Passage{entry.Seq, entry.Prompt + entry.Steer, true}
		if entry.Reply != nil {
			passage = Passage{entry.Seq, entry.Reply.Text, false}
		}
		if entry.Prompt != "" {
			turns = append(turns, Turn{Time: entry.Time})
		}
		for _, file := range entry.Files {
			passage.Text += "\n" + file.Name
		}
		if passage.Text != "" && turns != nil {
			turns[len(turns)-1].Passages = append(turns[len(turns)-1].Passages, splitPassage(passage)...)
		}
	}
	return append(turns, Turn{view.Summary.Created, []Passage{{Text: view.Summary.Title}}})
}

// splitPassage cuts a long passage between words.
func splitPassage(passage Passage) (parts []Passage) {
	for len(passage.Text) > maxPassageBytes {
		end := strings.LastIndexFunc(
			chat.Head(passage.Text, maxPassageBytes),
			func(c rune) bool { return unicode.IsSpace(c) || unicode.IsPunct(c) },
		)
		if end <= 0 {
			break
		}
		parts = append(parts, Passage{passage.Seq, passage.Text[:end], passage.User})
		passage.Text = passage.Text[end:]
	}
	return append(parts, passage)
}

// Erase takes every trace of some deleted chats out of both indexes.
func (s *Store) Erase(ids ...string) error {
	if len(ids) == 0 {
		return nil
	}
	s.index.file.Lock()
	s.index.flush()
	s.index.file.Unlock()
	if !s.CanSearch() {
		return s.index.scrub()
	}
	err := s.updateSearch(func(t searchIndex, keys *[][]byte) (err error) {
		for _, id := range ids {
			err = errors.Join(err, t.replace(chat.Summary{ID: id}, nil, keys))
		}
		return err
	})
	return errors.Join(err, s.search.scrub(), s.index.scrub())
}

// CanSearch reports whether there is an index of words.
func (s *Store) CanSearch() bool {
	_, err := os.Stat(s.search.path)
	return err == nil
}
