package transcript

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/history/export"
	"gander/backend/model/compact"
	"gander/backend/platform/invisible"
	"gander/backend/platform/picture"
)

const (
	// These two limits are the gate's, so that an old result takes no more room than a new one.
	maxResultBytes = 50_000
	excerptBytes   = 8_000

	maxTitleLength = 80
	noResultText   = "The other app recorded no result for this call. Check what it did before you repeat it."
)

// A builder turns messages, in the order that they were written, into a history.
type builder struct {
	Chat
	files Files
	// err is the first failure to keep a file.
	err error

	now    time.Time
	inTask bool
	// firstPrompt is the user's first message.
	firstPrompt string
	// waiting holds the ids of the calls that have no result yet.
	waiting []string
	// ownIDs holds Gander's id for each call, by the other agent's.
	ownIDs map[string]string
	// startsAt holds the index of the entry at which each of Pi's records begins.
	startsAt map[string]int
}

func newBuilder(files Files) *builder {
	return &builder{files: files, ownIDs: map[string]string{}, startsAt: map[string]int{}}
}

// setTime dates the entries that follow, unless the time is implausible.
func (b *builder) setTime(moment time.Time) {
	if moment.Year() > 1970 && moment.Year() < 9999 {
		b.now = moment
		b.Created = cmp.Or(b.Created, moment)
	}
}

func (b *builder) add(entry chat.Entry) {
	if !b.inTask && entry.Prompt == "" {
		b.Entries = append(b.Entries, chat.Entry{Time: b.now, Resume: &chat.Resume{}})
	}
	entry.Time = b.now
	b.inTask = true
	b.Updated = b.now
	b.Entries = append(b.Entries, entry)
}

func (b *builder) endTask() {
	if !b.inTask {
		return
	}
	last := b.Entries[len(b.Entries)-1].Time
	for _, id := range b.waiting {
		result := chat.Result{CallID: id, Outcome: chat.OutcomeInterrupted, Text: noResultText}
		b.Entries = append(b.Entries, chat.Entry{Time: last, Result: &result})
	}
	b.Entries = append(b.Entries, chat.Entry{Time: last, End: &chat.End{Reason: chat.ReasonDone}})
	b.inTask = false
	b.waiting = nil
}

func (b *builder) prompt(content blocks) {
	entry := chat.Entry{Prompt: strings.TrimSpace(content.text())}
	for _, image := range b.images(content) {
		entry.Files = append(
			entry.Files,
			chat.Attachment{
				Name:   "image",
				File:   image.File,
				Told:   "(An image is attached.)",
				Images: []chat.Image{image},
			},
		)
	}
	if entry.Prompt == "" && entry.Files == nil {
		return
	}
	entry.Prompt = cmp.Or(entry.Prompt, "image")
	b.firstPrompt = cmp.Or(b.firstPrompt, entry.Prompt)
	b.endTask()
	b.add(entry)
}

// expand adds what a slash command stands for to the message that gave it, and reports whether the last was one.
func (b *builder) expand(text string) bool {
	if len(b.Entries) == 0 {
		return false
	}
	last := &b.Entries[len(b.Entries)-1]
	command, _, _ := strings.Cut(last.Prompt, " ")
	if !strings.HasPrefix(command, "/") || command == "/compact" || command == "/summarize" {
		return false
	}
	last.Prompt += "\n\n" + text
	return true
}

// reply returns the reply that is being written, since agents record one in several pieces.
func (b *builder) reply() *chat.Reply {
	if !b.inTask || b.Entries[len(b.Entries)-1].Reply == nil {
		b.add(chat.Entry{Reply: &chat.Reply{}})
	}
	return b.Entries[len(b.Entries)-1].Reply
}

func (b *builder) say(text string) {
	text = strings.TrimSpace(text)
	if text != "" {
		reply := b.reply()
		reply.Text = strings.TrimPrefix(reply.Text+"\n\n"+text, "\n\n")
	}
}

func (b *builder) think(text string) {
	if text != "" {
		b.reply().Reasoning += text
	}
}

// answer takes the assistant's blocks in Claude Code's and Pi's words.
func (b *builder) answer(content blocks) {
	for _, one := range content {
		switch {
		case one.isText():
			b.say(one.Text)
		case one.Type == "thinking", one.Type == "reasoning":
			b.think(one.Thinking + one.Text)
		case one.Type == "tool_use":
			b.call(one.ID, one.Name, one.Input)
		case one.Type == "toolCall":
			b.call(one.ID, one.Name, one.Arguments)
		case one.Type != "redacted_thinking":
			b.Unknown++
		}
	}
}

func (b *builder) call(id, tool string, arguments json.RawMessage) {
	arguments = bytes.TrimSpace(arguments)
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = json.RawMessage("{}")
	} else if arguments[0] != '{' || !json.Valid(arguments) {
		arguments = oneArgument("input", string(arguments))
	}
	action := chat.Action{Verb: chat.VerbUse, Object: chat.Excerpt(chat.Humanise(tool), maxTitleLength)}
	var given struct{ Command, Cmd string }
	decode(arguments, &given)
	if given.Command+given.Cmd != "" && !strings.Contains(tool, "editor") {
		action = chat.Action{Verb: chat.VerbRun, Object: chat.Excerpt(cmp.Or(given.Command, given.Cmd), maxTitleLength)}
	}
	call := chat.Call{ID: chat.NewCallID(), Tool: tool, Arguments: arguments, Action: action}
	reply := b.reply()
	reply.Calls = append(reply.Calls, call)
	b.waiting = append(b.waiting, call.ID)
	b.ownIDs[id] = call.ID
}

func oneArgument(name, value string) json.RawMessage {
	// Text can always be written as JSON.
	arguments, _ := json.Marshal(map[string]string{name: value})
	return arguments
}

func (b *builder) result(id string, content blocks, failed bool) {
	i := slices.Index(b.waiting, b.ownIDs[id])
	if i < 0 {
		b.Unknown++
		return
	}
	result := chat.Result{
		CallID:  b.waiting[i],
		Outcome: chat.OutcomeDone,
		Text:    content.text(),
		Images:  b.images(content),
	}
	b.waiting = slices.Delete(b.waiting, i, i+1)
	if failed {
		result.Outcome = chat.OutcomeFailed
	}
	if whole := result.Text; len(whole) > maxResultBytes {
		path := b.keep(chat.NewID()+".txt", []byte(invisible.Reveal(whole)))
		result.Text = fmt.Sprintf("%s\n\n[… The middle of this %d-byte result is left out; all of it is in %s …]\n\n%s",
			chat.Head(whole, excerptBytes), len(whole), path, chat.Tail(whole, excerptBytes))
	}
	b.add(chat.Entry{Result: &result})
}

// summarise has the model go on from the other agent's summary, while the user still sees everything.
func (b *builder) summarise(summary string) {
	summary = strings.TrimSpace(summary)
	if summary != "" {
		b.add(chat.Entry{Compaction: compact.From(summary)})
	}
}

// images keeps the images among some blocks. A block that is neither text nor an image that a model could be shown
// counts as unknown.
func (b *builder) images(content blocks) (images []chat.Image) {
	for _, one := range content {
		if one.isText() {
			continue
		}
		data, err := base64.StdEncoding.DecodeString(one.base64())
		if err == nil && one.isImage() {
			data, err = picture.Fit(data)
		}
		image := chat.Image{File: chat.NewID() + ".image", MediaType: http.DetectContentType(data), Bytes: len(data)}
		if err != nil || !one.isImage() || !chat.IsImageType(image.MediaType) {
			b.Unknown++
			continue
		}
		b.keep(image.File, data)
		images = append(images, image)
	}
	return images
}

func (b *builder) keep(name string, data []byte) string {
	path, err := b.files(name, data)
	b.err = cmp.Or(b.err, err)
	return path
}

func (b *builder) finish() (Chat, error) {
	b.endTask()
	firstLine, _, _ := strings.Cut(b.firstPrompt, "\n")
	title := cmp.Or(strings.TrimSpace(b.Title), firstLine, string(b.App))
	b.Title = chat.Excerpt(invisible.Reveal(title), maxTitleLength)
	var err error
	b.Entries, err = export.Disarmed(b.Entries)
	return b.Chat, cmp.Or(b.err, err)
}
