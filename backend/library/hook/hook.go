// Package hook runs the commands that plugins attach to the events of a chat.
package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"
)

// An Event is something that happens in a chat, and that a hook can be attached to.
type Event string

const (
	SessionStart         Event = "SessionStart"
	SessionEnd           Event = "SessionEnd"
	UserPromptSubmit     Event = "UserPromptSubmit"
	PreToolUse           Event = "PreToolUse"
	PostToolUse          Event = "PostToolUse"
	PostToolUseFailure   Event = "PostToolUseFailure"
	BeforeReadFile       Event = "BeforeReadFile"
	AfterFileEdit        Event = "AfterFileEdit"
	BeforeShellExecution Event = "BeforeShellExecution"
	AfterShellExecution  Event = "AfterShellExecution"
	Stop                 Event = "Stop"
)

func (e Event) canDeny() bool {
	return e == PreToolUse || e == BeforeReadFile || e == BeforeShellExecution || e == Stop
}

const (
	defaultSeconds = 30
	maxSeconds     = 600
	maxHooks       = 200
)

// A Hook is one command for one event.
type Hook struct {
	Event   Event  `json:"event"`
	Matcher string `json:"matcher"`
	Command string `json:"command"`
	// Strict makes a failure of the hook itself a denial.
	Strict bool `json:"strict"`
	// Lenient lets a call go ahead after such a failure. With neither, the user is asked.
	Lenient bool `json:"-"`

	Plugin string `json:"-"`
	// Root is the plugin's folder.
	Root string `json:"-"`

	limit   time.Duration
	pattern *regexp.Regexp
}

// Parse reads hooks.json. A matcher that is not a regular expression is an error,
// since a guard must not be off unnoticed.
func Parse(data []byte, plugin, root string) (hooks []Hook, _ error) {
	var file struct {
		Hooks map[Event][]struct {
			Matcher string
			Hooks   []struct {
				Type, Command string
				Timeout       float64
				OnFailure     string `json:"on_failure"`
			}
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	for _, event := range slices.Sorted(maps.Keys(file.Hooks)) {
		for _, rule := range file.Hooks[event] {
			if rule.Matcher == "*" {
				rule.Matcher = ""
			}
			pattern, err := regexp.Compile(rule.Matcher)
			if err != nil {
				return nil, fmt.Errorf("the matcher of %s: %w", event, err)
			}
			for _, action := range rule.Hooks {
				if action.Command == "" || cmp.Or(action.Type, "command") != "command" {
					continue
				}
				seconds := min(cmp.Or(max(action.Timeout, 0), defaultSeconds), maxSeconds)
				hooks = append(hooks, Hook{
					Event:   event,
					Matcher: rule.Matcher,
					Command: action.Command,
					Strict:  action.OnFailure == "block",
					Lenient: action.OnFailure == "allow",
					Plugin:  plugin,
					Root:    root,
					limit:   time.Duration(seconds * float64(time.Second)),
					pattern: pattern,
				})
			}
		}
	}
	if len(hooks) > maxHooks {
		return nil, fmt.Errorf("it has more than %d hooks", maxHooks)
	}
	return hooks, nil
}

// Guards reports whether the hook can deny a call.
func (h Hook) Guards() bool { return h.Event.canDeny() && h.Event != Stop }

// Matches reports whether the hook is for this input.
func (h Hook) Matches(input Input) bool {
	if h.Event != input.Event {
		return false
	}
	matches := h.pattern.MatchString
	return input.Subject == "" || matches(input.Subject) || slices.ContainsFunc(input.Aliases, matches)
}

// An Input is what a hook reads on its standard input.
type Input struct {
	Event     Event           `json:"event"`
	ChatID    string          `json:"session_id"`
	Folder    string          `json:"working_dir"`
	Subject   string          `json:"matcher_context,omitzero"`
	Tool      string          `json:"tool_name,omitzero"`
	Arguments json.RawMessage `json:"tool_input,omitzero"`
	CallID    string          `json:"tool_call_id,omitzero"`
	Message   string          `json:"message,omitzero"`
	LastReply string          `json:"last_assistant_message,omitzero"`
	// Step is the call as the user is shown it.
	Step string `json:"-"`
	// Aliases are further names of the subject, for the matcher.
	Aliases []string `json:"-"`
}
