package chat

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A SetAside keeps some earlier parts of a chat from one model, whose service has refused them.
// The parts stay in the history, so the user and other models still see them.
type SetAside struct {
	Model Model `json:"model"`
	// Parts says, by each part's ID, how many bytes of its start the model still gets.
	Parts map[string]int `json:"parts"`
}

// A Part is one text or picture that a model is sent.
type Part struct {
	// ID comes from the content, so it holds in a copy of the chat, whose entries are numbered anew.
	ID   string
	Kind PartKind
	// Name is how the user knows it: a file's name, or its first words.
	Name string
	// Size is how many bytes of it the model gets.
	Size int
	// Fresh is set if no request that held it has been answered.
	Fresh bool
}

// A PartKind says where a part comes from.
type PartKind int

const (
	// PartRequest is the user's latest message.
	PartRequest PartKind = iota
	// PartMessage is any other message of the user.
	PartMessage
	// PartWords are what the model or Gander has written, and the user's notes.
	PartWords
	// PartMaterial is a result, an attachment or a hint.
	PartMaterial
	// PartPicture is an image in a result or an attachment.
	PartPicture
)

const (
	partNameLength = 40

	asideText = "(This is set aside, because the service that runs you refused it. The user has been told. " +
		"Do not fetch it again. If you cannot do without it, say so.)"
	asideImageText = "\n(An image was here. It is set aside, because the service that runs you refused it. Do not fetch it again.)"
	shortenedText  = "\n(Only its start fits here, and the rest is set aside. Say so if that may matter.)"
)

// NewPart describes a text. One without a name goes by its first words.
func NewPart(kind PartKind, name, text string) Part {
	sum := sha256.Sum256([]byte(text))
	if name == "" {
		name = "“" + Excerpt(Head(text, 1000), partNameLength) + "”"
	} else {
		name = Excerpt(name, 2*partNameLength)
	}
	return Part{ID: fmt.Sprintf("%x", sum[:12]), Kind: kind, Name: name, Size: len(text)}
}

// Parts lists what a model is still sent of a history, the newest first. Equal texts are one part.
func Parts(entries []Entry, model Model) []Part {
	var parts []Part
	listed := map[string]bool{}
	walk := partWalk{model: model, visit: func(part Part) {
		if !listed[part.ID] {
			listed[part.ID] = true
			parts = append(parts, part)
		}
	}}
	walk.through(WithoutRewound(entries))
	return parts
}

// IsSetAside reports whether a text from outside of the history, such as a note, is kept from a model.
func IsSetAside(entries []Entry, model Model) func(text string) bool {
	aside := map[string]bool{}
	for _, entry := range entries {
		if entry.SetAside != nil && entry.SetAside.Model == model {
			for id := range entry.SetAside.Parts {
				aside[id] = true
			}
		}
	}
	return func(text string) bool { return len(aside) > 0 && aside[NewPart(PartWords, "", text).ID] }
}

// WithoutSetAside returns the live history with a note in the place of each part that is kept from a model.
func WithoutSetAside(entries []Entry, model Model) []Entry {
	entries = WithoutRewound(entries)
	isForModel := func(entry Entry) bool { return entry.SetAside != nil && entry.SetAside.Model == model }
	if !slices.ContainsFunc(entries, isForModel) {
		return entries
	}
	walk := partWalk{model: model, visit: func(Part) {}}
	return walk.through(entries)
}

// A partWalk goes through a history from its end, so it meets each [SetAside] before the parts that it is about.
type partWalk struct {
	model Model
	// visit hears of each part that the model still gets some of.
	visit func(Part)

	// kept is as in [SetAside.Parts].
	kept map[string]int
	// names holds the calls' names, by their ids.
	names map[string]string
	// replies counts the replies that the walk has passed.
	replies int
	// prompted is set once the walk has passed the user's latest message.
	prompted bool
}

// through returns a copy of the history as the model gets it.
func (w *partWalk) through(stored []Entry) []Entry {
	w.kept = map[string]int{}
	w.names = callNames(stored)
	entries := slices.Clone(stored)
	for i, entry := range slices.Backward(stored) {
		if entry.Compaction != nil {
			w.compaction(entries[:i+1], stored[:i])
			break
		}
		entries[i] = w.entry(entry)
	}
	return entries
}

// compaction handles the last of the entries, and what outlasts it: the request that it repeats, and hints that were
// still to go out.
func (w *partWalk) compaction(entries, storedBefore []Entry) {
	last := &entries[len(entries)-1]
	compaction := *last.Compaction
	if compaction.Told == "" {
		return
	}
	summary := w.text(PartWords, "", compaction.Summary)
	passedPrompt, passedReply := false, false
	for i, entry := range slices.Backward(storedBefore) {
		isInRequest := (entry.Prompt != "" || entry.Steer != "") && !passedPrompt
		isUnsentHint := entry.Hint != nil && !passedReply
		if entry.SetAside != nil || isInRequest || isUnsentHint {
			entries[i] = w.entry(entry)
		}
		if entry.Reply != nil {
			w.replies++
			passedReply = true
		}
		passedPrompt = passedPrompt || entry.Prompt != ""
	}

	request := strings.TrimSpace(LatestRequest(storedBefore))
	notes, repeatsRequest := strings.CutSuffix(compaction.Told, request)
	compaction.Told = strings.Replace(notes, compaction.Summary, summary, 1)
	if repeatsRequest {
		compaction.Told += strings.TrimSpace(LatestRequest(entries))
	}
	last.Compaction = &compaction
}

// entry returns one entry as the model gets it.
func (w *partWalk) entry(entry Entry) Entry {
	switch {
	case entry.SetAside != nil && entry.SetAside.Model == w.model:
		for id, size := range entry.SetAside.Parts {
			if later, isKnown := w.kept[id]; !isKnown || size < later {
				w.kept[id] = size
			}
		}
	case entry.Prompt != "" && !w.prompted:
		w.prompted = true
		entry.Prompt = w.text(PartRequest, "", entry.Prompt)
	case entry.Prompt != "":
		entry.Prompt = w.text(PartMessage, "", entry.Prompt)
	case entry.Steer != "":
		entry.Steer = w.text(PartMessage, "", entry.Steer)
	case entry.Nudge != "":
		entry.Nudge = w.text(PartMaterial, "", entry.Nudge)
	case entry.Hint != nil:
		hint := *entry.Hint
		hint.Told = w.text(PartMaterial, cmp.Or(hint.Skill, hint.Folder), hint.Told)
		entry.Hint = &hint
	case entry.Undo != nil:
		undo := *entry.Undo
		undo.Told = w.text(PartWords, "", undo.Told)
		entry.Undo = &undo
	case entry.Rewind != nil:
		rewind := *entry.Rewind
		rewind.Told = w.text(PartWords, "", rewind.Told)
		entry.Rewind = &rewind
	case entry.Digest != nil:
		entry.Digest = &Digest{Calls: entry.Digest.Calls, Summary: w.text(PartWords, "", entry.Digest.Summary)}
	case entry.Reply != nil:
		entry.Reply = w.reply(*entry.Reply)
		w.replies++
	case entry.Result != nil:
		entry.Result = w.result(*entry.Result)
	}
	entry.Files = slices.Clone(entry.Files)
	for i, file := range entry.Files {
		entry.Files[i].Told, entry.Files[i].Images = w.material(file.Name, file.Told, file.Images)
	}
	return entry
}

func (w *partWalk) reply(stored Reply) *Reply {
	reply := stored
	reply.Text = w.text(PartWords, "", stored.Text)
	changed := reply.Text != stored.Text
	if stored.Model == w.model && w.text(PartWords, "", stored.Reasoning) != stored.Reasoning {
		changed = true
	}
	reply.Calls = slices.Clone(stored.Calls)
	for i, call := range stored.Calls {
		if text := w.text(PartWords, w.names[call.ID], string(call.Arguments)); text != string(call.Arguments) {
			// Arguments have to stay an object.
			// Text can always be written as JSON.
			reply.Calls[i].Arguments, _ = json.Marshal(map[string]string{"set_aside": text})
			changed = true
		}
	}
	if changed {
		// What a provider wants back is signed for the reply as it was, so this one goes out as another model's would.
		reply.Model = Model{}
	}
	return &reply
}

func (w *partWalk) result(result Result) *Result {
	// The model sees no result of an app's call, or of a check.
	if name, isModels := w.names[result.CallID]; isModels {
		result.Text, result.Images = w.material(name, result.Text, result.Images)
	}
	return &result
}

// material returns a result or an attachment as the model gets it.
func (w *partWalk) material(name, text string, images []Image) (string, []Image) {
	text = w.text(PartMaterial, name, text)
	var shown []Image
	for _, image := range images {
		if w.text(PartPicture, name, image.File) == image.File {
			shown = append(shown, image)
		} else {
			text += asideImageText
		}
	}
	return text, shown
}

// text returns what the model gets of one part.
func (w *partWalk) text(kind PartKind, name, text string) string {
	if text == "" {
		return ""
	}
	part := NewPart(kind, name, text)
	part.Fresh = w.replies == 0
	if size, isAside := w.kept[part.ID]; isAside {
		if size <= 0 {
			return asideText
		}
		part.Size = size
		text = Head(text, size) + shortenedText
	}
	w.visit(part)
	return text
}

// callNames returns the name by which the user knows each call, by the call's id.
func callNames(entries []Entry) map[string]string {
	names := map[string]string{}
	for _, entry := range entries {
		if entry.Reply != nil {
			for _, call := range entry.Reply.Calls {
				names[call.ID] = cmp.Or(call.Action.Object, Humanise(call.Tool))
			}
		}
	}
	return names
}
