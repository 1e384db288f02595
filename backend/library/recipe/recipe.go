// Package recipe reads, checks and fills in saved tasks, in goose's format.
//
// A recipe is a Jinja template that yields YAML. So that a parameter's value
// stays text, the template prints a token in its place, and the value goes in
// only once the YAML has been parsed.
package recipe

import "gander/backend/platform/settings"

// A Recipe is a saved task.
type Recipe struct {
	Version      string `json:"version"`
	Title        string `json:"title"`
	Description  string `json:"description"`
	Instructions string `json:"instructions"`
	Prompt       string `json:"prompt"`
	// Extensions is nil when the recipe leaves the choice to the user.
	Extensions []settings.Extension `json:"-"`
	Settings   Settings             `json:"settings"`
	Activities []string             `json:"activities"`
	Author     Author               `json:"author"`
	Parameters []Parameter          `json:"parameters"`
	// Schema is the JSON Schema that the answer must fit, as JSON text, or empty.
	Schema     string      `json:"schema"`
	SubRecipes []SubRecipe `json:"subRecipes"`
	Retry      *Retry      `json:"retry,omitzero"`
}

// Settings override the user's own, where they are set.
type Settings struct {
	Provider    string   `json:"provider"`
	Model       string   `json:"model"`
	Temperature *float64 `json:"temperature,omitzero"`
	MaxTurns    int      `json:"maxTurns"`
}

// An Author is whoever the recipe says wrote it.
type Author struct {
	Contact  string `json:"contact"`
	Metadata string `json:"metadata"`
}

// A Parameter is a value that the user gives at launch.
type Parameter struct {
	Key         string      `json:"key"`
	Type        InputType   `json:"type"`
	Requirement Requirement `json:"requirement"`
	Description string      `json:"description"`
	Default     *string     `json:"default,omitzero"`
	Options     []string    `json:"options"`
}

// An InputType says what a parameter takes. For a file, the user gives a path and the template gets the contents.
type InputType string

const (
	InputString  InputType = "string"
	InputNumber  InputType = "number"
	InputBoolean InputType = "boolean"
	InputDate    InputType = "date"
	InputSelect  InputType = "select"
	InputFile    InputType = "file"
)

// A Requirement says whether the user is asked for a parameter. A default is used whichever it is.
type Requirement string

const (
	Required   Requirement = "required"
	Optional   Requirement = "optional"
	UserPrompt Requirement = "user_prompt"
)

// A SubRecipe is a recipe that this one may delegate to.
type SubRecipe struct {
	Name string `json:"name"`
	// Path is absolute once rendered.
	Path        string `json:"path"`
	Description string `json:"description"`
	// Values override the arguments that the model chooses.
	Values     map[string]string `json:"values"`
	Sequential bool              `json:"sequential"`
}

// Retry runs the task again until every check, a shell command, passes.
type Retry struct {
	MaxRetries int      `json:"maxRetries"`
	Checks     []string `json:"checks"`
	OnFailure  string   `json:"onFailure"`
	// The time limits are in seconds. [Source.Render] fills in the defaults.
	Timeout          int `json:"timeout"`
	OnFailureTimeout int `json:"onFailureTimeout"`
}
