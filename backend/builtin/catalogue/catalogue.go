// Package catalogue is the built-in extension with which the model finds other extensions,
// and proposes one. It turns nothing on by itself: the user decides, in the window.
package catalogue

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/proposal"
	"gander/backend/extension/tool"
	"gander/backend/platform/locale"
	"gander/backend/safety/fence"
)

// Key names the extension in the settings. It is the name that goose uses.
const Key = "extensionmanager"

// A Host is what the extension may do in the Gander that runs it.
type Host interface {
	// Installed lists the extensions. Enabled says whether this chat has them.
	Installed(chatID string) ([]config.Entry, error)
	// TurnOn gives an extension to a chat, and waits until it has started.
	TurnOn(ctx context.Context, chatID, key string) error
}

//go:embed descriptions
var descriptions embed.FS

// New returns the extension.
func New(host Host) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{
		tool.New(descriptions, searchInput{host: host}),
		tool.New(descriptions, proposeInput{host: host}),
	}}
}

type searchInput struct {
	Query string `json:"query,omitempty" jsonschema:"a word or two; empty lists all"`

	host Host
}

func (searchInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "search_extensions",
		Reach:    tool.ReachWindow,
		ReadOnly: true,
		Decoding: tool.DecodeLenient,
	}
}

func (in searchInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbBrowse, in.Query)
}

func (in searchInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.Query) }

func (in searchInput) Run(_ context.Context, call tool.Invocation) (tool.Output, error) {
	candidates, err := listCandidates(in.host, call.ChatID)
	words := strings.Fields(strings.ToLower(in.Query))
	var all, matching []string
	for _, c := range candidates {
		if c.enabled {
			continue
		}
		line := strings.TrimSuffix(c.Name+": "+c.About, ": ")
		all = append(all, line+c.warning)
		searched := strings.ToLower(line + " " + c.category)
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(searched, word) }) {
			matching = append(matching, line+c.warning)
		}
	}
	// The list is short, and a model knows better than a substring that Gmail is for e-mail.
	if matching == nil {
		return tool.Output{Text: "These are all that could be turned on:\n" + strings.Join(all, "\n")}, err
	}
	return tool.Output{Text: strings.Join(matching, "\n")}, err
}

type proposeInput struct {
	Name string `json:"name"`

	host Host
}

func (proposeInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "propose_extension",
		Reach:    tool.ReachWindow,
		Approval: tool.ApprovalNotNeeded,
		Decoding: tool.DecodeLenient,
	}
}

func (in proposeInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbPropose, in.Name)
}

func (in proposeInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.Name) }

func (in proposeInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	candidates, err := listCandidates(in.host, call.ChatID)
	if err != nil {
		return tool.Output{}, err
	}
	proposed, found := findCandidate(candidates, in.Name)
	if !found {
		const unknown = "there is no extension named %q; give a name as search_extensions lists it"
		return tool.Output{}, fmt.Errorf(unknown, in.Name)
	}
	if proposed.enabled {
		return tool.Output{Text: "It is on already."}, nil
	}
	answer, err := call.Ask(ctx, chat.Request{ChatID: call.ChatID, Suggestion: &proposed.Suggestion})
	if err != nil || answer.Choice == chat.ChoiceNo {
		return tool.Output{Text: "The user does not want it. Do not propose it again."}, err
	}

	err = in.turnOn(ctx, call.ChatID, proposed)
	if problem, ok := errors.AsType[*chat.Problem](err); ok {
		text := locale.Text(problem.Phrase) + " The user can mend that in Settings, under Extensions."
		return tool.Output{Text: text, Failed: true}, nil
	}
	return tool.Output{Text: "It is on, and you have its tools now."}, err
}

func (in proposeInput) turnOn(ctx context.Context, chatID string, proposed candidate) error {
	if proposed.key != "" {
		return in.host.TurnOn(ctx, chatID, proposed.key)
	}
	// An extension from the catalogue has been installed by its dialog meanwhile, and only now has a key.
	candidates, err := listCandidates(in.host, chatID)
	installed, found := findCandidate(candidates, proposed.Name)
	if !found || installed.key == "" {
		return errors.Join(err, errors.New("it was not added"))
	}
	return in.host.TurnOn(ctx, chatID, installed.key)
}

// A candidate is an extension that is installed, or else is in the catalogue.
type candidate struct {
	chat.Suggestion
	// key is empty unless the extension is installed.
	key      string
	category string
	// warning tells the model if an ordinary account cannot use the extension.
	warning string
	enabled bool
}

func listCandidates(host Host, chatID string) ([]candidate, error) {
	installed, err := host.Installed(chatID)
	var candidates []candidate
	for _, entry := range installed {
		candidates = append(candidates, candidate{
			Suggestion: chat.Suggestion{Name: entry.Title(), About: entry.Description, Builtin: entry.Builtin != nil},
			key:        entry.Key,
			enabled:    entry.Enabled,
		})
	}
	listed, catalogueErr := proposal.FromCatalogue()
	for _, entry := range listed {
		if _, isInstalled := findCandidate(candidates, entry.Name); isInstalled {
			continue
		}
		candidates = append(candidates, candidate{
			Suggestion: chat.Suggestion{Name: entry.Name, About: entry.Listing.About, Proposal: entry.ID},
			category:   string(entry.Listing.Category),
			warning:    warningOf(entry.Listing),
		})
	}
	return candidates, errors.Join(err, catalogueErr)
}

func warningOf(listing *proposal.Listing) string {
	if listing.Restriction == "" {
		return ""
	}
	return " An ordinary account cannot use it. It needs: " + listing.Needs
}

func findCandidate(candidates []candidate, name string) (candidate, bool) {
	for _, c := range candidates {
		if strings.EqualFold(c.Name, strings.TrimSpace(name)) {
			return c, true
		}
	}
	return candidate{}, false
}
