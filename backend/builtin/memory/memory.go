// Package memory is the built-in extension with which the model remembers, and looks through earlier chats.
package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/history/fulltext"
	"gander/backend/history/store"
	"gander/backend/library/memorystore"
	"gander/backend/model/provider"
)

// Key is the name that goose gives its own.
const Key = "memory"

// RecallTool is the name of the tool that finds notes.
const RecallTool = "recall"

const (
	maxNoteBytes = 8000 // of the notes in one result
	maxTurns     = 8
	excerptBytes = 400
)

// Search finds the turns of chats that have every word of a query.
type Search func(ctx context.Context, query string) ([]store.Hit, error)

type input struct {
	Text, Query, ID string
	ThisFolder      bool `json:"this_folder"`
	Offset          int
}

type mind struct {
	book   memorystore.Store
	search Search
}

// New returns the extension.
func New(book memorystore.Store, search Search) tool.Builtin {
	m := mind{book, search}
	return tool.Builtin{Key: Key, Tools: []tool.Tool{{
		Tool: provider.Tool{
			Name:        "remember",
			Description: "Save one lasting fact or preference of the user, for later chats. Never a password.",
			Schema: json.RawMessage(
				`{"type":"object","required":["text"],"properties":{"text":{"type":"string"},"this_folder":{"type":"boolean"}}}`,
			),
		},
		Presenter: tool.PresentSubject(chat.VerbRemember, func(_ string, in input) string { return in.Text }),
		Approval:  tool.ApprovalLowRisk,
		Call:      m.remember,
	}, {
		Tool: provider.Tool{
			Name:        RecallTool,
			Description: "Search what you have remembered, and earlier chats, by a key word or two.",
			Schema: json.RawMessage(
				`{"type":"object","required":["query"],"properties":{"query":{"type":"string"},"offset":{"type":"integer"}}}`,
			),
		},
		Presenter: tool.PresentSubject(chat.VerbRecall, func(_ string, in input) string { return in.Query }),
		ReadOnly:  true,
		Call:      m.recall,
	}, {
		Tool: provider.Tool{
			Name:        "forget",
			Description: "Delete a remembered note.",
			Schema:      json.RawMessage(`{"type":"object","required":["id"],"properties":{"id":{"type":"string"}}}`),
		},
		Presenter: tool.PresentSubject(chat.VerbForget, func(_ string, in input) string { return m.textOf(in.ID) }),
		Offer:     tool.OfferOnDemand,
		Call:      m.forget,
	}}}
}

func (m mind) textOf(id string) string {
	notes, _ := m.book.All() // the call reports that
	if i := slices.IndexFunc(notes, func(note memorystore.Note) bool { return note.ID == id }); i >= 0 {
		return notes[i].Text
	}
	return id
}

func (m mind) remember(_ context.Context, call tool.Invocation) (tool.Output, error) {
	in := tool.DecodeLoosely[input](call.Arguments)
	note := memorystore.Note{Text: in.Text}
	if in.ThisFolder {
		note.Folder = call.Folder
	}
	note, err := m.book.Save(note)
	return tool.Output{Text: "Saved as " + note.ID + "."}, err
}

func (m mind) forget(_ context.Context, call tool.Invocation) (tool.Output, error) {
	id := tool.DecodeLoosely[input](call.Arguments).ID
	notes, err := m.book.For(call.Folder)
	if err != nil || !slices.ContainsFunc(notes, func(note memorystore.Note) bool { return note.ID == id }) {
		return tool.Output{}, errors.Join(err, fmt.Errorf("there is no note %q; recall gives their ids", id))
	}
	return tool.Output{Text: "Forgotten."}, m.book.Forget(id)
}

func (m mind) recall(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	in := tool.DecodeLoosely[input](call.Arguments)
	query := chat.Head(strings.TrimSpace(in.Query), 200)
	notes, notesErr := m.book.For(call.Folder)
	var text strings.Builder
	text.WriteString(pageOf(matching(notes, query), in.Offset))
	hits, err := m.otherChats(ctx, call.ChatID, query)
	for _, hit := range hits {
		fmt.Fprintf(&text, "\nIn the chat %q, on %s:\n", hit.Title, hit.Turn.Time.Format("2006-01-02"))
		// The question and the last answer say the most.
		for i, passage := range hit.Turn.Passages {
			if passage.Seq > 0 && (i == 0 || i == len(hit.Turn.Passages)-1 || fulltext.Count(passage.Text, query) > 0) {
				snippet := fulltext.Around(passage.Text, query, excerptBytes)
				fmt.Fprintf(
					&text,
					"%s: %s\n",
					map[bool]string{true: "User", false: "You"}[passage.User],
					snippet.Before+snippet.Match+snippet.After,
				)
			}
		}
	}
	if text.Len() == 0 {
		nothing := fmt.Sprintf(
			"Nothing was found. Try another word, or an empty query to list all notes (%d).",
			len(notes),
		)
		return tool.Output{Text: nothing}, errors.Join(notesErr, err)
	}
	// An earlier reply may have quoted a stranger.
	return tool.Output{Text: text.String(), Private: true, Untrusted: len(hits) > 0}, errors.Join(notesErr, err)
}

// matching returns the notes with a word of the query, the best first. An empty query matches all.
// Among equals the oldest go first, since those are the ones that a chat may not have been told.
func matching(notes []memorystore.Note, query string) []memorystore.Note {
	var found []memorystore.Note
	matches := map[string]int{}
	for _, note := range slices.Backward(notes) {
		matches[note.ID] = fulltext.Count(note.Text, query)
		if query == "" || matches[note.ID] > 0 {
			found = append(found, note)
		}
	}
	slices.SortStableFunc(found, func(a, b memorystore.Note) int { return cmp.Compare(matches[b.ID], matches[a.ID]) })
	return found
}

// pageOf lists the notes from an offset on, and says how to get those that do not fit.
func pageOf(notes []memorystore.Note, offset int) string {
	var page strings.Builder
	for i := max(offset, 0); i < len(notes); i++ {
		if page.Len() >= maxNoteBytes {
			fmt.Fprintf(&page, "More notes: %d. Call recall again with offset %d.\n", len(notes)-i, i)
			break
		}
		fmt.Fprintf(&page, "Note %s: %s\n", notes[i].ID, notes[i].Text)
	}
	return page.String()
}

// otherChats falls back on single words, the longest first, since a model asks in whole phrases.
func (m mind) otherChats(ctx context.Context, own, query string) ([]store.Hit, error) {
	single := strings.Fields(query)
	slices.SortStableFunc(single, func(a, b string) int { return len(b) - len(a) })
	for _, sought := range append([]string{query}, single[:min(len(single), 4)]...) {
		hits, err := m.search(ctx, sought)
		hits = slices.DeleteFunc(hits, func(hit store.Hit) bool { return hit.ChatID == own })
		if err != nil || len(hits) > 0 {
			return hits[:min(len(hits), maxTurns)], err
		}
	}
	return nil, nil
}
