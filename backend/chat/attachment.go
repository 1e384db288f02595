package chat

import "strings"

// An Attachment is a file that the user sent with a message. A copy is kept beside the chat.
type Attachment struct {
	Name string `json:"name"`
	File string `json:"file"`
	// Told is what the model reads of the file: its text if that is short, and where the whole is.
	Told string `json:"told"`
	// Images are the file itself, or its scanned pages.
	Images []Image `json:"images,omitzero"`
}

// Written returns the user's message as the model reads it, with its attachments, or "" if the entry is no message.
func (e Entry) Written() string {
	parts := []string{e.Prompt + e.Steer}
	for _, attachment := range e.Files {
		parts = append(parts, attachment.Told)
	}
	return strings.Join(parts, "\n\n")
}
