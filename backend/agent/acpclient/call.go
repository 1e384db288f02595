package acpclient

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/invisible"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

// A call is one of the agent's tool calls, as its updates have left it.
type call struct {
	acp.SessionUpdateToolCall
	// id is Gander's own id for the call.
	id string
	// stored is set once the call is in the history, and closed once its result is.
	stored, closed bool
	began          time.Time
	why            chat.Phrase
}

func patch[T any](field *T, with acp.Patch[T]) {
	if value, set := with.Value(); set {
		*field = value
	}
}

func (c *call) apply(update acp.ToolCallUpdate) {
	patch(&c.Content, update.Content)
	patch(&c.Kind, update.Kind)
	patch(&c.Locations, update.Locations)
	patch(&c.RawInput, update.RawInput)
	patch(&c.RawOutput, update.RawOutput)
	patch(&c.Status, update.Status)
	patch(&c.Title, update.Title)
	if name := update.Name.Ptr(); name != nil {
		c.Name = name
	}
}

func (c *call) input() map[string]json.RawMessage {
	return tool.DecodeLoosely[map[string]json.RawMessage](c.RawInput)
}

func (c *call) onlyReads() bool {
	reading := []acp.ToolKind{acp.ToolKindRead, acp.ToolKindSearch, acp.ToolKindThink, acp.ToolKindFetch}
	return slices.Contains(reading, c.Kind)
}

// mayLast reports whether the call could do more than change files, which is all that Gander can undo.
func (c *call) mayLast() bool {
	undoable := []acp.ToolKind{acp.ToolKindEdit, acp.ToolKindDelete, acp.ToolKindMove, acp.ToolKindSwitchMode}
	return !c.onlyReads() && !slices.Contains(undoable, c.Kind)
}

// command returns the command line that the call would run, which some agents give as a list of words.
func (c *call) command() string {
	given := c.input()["command"]
	line := cmp.Or(tool.DecodeLoosely[string](given), strings.Join(tool.DecodeLoosely[[]string](given), " "))
	switch c.Kind {
	case acp.ToolKindExecute:
		// Gemini CLI gives the command only as the title.
		return cmp.Or(line, c.Title)
	case acp.ToolKindOther, "":
		return line
	default:
		return ""
	}
}

func (c *call) place() string {
	for _, content := range c.Content {
		if content.Diff != nil {
			return content.Diff.Path
		}
	}
	if len(c.Locations) > 0 {
		return c.Locations[0].Path
	}
	return ""
}

func (c *call) action(folder, source string) chat.Action {
	action := chat.Action{Verb: chat.VerbUse, Object: cmp.Or(c.Title, c.tool()), Source: source}
	verb := map[acp.ToolKind]chat.Verb{
		acp.ToolKindRead:   chat.VerbRead,
		acp.ToolKindEdit:   chat.VerbEdit,
		acp.ToolKindDelete: chat.VerbTrash,
		acp.ToolKindMove:   chat.VerbMove,
	}[c.Kind]
	if command := c.command(); command != "" {
		action.Verb = chat.VerbRun
		action.Object = command
	} else if place := c.place(); place != "" && verb != "" && len(c.Locations) <= 1 {
		action.Verb = verb
		action.Object = fence.Short(folder, place)
	}
	action.Object = chat.Excerpt(invisible.Reveal(action.Object), 120)
	return action
}

func (c *call) tool() string {
	return chat.LegalToolName(cmp.Or(orEmpty(c.Name), string(c.Kind), "tool"))
}

// arguments returns the call's input as a JSON object, which other models need it to be.
func (c *call) arguments() json.RawMessage {
	if c.input() == nil {
		return json.RawMessage("{}")
	}
	return c.RawInput
}

func (c *call) preview(action chat.Action) chat.Preview {
	preview := chat.Preview{CallID: c.id, Action: action, Command: c.command(), Place: c.place()}
	for _, content := range c.Content {
		if diff := content.Diff; diff != nil {
			preview.Diff += text.Diff(orEmpty(diff.OldText), diff.NewText)
			if diff.Path != preview.Place {
				preview.Fields = append(preview.Fields, chat.Field{Label: chat.Humanise("path"), Value: diff.Path})
			}
		}
	}
	if preview.Diff != "" {
		return preview
	}
	input := c.input()
	for _, name := range slices.Sorted(maps.Keys(input)) {
		if name != "command" || preview.Command == "" {
			value := cmp.Or(tool.DecodeLoosely[string](input[name]), string(input[name]))
			preview.Fields = append(preview.Fields, chat.Field{Label: chat.Humanise(name), Value: value})
		}
	}
	if words := c.output().Text; len(input) == 0 && words != "" {
		preview.Fields = []chat.Field{{Label: action.Source, Value: words}}
	}
	return preview
}

func (c *call) output() (output tool.Output) {
	var parts []string
	for _, content := range c.Content {
		switch {
		case content.Diff != nil:
			diff := content.Diff
			parts = append(parts, diff.Path+"\n"+text.Diff(orEmpty(diff.OldText), diff.NewText))
		case content.Content == nil:
		case content.Content.Content.Image != nil:
			image := content.Content.Content.Image
			// Data that cannot be decoded is no image, and the gate says that it is left out.
			data, _ := base64.StdEncoding.DecodeString(image.Data)
			output.Pictures = append(output.Pictures, tool.Picture{Data: data, MediaType: image.MimeType})
		default:
			parts = append(parts, textOf(content.Content.Content))
		}
	}
	output.Text = cmp.Or(strings.Join(parts, "\n"), tool.DecodeLoosely[string](c.RawOutput), string(c.RawOutput))
	return output
}

func textOf(block acp.ContentBlock) string {
	switch {
	case block.Text != nil:
		return block.Text.Text
	case block.ResourceLink != nil:
		return block.ResourceLink.Uri
	case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
		return block.Resource.Resource.TextResourceContents.Text
	default:
		return ""
	}
}

func orEmpty(value *string) string {
	if value == nil {
		return ""
	}
	return *value
}
