package host

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/history/store"
	"gander/backend/model/compact"
	"gander/backend/office/docread"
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

// An unfolder puts the text of long attachments into the messages of a model that has no tool to read them.
//
// It works on each request and stores nothing in the history, since the chat's mode and model can change after a file was sent.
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

// isFolded reports whether the model was given less than the whole file, and told to read on.
func isFolded(file chat.Attachment) bool {
	return strings.Contains(file.Told, longNote) || strings.Contains(file.Told, docread.ReadOn)
}

// unfold returns the messages with as much of each long attachment as the window allows. Later messages are served first.
// The same attachments always give the same text, so that the provider's cache holds.
func (s *stepper) unfold(ctx context.Context, messages []chat.Message, system string) []chat.Message {
	s.unfolder.used = false
	if !s.unfolder.needed {
		return messages
	}
	var folded []chat.Attachment
	for _, entry := range s.owner.Entries() {
		for _, file := range entry.Files {
			if isFolded(file) {
				folded = append(folded, file)
			}
		}
	}
	if folded == nil {
		return messages
	}

	window := s.host.Models.Facts(s.owner.Summary().Model).Window
	most := window * compact.BytesPerToken * attachedPercent / 100
	room := most>>s.unfolder.shrinks - len(system)
	messages = slices.Clone(messages)
	for i, message := range slices.Backward(messages) {
		files := slices.DeleteFunc(
			slices.Clone(folded),
			func(file chat.Attachment) bool { return !strings.Contains(message.Text, file.Told) },
		)
		if len(files) > 0 {
			s.unfolder.used = true
			messages[i].Text = s.unfoldIn(ctx, message.Text, files, room-len(message.Text), most)
			room -= len(messages[i].Text)
		}
	}
	return messages
}

// toSummarise returns a history's messages for a summary.
// If the user's latest is to go on after that, it stays as it is stored, and is unfolded anew.
func (s *stepper) toSummarise(ctx context.Context, entries []chat.Entry, system string, goesOn bool) []chat.Message {
	stored := chat.Messages(entries, s.model)
	messages := s.unfold(ctx, stored, system)
	if last := len(stored) - 1; goesOn && stored[last].Role == chat.RoleUser {
		messages[last] = stored[last]
	}
	return messages
}

// unfoldIn shares the room among the files of one message: short ones go in whole, and long ones get equal parts of the rest.
func (s *stepper) unfoldIn(ctx context.Context, message string, files []chat.Attachment, room, most int) string {
	texts := map[string]string{}
	for _, file := range files {
		texts[file.File] = s.owner.chats.told(wholeText(ctx, store.Attachments(s.owner.Attachments()), file, most))
	}
	slices.SortStableFunc(
		files,
		func(a, b chat.Attachment) int { return cmp.Compare(len(texts[a.File]), len(texts[b.File])) },
	)

	var replacements []string
	for i, file := range files {
		text := texts[file.File]
		share := max(room, 0) / (len(files) - i)
		if len(text) > share {
			text = startOf(text, share)
			notice := &chat.Problem{
				Phrase: chat.NewPhrase("problem.attachmentCut", "name", file.Name),
				Remedy: chat.RemedyModel,
				Calm:   true,
			}
			_ = s.owner.Notice(notice) // If the disk is failing, storing the reply will say so.
		}
		room -= len(text)
		replacements = append(
			replacements,
			file.Told,
			fmt.Sprintf("<attached name=%q>\n%s\n</attached>", file.Name, text),
		)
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

// wholeText returns at least so many bytes of an attachment's text, if it has them.
// A document's text is kept beside it, since a long PDF takes seconds to read and is needed for each message.
func wholeText(ctx context.Context, files store.Attachments, file chat.Attachment, size int) string {
	keptName := fmt.Sprintf("%.6x-%d.text", sha256.Sum256([]byte(file.File)), size)
	if kept, err := fs.ReadFile(files, keptName); err == nil {
		return string(kept)
	}
	data, err := fs.ReadFile(files, file.File)
	if err != nil {
		return "(It is not shown, because the chat's copy of it is gone.)"
	}
	content, err := docread.Read(ctx, file.File, data, docread.Selection{UpTo: size})
	if err != nil {
		return notShown(err)
	}
	if content.Kind != docread.KindText {
		_, _ = files.Save(keptName, []byte(content.Text)) // Without it, the document is read again.
	}
	return content.Text
}
