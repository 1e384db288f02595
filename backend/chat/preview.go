package chat

import "strings"

// A Preview shows what one call would do, derived from its real arguments.
type Preview struct {
	CallID string `json:"callId"`
	Action Action `json:"action"`
	// Effects are the consequences in plain words.
	Effects []Effect `json:"effects,omitzero"`
	// Place is the full path of the file, or the folder that a command runs in.
	Place   string `json:"place,omitzero"`
	Command string `json:"command,omitzero"`
	// Diff holds the hunks of a unified diff.
	Diff   string       `json:"diff,omitzero"`
	Fields []Field      `json:"fields,omitzero"`
	Moves  []Move       `json:"moves,omitzero"`
	Letter *MailPreview `json:"letter,omitzero"`

	Threats      []Threat      `json:"threats,omitzero"`
	Destinations []Destination `json:"destinations,omitzero"`
}

// A Move is one file or folder in a batch. To is empty if it goes nowhere.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Renamed marks a name that is not the one asked for, which was taken.
	Renamed bool `json:"renamed,omitzero"`
	Folder  bool `json:"folder,omitzero"`
	// Files counts the files inside a folder.
	Files int `json:"files,omitzero"`
}

// Line puts a move into plain text, for a terminal or an editor.
func (m Move) Line() string {
	if m.To == "" {
		return m.From
	}
	return m.From + " → " + m.To
}

// A MailPreview is a message that would be sent.
type MailPreview struct {
	Recipients  []Field  `json:"recipients"`
	Subject     string   `json:"subject"`
	Text        string   `json:"text"`
	Attachments []string `json:"attachments"`
}

// An Effect is one consequence of a call.
type Effect struct {
	Phrase Phrase `json:"phrase"`
	// Grave marks a loss of data, or a reach beyond the chat's folder.
	Grave bool `json:"grave,omitzero"`
	// Moves are the files that a command's patterns and folders stand for in this effect.
	Moves []Move `json:"moves,omitzero"`
}

// A Field is one labelled argument.
type Field struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// FieldLines returns a preview's letter and its fields as "label: value", for the clients that show only text.
func (p Preview) FieldLines() []string {
	var fields []Field
	if p.Letter != nil {
		fields = append(fields, p.Letter.Recipients...)
		for _, value := range []string{p.Letter.Subject, p.Letter.Text, strings.Join(p.Letter.Attachments, ", ")} {
			fields = append(fields, Field{Value: value})
		}
	}
	var lines []string
	for _, field := range append(fields, p.Fields...) {
		lines = append(lines, strings.TrimPrefix(field.Label+": ", ": ")+field.Value)
	}
	return lines
}
