package chat

import (
	"encoding/json"
	"strings"
	"time"
)

// An Entry is one line of a chat's append-only history. Exactly one of the
// fields after Time is set, apart from Files.
type Entry struct {
	// Seq is the entry's position in the history, from 1.
	Seq  int       `json:"seq"`
	Time time.Time `json:"time"`

	// Prompt is a message of the user that opens a task.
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
	// Fallbacks say which calls have yet to begin. The model does not see them.
	Fallbacks []Fallback `json:"fallbacks,omitzero"`
	// Decision is the answer to a question of a running call. The model does not see it.
	Decision *Decision `json:"decision,omitzero"`
	// AppCall is made by an app, and gets a Result like any call. The model sees neither.
	AppCall *Call           `json:"appCall,omitzero"`
	Change  *SettingsChange `json:"change,omitzero"`
	// Notice is shown to the user while the task goes on.
	Notice  *Problem      `json:"notice,omitzero"`
	Resume  *Resume       `json:"resume,omitzero"`
	End     *End          `json:"end,omitzero"`
	Changed *FilesChanged `json:"changed,omitzero"`
	Undo    *Undo         `json:"undo,omitzero"`
	Rewind  *Rewind       `json:"rewind,omitzero"`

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

// Empty reports whether the reply holds neither words nor calls.
func (r *Reply) Empty() bool {
	return strings.TrimSpace(r.Text) == "" && len(r.Calls) == 0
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
	ReasonDone      Reason = "done"
	ReasonStopped   Reason = "stopped"
	ReasonFailed    Reason = "failed"
	ReasonTurnLimit Reason = "turnLimit"
	// ReasonSpendLimit comes with a problem that says which limit was reached.
	ReasonSpendLimit Reason = "spendLimit"
	ReasonRepeating  Reason = "repeating"
	ReasonTruncated  Reason = "truncated"
	// ReasonInterrupted means that Gander was killed or crashed.
	ReasonInterrupted Reason = "interrupted"
)

// A Hint is something that the model is told along with its next message.
type Hint struct {
	// Told is the text that the model gets.
	Told string `json:"told"`
	// Folder or Skill says where the hint comes from. Both may be empty.
	Folder string `json:"folder,omitzero"`
	Skill  string `json:"skill,omitzero"`
	// Untrusted marks a skill that came with the folder.
	Untrusted bool `json:"untrusted,omitzero"`
	// Recipe is set for a recipe's command typed into a chat that had begun. Its schema and checks are for that
	// message.
	Recipe *RecipeRef `json:"recipe,omitzero"`
	// Listing is set if the text lists the chat's folder.
	Listing *FolderListing `json:"listing,omitzero"`
}

// A FolderListing describes the list of a folder's files that went with the first message in it.
type FolderListing struct {
	// Endings are those of the files' names, in lower case and with the dot. They decide which tools are offered.
	Endings []string `json:"endings,omitzero"`
}
