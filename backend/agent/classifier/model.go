// Package classifier gets a second opinion on a call, from the chat's model or from an outside classifier.
package classifier

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

const (
	modelTimeout = time.Minute
	// excerptBytes is how much the model is shown of each text.
	excerptBytes = 4000
)

var (
	//go:embed judge.md
	judgePrompt string
	//go:embed rules.md
	rulesPrompt string
	// DefaultRules stand in for a user who has written none.
	//
	//go:embed default-rules.md
	DefaultRules string
)

// A Model answers a request that offers no tools.
type Model func(context.Context, provider.Request) (chat.Reply, error)

// ask gives the model its material as JSON, so that nothing in it can pass for our own words.
func (m Model) ask(ctx context.Context, system string, material any) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, modelTimeout)
	defer cancel()
	text, err := json.MarshalIndent(material, "", " ")
	if err != nil {
		return "", err
	}
	reply, err := m(ctx, provider.Question(chat.PurposeCheck, system, string(text)))
	return strings.TrimSpace(reply.Text), err
}

// ReadOnly asks, in one request, which of some tools only read. They are given as definitions by name.
func (m Model) ReadOnly(ctx context.Context, definitions map[string]string) (map[string]bool, error) {
	shown := map[string]string{}
	for name, definition := range definitions {
		// A longer definition is not judged, since the part that is cut off might say otherwise.
		if len(definition) <= excerptBytes {
			shown[name] = definition
		}
	}
	if len(shown) == 0 {
		return nil, nil
	}
	answer, err := m.ask(ctx, judgePrompt, shown)
	if err != nil {
		return nil, err
	}
	var verdicts map[string]bool
	// Models like to put a code fence around the object.
	object := answer[max(strings.Index(answer, "{"), 0):]
	err = json.NewDecoder(strings.NewReader(object)).Decode(&verdicts)
	return verdicts, err
}

// Objection asks whether a call goes against the user's rules, or against what they asked for. It returns why, or "".
func (m Model) Objection(ctx context.Context, rules string, requests []string, call chat.Call) (string, error) {
	for i, request := range requests {
		requests[i] = chat.Head(request, excerptBytes)
	}
	material := map[string]any{"requests": requests, "tool": call.Tool, "arguments": call.Arguments}
	answer, err := m.ask(ctx, rulesPrompt+"\n"+rules, material)
	verdict, reason, _ := strings.Cut(answer, "\n")
	verdict = strings.ToUpper(strings.Trim(verdict, "*`\"'. \r"))
	switch {
	case err != nil:
		return "", err
	case verdict == "ALLOW":
		return "", nil
	case strings.HasPrefix(verdict, "BLOCK"):
		return chat.Excerpt(cmp.Or(strings.TrimSpace(reason), answer), 300), nil
	default:
		return "", fmt.Errorf("the model answered neither ALLOW nor BLOCK, but %q", chat.Excerpt(answer, 80))
	}
}
