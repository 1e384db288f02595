// Package catalogue is the platform extension with which the model finds other extensions,
// and proposes one. It turns nothing on by itself: the user decides, in the window.
package catalogue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/extension/proposal"
	"gander/backend/extension/tool"
	"gander/backend/model/provider"
	"gander/backend/platform/locale"
)

// Key is the name that goose gives its own.
const Key = "extensionmanager"

// A Host is what the extension may do in the Gander that runs it.
type Host interface {
	// Installed lists the extensions. Enabled says whether this chat has them.
	Installed(chatID string) ([]extension.Card, error)
	// TurnOn gives an extension to a chat, and waits until it has started.
	TurnOn(ctx context.Context, chatID, key string) error
}

type input struct{ Query, Name string }

// New returns the extension.
func New(host Host) tool.Builtin {
	s := shop{host}
	return tool.Builtin{Key: Key, Tools: []tool.Tool{{
		Tool: provider.Tool{
			Name:        "search_extensions",
			Description: "When your tools cannot do a task (mail, calendar, notes, drives, websites), find an extension that can.",
			Schema: json.RawMessage(
				`{"type":"object","properties":{"query":{"type":"string","description":"a word or two; empty lists all"}}}`,
			),
		},
		Presenter: tool.PresentSubject(chat.VerbBrowse, func(_ string, in input) string { return in.Query }),
		ReadOnly:  true,
		Call:      s.search,
	}, {
		Tool: provider.Tool{
			Name:        "propose_extension",
			Description: "Offer the user to turn on an extension that search_extensions found. If they agree, you get its tools.",
			Schema: json.RawMessage(
				`{"type":"object","required":["name"],"properties":{"name":{"type":"string"}}}`,
			),
		},
		Presenter: tool.PresentSubject(chat.VerbPropose, func(_ string, in input) string { return in.Name }),
		Approval:  tool.ApprovalNotNeeded,
		Call:      s.propose,
	}}}
}

type shop struct{ host Host }

// A ware is an extension that is installed, or else in the catalogue.
type ware struct {
	chat.Suggestion
	key, words string
	warning    string // for the model, if an ordinary account cannot use it
	on         bool
}

func (s shop) wares(chatID string) ([]ware, error) {
	cards, err := s.host.Installed(chatID)
	listed, catalogueErr := proposal.FromCatalogue()
	var wares []ware
	for _, card := range cards {
		wares = append(
			wares,
			ware{
				Suggestion: chat.Suggestion{Name: card.Name, About: card.About, Builtin: card.Builtin},
				key:        card.Key,
				on:         card.Enabled,
			},
		)
	}
	for _, p := range listed {
		if find(wares, p.Name) < 0 {
			suggestion := chat.Suggestion{Name: p.Name, About: p.Listing.About, Proposal: p.ID}
			wares = append(
				wares,
				ware{Suggestion: suggestion, words: string(p.Listing.Category), warning: warningOf(p.Listing)},
			)
		}
	}
	return wares, errors.Join(err, catalogueErr)
}

func warningOf(listing *proposal.Listing) string {
	if listing.Restriction == "" {
		return ""
	}
	return " An ordinary account cannot use it. It needs: " + listing.Needs
}

func find(wares []ware, name string) int {
	return slices.IndexFunc(wares, func(w ware) bool { return strings.EqualFold(w.Name, strings.TrimSpace(name)) })
}

func (s shop) search(_ context.Context, call tool.Invocation) (tool.Output, error) {
	wares, err := s.wares(call.ChatID)
	words := strings.Fields(strings.ToLower(tool.DecodeLoosely[input](call.Arguments).Query))
	var all, matching []string
	for _, w := range wares {
		if w.on {
			continue
		}
		line := strings.TrimSuffix(w.Name+": "+w.About, ": ")
		all = append(all, line+w.warning)
		if slices.ContainsFunc(
			words,
			func(word string) bool { return strings.Contains(strings.ToLower(line+" "+w.words), word) },
		) {
			matching = append(matching, line+w.warning)
		}
	}
	// The list is short, and a model knows better than a substring that Gmail is for e-mail.
	if matching == nil {
		return tool.Output{Text: "These are all that could be turned on:\n" + strings.Join(all, "\n")}, err
	}
	return tool.Output{Text: strings.Join(matching, "\n")}, err
}

func (s shop) propose(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	name := tool.DecodeLoosely[input](call.Arguments).Name
	wares, err := s.wares(call.ChatID)
	i := find(wares, name)
	switch {
	case err != nil:
		return tool.Output{}, err
	case i < 0:
		return tool.Output{}, fmt.Errorf(
			"there is no extension named %q; give a name as search_extensions lists it",
			name,
		)
	case wares[i].on:
		return tool.Output{Text: "It is on already."}, nil
	}
	answer, err := call.Ask(ctx, chat.Request{ChatID: call.ChatID, Suggestion: &wares[i].Suggestion})
	if err != nil || answer.Choice == chat.ChoiceNo {
		return tool.Output{Text: "The user does not want it. Do not propose it again."}, err
	}

	err = s.turnOn(ctx, call.ChatID, wares[i])
	if problem, ok := errors.AsType[*chat.Problem](err); ok {
		return tool.Output{
			Text:   locale.Text(problem.Phrase) + " The user can mend that in Settings, under Extensions.",
			Failed: true,
		}, nil
	}
	return tool.Output{Text: "It is on, and you have its tools now."}, err
}

func (s shop) turnOn(ctx context.Context, chatID string, w ware) error {
	// One from the catalogue has been added by its form meanwhile, and only now has a key.
	if w.key == "" {
		wares, err := s.wares(chatID)
		i := find(wares, w.Name)
		if i < 0 || wares[i].key == "" {
			return errors.Join(err, errors.New("it was not added"))
		}
		w = wares[i]
	}
	return s.host.TurnOn(ctx, chatID, w.key)
}
