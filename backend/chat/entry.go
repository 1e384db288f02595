package chat

import (
	"encoding/json"
	"strings"
	"time"
)

// An Entry is one line of a chat's append-only history. Exactly one of the
// fields after Time is set, apart from Files.
type Entry struct {
	Seq  int       `json:"seq"` // position in the history, from 1
	Time time.Time `json:"time"`

	// Prompt is what the user wrote.
	Prompt string `json:"prompt,omitzero"`
	// Steer is what the user wrote while a task ran. The model gets it with the next Context.
	Steer string `json:"steer,omitzero"`
	// Files go with a Prompt or a Steer.
	Files     []Attachment `json:"files,omitzero"`
	Directive Directive    `json:"aim,omitzero"`
	// Nudge is what Gander tells a model that would finish too early.
	Nudge string `json:"nudge,omitzero"`
	Hint  *Hint  `json:"hint,omitzero"`
	// Check is a command of the chat's recipe. The model sees neither it nor its result.
	Check *Call `json:"check,omitzero"`
	// Context is the time, folder and turn budget that went out with the message
	// before it. It is stored so that later requests repeat it byte for byte.
	Context string  `json:"context,omitzero"`
	Reply   *Reply  `json:"reply,omitzero"`
	Result  *Result `json:"result,omitzero"`
	// Fallbacks say which calls have yet to begin, and Decision how a question of a running call was answered. The
	// model sees neither.
	Fallbacks []Fallback `json:"fallbacks,omitzero"`
	Decision  *Decision  `json:"decision,omitzero"`
	// AppCall is made by an app, and gets a Result like any call. The model sees neither.
	AppCall *Call           `json:"appCall,omitzero"`
	Change  *SettingsChange `json:"change,omitzero"`
	Notice  *Problem        `json:"notice,omitzero"` // shown to the user; the task goes on
	Resume  *Resume         `json:"resume,omitzero"`
	End     *End            `json:"end,omitzero"`
	Changed *FilesChanged   `json:"changed,omitzero"`
	Undo    *Undo           `json:"undo,omitzero"`
	Rewind  *Rewind         `json:"rewind,omitzero"`

	Compaction *Compaction `json:"compaction,omitzero"`
	Digest     *Digest     `json:"digest,omitzero"`
	SetAside   *SetAside   `json:"setAside,omitzero"`
}

// A Reply is one answer of a model.
type Reply struct {
	Model     Model  `json:"model"`
	Reasoning string `json:"reasoning,omitzero"`
	Text      string `json:"text,omitzero"`
	Calls     []Call `json:"calls,omitzero"`
	Usage     Usage  `json:"usage,omitzero"`
	// Truncated is set when the model ran into its length limit.
	Truncated bool `json:"truncated,omitzero"`
	// Replay is whatever the provider wants back with this reply. Only the model
	// that made it ever sees it.
	Replay json.RawMessage `json:"replay,omitzero"`
}

// A Call is a model's request to use a tool.
type Call struct {
	// ID is Gander's own, because the ids that providers send repeat or are missing.
	ID   string `json:"id"`
	Tool string `json:"tool"`
	// Arguments is always a JSON object; it is empty when Flaw is set.
	Arguments json.RawMessage `json:"arguments"`
	Flaw      Flaw            `json:"flaw,omitzero"`
	Action    Action          `json:"action"`
	Replay    json.RawMessage `json:"replay,omitzero"`
}

// A Flaw is why a call can never run.
type Flaw string

const (
	FlawMalformed Flaw = "malformed"
	FlawTruncated Flaw = "truncated"
)

// A Result is the one answer that a call gets.
type Result struct {
	CallID  string  `json:"callId"`
	Outcome Outcome `json:"outcome"`
	Text    string  `json:"text"`
	Images  []Image `json:"images,omitzero"`
	Millis  int64   `json:"millis,omitzero"` // running time, without the wait for approval
	App     *App    `json:"app,omitzero"`
	// Action says what was done, where that is more exact than the call's.
	Action *Action `json:"action,omitzero"`
	// Why says who allowed or refused the call, and on what ground.
	Why Phrase `json:"why,omitzero"`
	// Lasting is set if it may have done what Gander cannot undo.
	Lasting bool `json:"lasting,omitzero"`
	// Private and Untrusted say what the text may hold: the user's own data, and a stranger's words.
	Private   bool `json:"private,omitzero"`
	Untrusted bool `json:"untrusted,omitzero"`
	// From names the service that gave it, from which it is no secret.
	From string `json:"from,omitzero"`
	// Loads names tools that the model is offered from now on.
	Loads     []string `json:"loads,omitzero"`
	Checklist []Todo   `json:"checklist,omitzero"`
	Sources   []Source `json:"sources,omitzero"`
	Chart     *Chart   `json:"chart,omitzero"`
	// Skill names one that the call has loaded.
	Skill string `json:"skill,omitzero"`
	// Versions are those of the files that it has read or written.
	Versions []FileVersion `json:"versions,omitzero"`
}

// A Todo is one line of the model's list of what it has to do.
type Todo struct {
	Text string `json:"text"`
	Done bool   `json:"done"`
}

// An App is a page of an extension that shows a result. What it is given is a file beside the chat.
type App struct {
	Extension string `json:"extension"` // its key
	Source    string `json:"source"`    // its title
	URI       string `json:"uri"`
}

// AppFile names the file that holds a call's whole result, for its app.
func AppFile(callID string) string { return callID + ".app.json" }

// An Outcome is how a call ended.
type Outcome string

const (
	OutcomeDone        Outcome = "done"
	OutcomeFailed      Outcome = "failed"
	OutcomeDeclined    Outcome = "declined"
	OutcomeStopped     Outcome = "stopped"
	OutcomeInterrupted Outcome = "interrupted"
	OutcomeNotRun      Outcome = "notRun" // Gander died before the call began
)

// An Image is a picture kept as a file beside the chat.
type Image struct {
	File      string `json:"file"`
	MediaType string `json:"mediaType"`
	Bytes     int    `json:"bytes,omitzero"`
}

// A SettingsChange records a switch of model, mode or folder. Unset fields stay as they were.
type SettingsChange struct {
	Model  *Model `json:"model,omitzero"`
	Mode   Mode   `json:"mode,omitzero"`
	Folder string `json:"folder,omitzero"`
}

// Against returns the change without what the chat has already.
func (c SettingsChange) Against(summary Summary) SettingsChange {
	if c.Model != nil && *c.Model == summary.Model {
		c.Model = nil
	}
	if c.Mode == summary.Mode {
		c.Mode = ""
	}
	if c.Folder == summary.Folder {
		c.Folder = ""
	}
	return c
}

// A Resume opens a task without a new prompt.
type Resume struct {
	// Retract is the Seq of a reply that is withdrawn, to be asked for again.
	Retract int `json:"retract,omitzero"`
	// Compact is set if the task is only to summarise the chat.
	Compact bool `json:"compact,omitzero"`
}

// An End closes a task: everything that followed from one request of the user.
type End struct {
	Reason  Reason   `json:"reason"`
	Problem *Problem `json:"problem,omitzero"`
}

// A Reason is why a task ended.
type Reason string

const (
	ReasonDone        Reason = "done"
	ReasonStopped     Reason = "stopped"
	ReasonFailed      Reason = "failed"
	ReasonTurnLimit   Reason = "turnLimit"
	ReasonSpendLimit  Reason = "spendLimit" // the problem says which
	ReasonRepeating   Reason = "repeating"
	ReasonTruncated   Reason = "truncated"
	ReasonInterrupted Reason = "interrupted" // Gander was killed or crashed
)

// Empty reports whether the reply holds neither words nor calls.
func (r *Reply) Empty() bool {
	return strings.TrimSpace(r.Text) == "" && len(r.Calls) == 0
}

// A Hint is something that the model is told along with its next message.
type Hint struct {
	Told string `json:"told"`
	// It is that of a subfolder, or a skill, or neither.
	Folder string `json:"folder,omitzero"`
	Skill  string `json:"skill,omitzero"`
	// Untrusted marks a skill that came with the folder.
	Untrusted bool `json:"untrusted,omitzero"`
	// Recipe is that of a command typed into a chat that had begun. Its schema and checks are for that message.
	Recipe *RecipeRef `json:"recipe,omitzero"`
}
