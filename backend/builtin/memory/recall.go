package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/history/fulltext"
	"gander/backend/history/store"
	"gander/backend/library/memorystore"
	"gander/backend/safety/fence"
)

// RecallTool is the name of the tool that finds notes.
const RecallTool = "recall"

const (
	// maxNoteBytes is how much of one result the notes may take.
	maxNoteBytes = 8000
	maxTurns     = 8
	excerptBytes = 400
)

// Search finds the turns of chats that have every word of a query.
type Search func(ctx context.Context, query string) ([]store.Hit, error)

type recallInput struct {
	Query  string `json:"query"`
	Offset int    `json:"offset,omitempty"`

	notes  memorystore.Store
	search Search
}

func (recallInput) Spec() tool.Spec {
	return tool.Spec{Name: RecallTool, Reach: tool.ReachWindow, ReadOnly: true, Decoding: tool.DecodeLenient}
}

func (in recallInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbRecall, in.Query)
}

func (in recallInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.Query) }

func (in recallInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	query := chat.Head(strings.TrimSpace(in.Query), 200)
	notes, notesErr := in.notes.For(call.Folder)
	hits, searchErr := in.otherChats(ctx, call.ChatID, query)
	err := errors.Join(notesErr, searchErr)

	var text strings.Builder
	text.WriteString(pageOf(matching(notes, query), in.Offset))
	for _, hit := range hits {
		writeHit(&text, hit, query)
	}
	if text.Len() == 0 {
		const nothing = "Nothing was found. Try another word, or an empty query to list all notes (%d)."
		return tool.Output{Text: fmt.Sprintf(nothing, len(notes))}, err
	}
	// An earlier reply may have quoted untrusted text.
	return tool.Output{Text: text.String(), Private: true, Untrusted: len(hits) > 0}, err
}

// writeHit quotes a turn's passages that match, and its question and last answer, which say the most.
func writeHit(text *strings.Builder, hit store.Hit, query string) {
	fmt.Fprintf(text, "\nIn the chat %q, on %s:\n", hit.Title, hit.Turn.Time.Format("2006-01-02"))
	for i, passage := range hit.Turn.Passages {
		isFirstOrLast := i == 0 || i == len(hit.Turn.Passages)-1
		isWanted := isFirstOrLast || fulltext.Count(passage.Text, query) > 0
		if passage.Seq <= 0 || !isWanted {
			continue
		}
		speaker := "You"
		if passage.User {
			speaker = "User"
		}
		snippet := fulltext.Around(passage.Text, query, excerptBytes)
		fmt.Fprintf(text, "%s: %s\n", speaker, snippet.Before+snippet.Match+snippet.After)
	}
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

// otherChats searches all chats but the calling one. If the whole query finds nothing, it tries single words,
// the longest first, since a model asks in whole phrases.
func (in recallInput) otherChats(ctx context.Context, ownID, query string) ([]store.Hit, error) {
	single := strings.Fields(query)
	slices.SortStableFunc(single, func(a, b string) int { return len(b) - len(a) })
	for _, sought := range append([]string{query}, single[:min(len(single), 4)]...) {
		hits, err := in.search(ctx, sought)
		hits = slices.DeleteFunc(hits, func(hit store.Hit) bool { return hit.ChatID == ownID })
		if err != nil || len(hits) > 0 {
			return hits[:min(len(hits), maxTurns)], err
		}
	}
	return nil, nil
}
