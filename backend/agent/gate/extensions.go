package gate

import (
	"bytes"
	"cmp"
	"fmt"
	"log/slog"
	"mime"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
)

const maxFileNameBytes = 100

var unfitForAName = regexp.MustCompile(`[^\p{L}\p{N}._-]+`)

// checkRecipient has a call ask if its arguments may carry the chat's private text to a service that has had no yes.
// A tool that only reads sends them all the same, as a search does its query.
func (g Gate) checkRecipient(c *pendingCall, grants []chat.Grant, safety settings.Safety) {
	recipient := c.tool.Recipient
	// An app knows nothing of the chat but what its own extension was given.
	if recipient == "" || g.toApp != nil || bytes.Equal(c.Arguments, []byte("{}")) {
		return
	}
	if !mayReach(recipient, grants, safety) && !slices.Contains(c.destinations, recipient) && g.knewPrivateText(c) {
		c.destinations = append(c.destinations, recipient)
	}
}

// knewPrivateText reports whether the model, when it wrote a call, had read something private that came from elsewhere.
func (g Gate) knewPrivateText(c *pendingCall) bool {
	isThisCall := func(call chat.Call) bool { return call.ID == c.ID }
	for _, entry := range g.Chat.Entries() {
		switch {
		case entry.Reply != nil && slices.ContainsFunc(entry.Reply.Calls, isThisCall):
			return false
		case entry.Files != nil, entry.Result != nil && entry.Result.Private && entry.Result.From != c.tool.Recipient:
			return true
		}
	}
	return false
}

// withRecipient names the service in the dialog of a call that checkRecipient has held up.
func (c *pendingCall) withRecipient(preview chat.Preview) chat.Preview {
	if recipient := c.tool.Recipient; recipient != "" && slices.Contains(c.destinations, recipient) {
		preview.Destinations = append(slices.Clip(preview.Destinations), chat.Destination{Name: recipient, Sends: true})
		preview.Effects = append(
			slices.Clip(preview.Effects),
			chat.Effect{Phrase: chat.NewPhrase("effect.warnsOnce", "place", recipient)},
		)
	}
	return preview
}

// deliver passes an output's notice to the chat and saves its files. It returns the text, with the files named.
func (g Gate) deliver(output tool.Output) string {
	if output.Notice != nil {
		_ = g.Chat.Notice(output.Notice) // if the disk is failing, the result will say so
	}
	lines := []string{output.Text}
	for _, file := range output.Files {
		lines = append(lines, g.saveFile(file))
	}
	return strings.Join(lines, "\n")
}

// allowRecipient makes a yes hold for the rest of the chat, as its dialog has said.
func (g Gate) allowRecipient(c *pendingCall) {
	recipient := c.tool.Recipient
	chatID := g.Chat.Summary().GrantedTo()
	if recipient == "" || !slices.Contains(c.approved.destinations, recipient) {
		return
	}
	book, _ := g.Grants.Read() // saving fails too, and says why
	if mayReach(recipient, book.For(chatID), settings.Safety{}) {
		return
	}
	if err := g.saveOffer([]chat.Grant{{ChatID: chatID, Destination: recipient}}, ""); err != nil {
		slog.Warn("the yes to a service was not saved, so it counts once", "error", err)
	}
}

// saveFile puts a file beside the chat, and says where. Its content is part of its name, so it replaces no other.
func (g Gate) saveFile(file tool.File) string {
	name := cmp.Or(chat.Tail(unfitForAName.ReplaceAllString(file.Name, "_"), maxFileNameBytes), "file")
	if endings, _ := mime.ExtensionsByType(file.MediaType); len(filepath.Ext(name)) < 2 && len(endings) > 0 {
		name += endings[0]
	}
	about := fmt.Sprintf("A file of %d bytes (%s)", len(file.Data), cmp.Or(file.MediaType, "of no stated type"))
	path, err := g.Chat.Attach(hashOf(string(file.Data))+"-"+name, file.Data)
	if err != nil {
		return fmt.Sprintf("(%s could not be saved: %v.)", about, err)
	}
	return fmt.Sprintf("(%s is saved at %s, where you can read or copy it.)", about, path)
}
