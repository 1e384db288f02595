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
	// maxPassageBytes is where a long message is cut, so that showing a match need not go through all of it.
	maxPassageBytes = 256 << 10
	// searchVersion, when raised, has every chat indexed anew. A turn must still yield all its old terms, or they are
	// never dropped.
	searchVersion = 2
)

// A searchIndex is the index of words, within one transaction. Turns are numbered downwards, so that the latest come
// first.
type searchIndex struct {
	// terms has keys made of a term, a zero byte and a turn's number.
	terms *bbolt.Bucket
	// turns holds each indexedTurn by its number.
	turns *bbolt.Bucket
	// chats holds each indexedChat by the chat's id.
	chats *bbolt.Bucket
}

type indexedTurn struct {
	Chat string `json:"chat"`
	Turn
}

type indexedChat struct {
	Version int       `json:"version"`
	Title   string    `json:"title"`
	Updated time.Time `json:"updated"`
	// Turns holds the turns' numbers, by a hash of their content.
	Turns map[string][]byte `json:"turns"`
}

func searchIndexIn(tx *bbolt.Tx) (searchIndex, bool) {
	bucket := func(name string) *bbolt.Bucket {
		if tx.Writable() {
			// A bucket that cannot be made is nil below, which the result reports.
			_, _ = tx.CreateBucketIfNotExists([]byte(name))
		}
		return tx.Bucket([]byte(name))
	}
	x := searchIndex{terms: bucket("terms"), turns: bucket("turns"), chats: bucket("chats")}
	return x, x.terms != nil && x.turns != nil && x.chats != nil
}

// Unsearchable returns those of some chats that have changed since [Store.MakeSearchable].
func (s *Store) Unsearchable(summaries []chat.Summary) []chat.Summary {
	s.search.file.Lock()
	defer s.search.file.Unlock()
	stale := slices.Clone(summaries)
	// If the index cannot be read, every chat counts as changed.
	_ = s.search.view(func(tx *bbolt.Tx) error {
		x, ok := searchIndexIn(tx)
		stale = slices.DeleteFunc(stale, func(summary chat.Summary) bool {
			var indexed indexedChat
			if !ok || json.Unmarshal(x.chats.Get([]byte(summary.ID)), &indexed) != nil {
				return false
			}
			return indexed.Version == searchVersion && indexed.Title == summary.Title &&
				indexed.Updated.Equal(summary.Updated)
		})
		return nil
	})
	return stale
}

// MakeSearchable brings the index up to date with some chats, the least recently used first.
func (s *Store) MakeSearchable(views ...chat.View) error {
	return s.updateSearch(func(x searchIndex, keys *[][]byte) (err error) {
		for _, view := range views {
			err = errors.Join(err, x.replace(view.Summary, turnsOf(view), keys))
		}
		return err
	})
}

// updateSearch runs a change in one transaction. The change adds the keys of new terms to keys, which are written at
// the end.
func (s *Store) updateSearch(change func(x searchIndex, keys *[][]byte) error) error {
	s.search.file.Lock()
	defer s.search.file.Unlock()
	return s.search.use(toCreate, func(db *bbolt.DB) error {
		return db.Update(func(tx *bbolt.Tx) error {
			x, _ := searchIndexIn(tx)
			var keys [][]byte
			err := change(x, &keys)
			// bbolt splits pages only at the end, and so is slow to take keys out of order.
			slices.SortFunc(keys, bytes.Compare)
			for _, key := range keys {
				if err == nil {
					err = x.terms.Put(key, nil)
				}
			}
			return err
		})
	})
}

// replace keeps the turns that are unchanged, and adds the keys of the new ones to keys.
func (x searchIndex) replace(summary chat.Summary, turns []Turn, keys *[][]byte) error {
	var old indexedChat
	// A chat that has no readable record is indexed as a new one.
	_ = json.Unmarshal(x.chats.Get([]byte(summary.ID)), &old)
	indexed := indexedChat{
		Version: searchVersion,
		Title:   summary.Title,
		Updated: summary.Updated,
		Turns:   map[string][]byte{},
	}
	for _, turn := range turns {
		// Text and times can always be written as JSON.
		data, _ := json.Marshal(indexedTurn{Chat: summary.ID, Turn: turn})
		hash := fmt.Sprintf("%d%.8x", searchVersion, sha256.Sum256(data))
		indexed.Turns[hash] = old.Turns[hash]
		if old.Turns[hash] != nil {
			delete(old.Turns, hash)
			continue
		}
		count, err := x.turns.NextSequence()
		indexed.Turns[hash] = binary.BigEndian.AppendUint64(nil, math.MaxInt64-count)
		if err := errors.Join(err, x.turns.Put(indexed.Turns[hash], data)); err != nil {
			return err
		}
		*keys = append(*keys, keysOf(turn, indexed.Turns[hash])...)
	}
	for _, number := range old.Turns {
		if err := x.drop(number); err != nil {
			return err
		}
	}
	if turns == nil {
		return x.chats.Delete([]byte(summary.ID))
	}
	return put(x.chats, []byte(summary.ID), indexed)
}

func (x searchIndex) drop(number []byte) error {
	var turn Turn
	err := json.Unmarshal(x.turns.Get(number), &turn)
	for _, key := range keysOf(turn, number) {
		err = errors.Join(err, x.terms.Delete(key))
	}
	return errors.Join(err, x.turns.Delete(number))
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
		passage := Passage{Seq: entry.Seq, Text: entry.Prompt + entry.Steer, User: true}
		if entry.Reply != nil {
			passage = Passage{Seq: entry.Seq, Text: entry.Reply.Text}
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
	return append(turns, Turn{Time: view.Summary.Created, Passages: []Passage{{Text: view.Summary.Title}}})
}

// splitPassage cuts a long passage between words.
func splitPassage(passage Passage) (parts []Passage) {
	for len(passage.Text) > maxPassageBytes {
		isBreak := func(c rune) bool { return unicode.IsSpace(c) || unicode.IsPunct(c) }
		end := strings.LastIndexFunc(chat.Head(passage.Text, maxPassageBytes), isBreak)
		if end <= 0 {
			break
		}
		parts = append(parts, Passage{Seq: passage.Seq, Text: passage.Text[:end], User: passage.User})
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
	err := s.updateSearch(func(x searchIndex, keys *[][]byte) (err error) {
		for _, id := range ids {
			err = errors.Join(err, x.replace(chat.Summary{ID: id}, nil, keys))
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
