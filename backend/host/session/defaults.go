package session

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/host/userfile"
	"gander/backend/model/modelservice"
	"gander/backend/platform/invisible"
	"gander/backend/platform/settings"
)

const (
	// MaxTitleLength is the length to which any title is cut.
	MaxTitleLength = 120
	// ShortTitleLength is the most that a title may have which the user did not choose.
	ShortTitleLength = 60
)

// ChatOptions say how a new chat begins. An unset model or mode is the default.
type ChatOptions struct {
	// ID is set by callers that need it before the chat exists.
	ID string `json:"-"`
	// Name is a title that the user chose.
	Name string `json:"-"`
	// Folder is empty for a folder of the chat's own.
	Folder         string              `json:"folder"`
	Model          chat.Model          `json:"model"`
	Mode           chat.Mode           `json:"mode"`
	Instructions   string              `json:"-"`
	Extensions     []chat.OwnExtension `json:"-"`
	With           []string            `json:"-"`
	Container      string              `json:"-"`
	Without        []string            `json:"-"`
	Tour           bool                `json:"-"`
	chat.RunConfig `json:"-"`
}

// Defaults fills in and checks the model, the mode and the folder of a chat.
type Defaults struct {
	Settings *settings.File
	Models   *modelservice.Registry
	// Workspaces is where a chat without a folder gets one.
	Workspaces string
}

// Overrides returns the model and mode that the environment asks for. Any field may be unset.
func Overrides() (model chat.Model, mode chat.Mode, err error) {
	model = chat.Model{Provider: strings.ToLower(os.Getenv("GANDER_PROVIDER")), Name: os.Getenv("GANDER_MODEL")}
	if text := os.Getenv("GANDER_MODE"); text != "" {
		mode, err = chat.ParseMode(text)
	}
	return model, mode, err
}

// Get returns the model and mode of a new chat: the environment's, or else the settings'.
// The model is unset until the user has connected one.
func (d Defaults) Get() (chat.Model, chat.Mode, error) {
	current, readErr := d.Settings.Read()
	model, mode, err := Overrides()
	return current.Model.With(model), cmp.Or(mode, current.Mode), cmp.Or(readErr, err)
}

// UsualModel returns the change that gives a chat the default model. It fails if there is none.
func (d Defaults) UsualModel() (chat.SettingsChange, error) {
	model, _, err := d.Get()
	if err != nil {
		return chat.SettingsChange{}, err
	}
	return d.check(chat.SettingsChange{Model: &model})
}

// NewSummary returns the summary of a chat that would begin with a prompt. If the options name no folder, it makes one.
func (d Defaults) NewSummary(options ChatOptions, prompt string) (chat.Summary, error) {
	model, mode, err := d.Get()
	if err != nil {
		return chat.Summary{}, err
	}
	now := time.Now()
	summary := chat.Summary{
		ID:           options.ID,
		Title:        options.Name,
		Named:        options.Name != "",
		Created:      now,
		Updated:      now,
		State:        chat.StateIdle,
		Mode:         mode,
		Instructions: options.Instructions,
		Container:    options.Container,
		Tour:         options.Tour,
		RunConfig:    options.RunConfig,
		Extensions:   options.Extensions,
		With:         options.With,
		Without:      options.Without,
	}
	if summary.ID == "" {
		summary.ID = chat.NewID()
	}
	if !summary.Named {
		summary.Title = WorkingTitle(prompt)
	}
	model = model.With(options.Model)
	change, err := d.check(chat.SettingsChange{Model: &model, Mode: options.Mode, Folder: options.Folder})
	if err == nil && change.Folder == "" {
		change.Folder, err = userfile.NewWorkspace(d.Workspaces, prompt, now)
	}
	summary.Apply(chat.Entry{Change: &change})
	return summary, err
}

// WorkingTitle returns the title that a chat has until a model has named it.
func WorkingTitle(firstPrompt string) string {
	return chat.Excerpt(invisible.Reveal(firstPrompt), ShortTitleLength)
}

// check returns a change with its mode, folder and model in their proper form.
func (d Defaults) check(change chat.SettingsChange) (chat.SettingsChange, error) {
	var err error
	if change.Mode != "" {
		change.Mode, err = chat.ParseMode(string(change.Mode))
		if err != nil {
			return change, err
		}
	}
	if change.Folder != "" {
		change.Folder, err = userfile.ExistingFolder(change.Folder)
		if err != nil {
			return change, err
		}
	}
	if change.Model == nil {
		return change, nil
	}
	// An outside agent picks its own model.
	if outside, ok := d.Models.Agent(change.Model.Provider); ok {
		change.Model = &chat.Model{Provider: outside.ID, Name: outside.Title}
	}
	if change.Model.Provider == "" || change.Model.Name == "" {
		advice := errors.New("connect one in the window, or set GANDER_PROVIDER and GANDER_MODEL")
		return change, chat.NewProblem("problem.noModel").Offer(chat.RemedyModel).Because(advice)
	}
	return change, d.Models.Remember(*change.Model)
}
