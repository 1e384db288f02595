package tasks

import (
	"cmp"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/host/attachments"
	"gander/backend/host/session"
	"gander/backend/platform/invisible"
	"gander/backend/platform/locale"
)

// MaxPromptBytes is the size limit of a message. It is far more than any model takes.
const MaxPromptBytes = 8 << 20

// A UserMessage is a message of the user's, or one that a schedule or a parent task sends in the user's place.
type UserMessage struct {
	Prompt string
	// Files are the paths of the files that go with it.
	Files []string
	// MaxTurns is the chat's own if unset, or else [agent.DefaultMaxTurns].
	MaxTurns int
	// MaxRepeats is [agent.Agent.MaxRepeats].
	MaxRepeats int
	// Literal marks a message that is no command, whatever it begins with.
	Literal bool
	// Hint is told to the model along with the message.
	Hint *chat.Hint
	// Parent is set for the message that starts a sub-task.
	Parent *session.Parent
	// Unwatched marks a task that began by itself, and that should therefore wait for slow extensions.
	Unwatched bool
	// Ended, unless it is nil, is called when the task that the message began has ended.
	Ended func(chat.End)

	onlyCompacts bool
}

// An Expander acts on a message that names a recipe, a skill or an agent.
type Expander interface {
	// ExpandFirst takes the first message of a chat. A recipe changes the options that the chat begins with.
	ExpandFirst(text string, options *session.ChatOptions) (Expansion, error)
	// ExpandLater takes a message in a chat that has begun.
	ExpandLater(text, folder string) (Expansion, error)
}

// An Expansion is what a command stands for. Its zero value leaves the message as it is.
type Expansion struct {
	// Prompt, unless it is empty, takes the place of the message's text.
	Prompt string
	Hint   *chat.Hint
	// Brought holds the extensions and sub-recipes that a recipe brings to a chat that has begun.
	Brought *session.ChatOptions
}

// A parsedMessage is a message whose files have been read, and whose directive has been taken off its text.
type parsedMessage struct {
	UserMessage
	directive chat.Directive
	uploads   []attachments.Upload
	attached  []chat.Attachment
}

func parse(message UserMessage) (*parsedMessage, error) {
	uploads, err := attachments.Read(message.Files)
	if err != nil {
		return nil, err
	}
	m := &parsedMessage{UserMessage: message, uploads: uploads}
	if strings.TrimSpace(m.Prompt) == "" && uploads != nil {
		m.Prompt = uploads[0].Name
	}
	if !m.Literal {
		m.directive, m.Prompt = chat.CutDirective(m.Prompt)
	}
	if m.directive == chat.DirectiveGo && m.Prompt == "" {
		m.Prompt = locale.Text(chat.NewPhrase("dialog.goAhead"))
	}
	switch {
	case m.directive != "" && m.Prompt == "":
		return nil, chat.NewProblem("problem.bareCommand", "command", "/"+string(m.directive))
	case strings.TrimSpace(m.Prompt) == "":
		return nil, chat.NewProblem("problem.emptyMessage")
	case len(m.Prompt) > MaxPromptBytes:
		return nil, chat.NewProblem("problem.messageTooLarge", "megabytes", strconv.Itoa(MaxPromptBytes>>20))
	}
	return m, nil
}

func (m *parsedMessage) apply(expansion Expansion) {
	m.Prompt = cmp.Or(expansion.Prompt, m.Prompt)
	m.Hint = cmp.Or(expansion.Hint, m.Hint)
}

// entries returns the message as it opens a task, and as it steers a task that is at work.
func (m *parsedMessage) entries() (opening, steering []chat.Entry) {
	var rest []chat.Entry
	if m.directive != "" {
		rest = append(rest, chat.Entry{Directive: m.directive})
	}
	if m.Hint != nil {
		rest = append(rest, chat.Entry{Hint: m.Hint})
	}
	// The text may have been pasted from anywhere.
	text := invisible.Reveal(m.Prompt)
	opening = append([]chat.Entry{{Prompt: text, Files: m.attached}}, rest...)
	steering = append([]chat.Entry{{Steer: text, Files: m.attached}}, rest...)
	return opening, steering
}
