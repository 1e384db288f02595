package recipes

import (
	"cmp"
	"context"
	"strings"

	"gander/backend/agent/prompt"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/library/recipe"
	"gander/backend/model/provider"
	"gander/backend/platform/locale"
	"gander/backend/platform/secret"
)

const (
	// The model that drafts a recipe is shown so much of each message, and of the whole chat.
	draftMessageBytes = 4000
	draftChatBytes    = 24_000

	draftSchema = `{"type":"object","additionalProperties":false,"required":["title","description","prompt"],` +
		`"properties":{"title":{"type":"string"},"description":{"type":"string"},"prompt":{"type":"string"}}}`
)

// A draft is the model's answer, which fits draftSchema.
type draft struct{ Title, Description, Prompt string }

// A Drafter makes recipes from chats.
type Drafter struct {
	Chats   *session.Chats
	Tasks   *tasks.Runner
	Prompts *prompt.Templates
	Secrets *secret.Store
}

// Draft has a chat's model write the chat up as a recipe. If that fails, the draft is the user's own messages.
func (d Drafter) Draft(ctx context.Context, chatID string) (recipe.Recipe, error) {
	view, err := d.Chats.View(chatID)
	if err != nil {
		return recipe.Recipe{}, err
	}
	system, err := d.Prompts.Write(prompt.Recipe, prompt.Facts{})
	if err != nil {
		return recipe.Recipe{}, err
	}
	messages, outline := retell(view.Entries)
	request := provider.Question(chat.PurposeSummary, system, chat.Head(strings.Join(outline, "\n"), draftChatBytes))
	request.Schema = []byte(draftSchema)
	// Without a reply, each field falls back on the chat's own words.
	reply, _ := d.Tasks.SideRequest(ctx, view.Summary, request)
	unfenced := strings.TrimPrefix(strings.Trim(reply.Text, "` \n"), "json")
	drafted := tool.DecodeLoosely[draft]([]byte(unfenced))

	field := func(text, fallback string) string { return recipe.Literal(d.Secrets.Redact(cmp.Or(text, fallback))) }
	return recipe.Recipe{
		Title:       field(drafted.Title, view.Summary.Title),
		Description: field(drafted.Description, view.Summary.Title),
		Prompt:      field(drafted.Prompt, strings.Join(messages, "\n\n")),
	}, nil
}

// retell returns the user's messages, and an outline with a line for each message and each call.
func retell(entries []chat.Entry) (messages, outline []string) {
	for _, entry := range chat.VisibleEntries(entries) {
		if message := entry.Prompt + entry.Steer; message != "" {
			messages = append(messages, message)
			outline = append(outline, "User: "+chat.Head(message, draftMessageBytes))
		} else if entry.Reply != nil {
			for _, call := range entry.Reply.Calls {
				outline = append(outline, "Step: "+locale.Action(call.Action, "todo"))
			}
		}
	}
	return messages, outline
}
