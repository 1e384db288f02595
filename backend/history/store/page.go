package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"go.etcd.io/bbolt"

	"gander/backend/chat"
)

const (
	orderBucket = "order"
	// completeBucket is there once every chat has been entered.
	completeBucket = "whole"
	pageSize       = 40

	// ArchivedStart is where the pages of archived chats begin.
	ArchivedStart = "2"
	// unlisted is where the keys of sub-tasks begin, which are opened from their parents.
	unlisted = "3"
)

// A Page is part of the list: the pinned chats and then the others, or else the archived ones, each the latest first.
type Page struct {
	Chats []chat.Summary `json:"chats"`
	// Next is where the next page begins, if there is one.
	Next string `json:"next"`
}

// orderKey sorts chats by their shelf, and then the latest first.
func orderKey(summary chat.Summary) string {
	shelf := map[chat.Shelf]string{chat.ShelfPinned: "0", chat.ShelfArchived: ArchivedStart}[summary.Shelf]
	if summary.Parent != "" {
		shelf = unlisted
	}
	return fmt.Sprintf("%s%016x%s", cmp.Or(shelf, "1"), math.MaxInt64-max(summary.Updated.UnixMicro(), 0), summary.ID)
}

// add puts a chat at the end of the page. It reports false if the page is full, or the chat belongs to another list.
func (p *Page) add(from string, summary chat.Summary) bool {
	key := orderKey(summary)
	if key >= unlisted || from < ArchivedStart && key >= ArchivedStart {
		return false
	}
	if len(p.Chats) == pageSize {
		p.Next = key
		return false
	}
	p.Chats = append(p.Chats, summary)
	return true
}

// Page returns the page that begins at from, which is empty for the first. Its cost does not grow with the list.
func (s *Store) Page(from string) (Page, error) {
	page, err := s.index.page(from)
	if err == nil {
		page.Chats = slices.DeleteFunc(page.Chats, func(summary chat.Summary) bool { return !s.Has(summary.ID) })
		return page, nil
	}
	// The index is incomplete or damaged, so the page is made from the whole list.
	all, err := s.List()
	keys := map[string]string{}
	for _, summary := range all {
		keys[summary.ID] = orderKey(summary)
	}
	slices.SortFunc(all, func(a, b chat.Summary) int { return cmp.Compare(keys[a.ID], keys[b.ID]) })
	page = Page{}
	for _, summary := range all {
		if keys[summary.ID] >= from && !page.add(from, summary) {
			break
		}
	}
	return page, err
}

func (x *index) page(from string) (page Page, _ error) {
	x.file.Lock()
	defer x.file.Unlock()
	isComplete := x.flush()
	err := x.view(func(tx *bbolt.Tx) error {
		isComplete = isComplete && tx.Bucket([]byte(completeBucket)) != nil
		if !isComplete {
			return nil
		}
		order := tx.Bucket([]byte(orderBucket)).Cursor()
		summaries := tx.Bucket([]byte(summariesBucket))
		for key, id := order.Seek([]byte(from)); key != nil; key, id = order.Next() {
			var summary chat.Summary
			if err := json.Unmarshal(summaries.Get(id), &summary); err != nil || !page.add(from, summary) {
				return err
			}
		}
		return nil
	})
	if err == nil && !isComplete {
		err = errors.New("the index lacks chats")
	}
	return page, err
}

// putSummary replaces a chat's summary in the index. A nil summary removes the chat.
func putSummary(tx *bbolt.Tx, id string, summary *chat.Summary) error {
	summaries, summariesErr := tx.CreateBucketIfNotExists([]byte(summariesBucket))
	order, orderErr := tx.CreateBucketIfNotExists([]byte(orderBucket))
	if err := errors.Join(summariesErr, orderErr); err != nil {
		return err
	}
	var old chat.Summary
	if json.Unmarshal(summaries.Get([]byte(id)), &old) == nil {
		if err := order.Delete([]byte(orderKey(old))); err != nil {
			return err
		}
	}
	if summary == nil {
		return summaries.Delete([]byte(id))
	}
	return errors.Join(put(summaries, []byte(id), summary), order.Put([]byte(orderKey(*summary)), []byte(id)))
}
