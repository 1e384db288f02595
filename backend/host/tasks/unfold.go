package tasks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/host/attachments"
	"gander/backend/model/compact"
)

const (
	// readTool is the tool with which a model reads a long attachment.
	readTool = "read_file"
	// Attachments may take this much of a window. The rest is for talking about them.
	attachedPercent = 70
	// The attachments' room is halved at most so often, for a model that refuses them as too long.
	maxShrinks = 3

	cutNote    = "\n(Only its start fits here, and the rest is left out. Say so if that may matter.)"
	noRoomNote = "(It is left out, because there is no room for it.)"
)

// An unfolder is the state of [stepper.unfold], which puts the text of long attachments into the messages of a model
// that has no tool to read them.
//
// That happens for each request, and nothing of it is stored in the history, since the chat's mode and model can
// change after a file was sent.
type unfolder struct {
	// needed is set while the model lacks the tool.
	needed bool
	// used is set if the latest request held such text.
	used    bool
	shrinks int
}

// shrink halves the room for attachments, and reports whether that may help a request that was too long.
func (u *unfolder) shrink() bool {
	if !u.used || u.shrinks == maxShrinks {
		return false
	}
	u.shrinks++
	return true
}

// unfold returns the messages with as much of each long attachment as the window allows. Later messages are served
// first. The same attachments always give the same text, so that the provider's cache holds.
func (s *stepper) unfold(ctx context.Context, messages []chat.Message, system string) []chat.Message {
	s.unfolder.used = false
	if !s.unfolder.needed {
		return messages
	}
	folded := foldedFiles(s.session.Entries())
	if folded == nil {
		return messages
	}
	window := s.Models.Facts(s.session.Summary().Model).Window
	most := window * compact.BytesPerToken * attachedPercent / 100
	room := most>>s.unfolder.shrinks - len(system)
	messages = slices.Clone(messages)
	for i, message := range slices.Backward(messages) {
		files := slices.DeleteFunc(slices.Clone(folded), func(file chat.Attachment) bool {
			return !strings.Contains(message.Text, file.Told)
		})
		if len(files) > 0 {
			s.unfolder.used = true
			messages[i].Text = s.unfoldIn(ctx, message.Text, files, room-len(message.Text), most)
			room -= len(messages[i].Text)
		}
	}
	return messages
}

func foldedFiles(entries []chat.Entry) []chat.Attachment {
	var folded []chat.Attachment
	for _, entry := range entries {
		for _, file := range entry.Files {
			if attachments.IsFolded(file) {
				folded = append(folded, file)
			}
		}
	}
	return folded
}

// unfoldIn shares the room among the files of one message. Short ones go in whole, and long ones get equal parts
// of the rest.
func (s *stepper) unfoldIn(ctx context.Context, message string, files []chat.Attachment, room, most int) string {
	reader := attachments.Reader{IsBlind: s.isBlind(), Redact: s.Secrets.Redact}
	texts := map[string]string{}
	for _, file := range files {
		texts[file.File] = attachments.WholeText(ctx, s.session.Files(), file, most, reader)
	}
	slices.SortStableFunc(files, func(a, b chat.Attachment) int {
		return cmp.Compare(len(texts[a.File]), len(texts[b.File]))
	})

	var replacements []string
	for i, file := range files {
		text := texts[file.File]
		share := max(room, 0) / (len(files) - i)
		if len(text) > share {
			text = startOf(text, share)
			notify(s.session, &chat.Problem{
				Phrase: chat.NewPhrase("problem.attachmentCut", "name", file.Name),
				Remedy: chat.RemedyModel,
				Calm:   true,
			})
		}
		room -= len(text)
		unfolded := fmt.Sprintf("<attached name=%q>\n%s\n</attached>", file.Name, text)
		replacements = append(replacements, file.Told, unfolded)
	}
	return strings.NewReplacer(replacements...).Replace(message)
}

// startOf cuts a text to a size, between two lines if it has them, and says so.
func startOf(text string, size int) string {
	if size <= len(cutNote) {
		return noRoomNote
	}
	start := chat.Head(text, size-len(cutNote))
	if end := strings.LastIndexByte(start, '\n'); end > len(start)*9/10 {
		start = start[:end]
	}
	return start + cutNote
}
