package chat

import (
	"encoding/json"
	"strings"
)

// FinalTool is the tool with which a model gives the answer that a recipe asks for.
const FinalTool = "recipe__final_output"

// FailedCheck is the order of the nudge that follows a check which failed.
const FailedCheck = "An earlier try at this request failed a check, and may have left files behind."

// A RecipeRef is what a chat keeps of the recipe that it began from, with the values filled in.
type RecipeRef struct {
	Title      string   `json:"title"`
	Activities []string `json:"activities,omitzero"`
	// Schema and Retry are for the chat's first message.
	Schema string      `json:"schema,omitzero"`
	Retry  *Retry      `json:"retry,omitzero"`
	Subs   []SubRecipe `json:"subs,omitzero"`
}

// Retry says how a task's result is checked. Its times are in seconds.
type Retry struct {
	MaxRetries       int      `json:"maxRetries"`
	Checks           []string `json:"checks"`
	OnFailure        string   `json:"onFailure"`
	Timeout          int      `json:"timeout"`
	OnFailureTimeout int      `json:"onFailureTimeout"`
}

// A SubRecipe is a recipe that a task may delegate to, as long as its file has this digest.
type SubRecipe struct {
	Name        string            `json:"name"`
	Path        string            `json:"path"`
	Description string            `json:"description"`
	Digest      string            `json:"digest"`
	Values      map[string]string `json:"values,omitzero"`
	Sequential  bool              `json:"sequential,omitzero"`
}

// FinalOutput returns the last answer to [FinalTool] that was accepted for the latest message, or nil.
func FinalOutput(entries []Entry) (output json.RawMessage) {
	entries = Latest(entries)
	results := resultsByCall(entries)
	for _, entry := range entries {
		if entry.startsAfresh() || strings.Contains(entry.Nudge, FailedCheck) {
			// The output so far came from a try that failed.
			output = nil
		} else if entry.Reply != nil {
			for _, call := range entry.Reply.Calls {
				result := results[call.ID]
				if call.Tool == FinalTool && result != nil && result.Outcome == OutcomeDone {
					output = call.Arguments
				}
			}
		}
	}
	return output
}
