package chat

// An Elicitation is an extension's own question: a form to fill in, or a link to visit.
type Elicitation struct {
	// Source is the extension's title.
	Source  string `json:"source"`
	Message string `json:"message"`
	Link    string `json:"link,omitzero"`
	// SignIn marks a link that is the service's sign-in page.
	SignIn bool    `json:"signIn,omitzero"`
	Inputs []Input `json:"inputs"`
}

// An Input is one field of a form.
type Input struct {
	Name     string    `json:"name"`
	Kind     InputKind `json:"kind"`
	Label    string    `json:"label"`
	Hint     string    `json:"hint"`
	Required bool      `json:"required"`
	Default  []string  `json:"default"`
	Choices  []Field   `json:"choices"`

	Min       *float64 `json:"min,omitzero"`
	Max       *float64 `json:"max,omitzero"`
	MinLength int      `json:"minLength,omitzero"`
	MaxLength int      `json:"maxLength,omitzero"`
}

// An InputKind is what a field takes.
type InputKind string

const (
	InputText    InputKind = "text"
	InputEmail   InputKind = "email"
	InputURL     InputKind = "url"
	InputDate    InputKind = "date"
	InputNumber  InputKind = "number"
	InputInteger InputKind = "integer"
	// InputSwitch takes "true" or "false".
	InputSwitch  InputKind = "switch"
	InputOne     InputKind = "one"
	InputSeveral InputKind = "several"

	// The rest are for setting an extension up.
	InputSecret  InputKind = "secret"
	InputFolder  InputKind = "folder"
	InputFolders InputKind = "folders"
	InputFile    InputKind = "file"
	InputFiles   InputKind = "files"
)
