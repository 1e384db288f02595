package chat

// A Grant allows something for longer than one call: a tool, a further folder, or a destination.
type Grant struct {
	// ChatID is the id of a chat or a schedule. It is empty for a grant that holds in every chat.
	ChatID string `json:"chatId,omitzero"`

	Tool string `json:"tool,omitzero"`
	// Action names the tool in plain words.
	Action Action `json:"action,omitzero"`
	// Prefix narrows a tool to the commands that begin with these words.
	Prefix string `json:"prefix,omitzero"`

	// Folder narrows a tool to one folder. Without a tool, it is a further folder to work in.
	Folder   string `json:"folder,omitzero"`
	ReadOnly bool   `json:"readOnly,omitzero"`

	// Destination is a host or a mail address.
	Destination string `json:"destination,omitzero"`
}
