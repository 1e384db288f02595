package chat

import "slices"

// A Result is the one answer that a call gets.
type Result struct {
	CallID  string  `json:"callId"`
	Outcome Outcome `json:"outcome"`
	Text    string  `json:"text"`
	Images  []Image `json:"images,omitzero"`
	// Millis is the running time, without the wait for approval.
	Millis int64 `json:"millis,omitzero"`
	App    *App  `json:"app,omitzero"`
	// Action says what was done, where that is more exact than the call's.
	Action *Action `json:"action,omitzero"`
	// Why says who allowed or refused the call, and on what ground.
	Why Phrase `json:"why,omitzero"`
	// Lasting is set if the call may have done something that Gander cannot undo.
	Lasting bool `json:"lasting,omitzero"`
	// Private and Untrusted say what the text may hold: the user's own data, and a stranger's words.
	Private   bool `json:"private,omitzero"`
	Untrusted bool `json:"untrusted,omitzero"`
	// From names the service that gave the result. Sending the text back there reveals nothing.
	From string `json:"from,omitzero"`
	// Loads names tools that the model is offered from now on.
	Loads     []string `json:"loads,omitzero"`
	Checklist []Todo   `json:"checklist,omitzero"`
	Sources   []Source `json:"sources,omitzero"`
	Chart     *Chart   `json:"chart,omitzero"`
	// Skill names a skill that the call has loaded.
	Skill string `json:"skill,omitzero"`
	// Versions describe the files that the call has read or written.
	Versions []FileVersion `json:"versions,omitzero"`
}

// A Todo is one line of the model's list of what it has to do.
type Todo struct {
	Text string `json:"text"`
	Done bool   `json:"done"`
}

// An App is a page of an extension that shows a result. What it is given is a file beside the chat.
type App struct {
	// Extension is the extension's key.
	Extension string `json:"extension"`
	// Source is the extension's title.
	Source string `json:"source"`
	URI    string `json:"uri"`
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
	// OutcomeNotRun means that Gander died before the call began.
	OutcomeNotRun Outcome = "notRun"
)

// An Image is a picture kept as a file beside the chat.
type Image struct {
	File      string `json:"file"`
	MediaType string `json:"mediaType"`
	Bytes     int    `json:"bytes,omitzero"`
}

// IsImageType reports whether models can be shown an image of this media type.
func IsImageType(mediaType string) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mediaType)
}

// A Source is a page that a tool has read or found.
type Source struct {
	Title string `json:"title"`
	URL   string `json:"url"`
}

// A Chart is drawn in the chat. Its values are plain decimal numbers, or empty where there is none.
type Chart struct {
	Kind  ChartKind `json:"kind"`
	Title string    `json:"title"`
	// Axis says what the labels are.
	Axis   string   `json:"axis"`
	Labels []string `json:"labels"`
	Series []Series `json:"series"`
}

// A ChartKind is how a chart is drawn.
type ChartKind string

const (
	ChartBar  ChartKind = "bar"
	ChartLine ChartKind = "line"
	ChartPie  ChartKind = "pie"
)

// A Series has one value for each label.
type Series struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}
