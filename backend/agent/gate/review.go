package gate

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	"gander/backend/platform/text"

	"gander/backend/agent/classifier"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
	"gander/backend/safety/grant"
)

const (
	defaultThreshold = 0.8
	// pieceBytes is about as much as a classifier reads before it drops the rest.
	pieceBytes = 2000
	// maxTexts is how many of the latest messages and results are looked at.
	maxTexts = 10
)

// judgeReadOnly has the model say, once for each definition, whether the tools that have not said so themselves only
// read.
func (g Gate) judgeReadOnly(ctx context.Context, calls []chat.Call) {
	// A panic here is logged and does no harm, since a tool that has not been judged asks.
	_ = catchPanic(func() { g.judgeTools(ctx, calls) })
}

func (g Gate) judgeTools(ctx context.Context, calls []chat.Call) {
	definitions := map[string]string{}
	for _, call := range calls {
		if called := g.Tools.Lookup(call.Tool); called != nil && g.needsJudging(called) {
			definitions[called.Name] = called.Definition
		}
	}
	if len(definitions) == 0 {
		return
	}
	verdicts, err := g.Sample.ReadOnly(ctx, definitions)
	if err == nil {
		err = g.grants.Update(func(stored *grant.Grants) {
			for name, definition := range definitions {
				stored.Judged[judgedKey(name, definition)] = verdicts[name]
			}
		})
	}
	if err != nil {
		slog.Debug("tools were not judged, so they ask", "error", err)
	}
}

// needsJudging reports whether it matters if a tool only reads, and nobody has said yet.
func (g Gate) needsJudging(called *tool.Tool) bool {
	if !called.Unhinted || called.Definition == "" || g.Chat.Summary().Mode != chat.ModeSmart {
		return false
	}
	stored, err := g.grants.Read()
	_, known := stored.Judged[judgedKey(called.Name, called.Definition)]
	return err == nil && !known && g.settingsOrNone().RuleFor(called.Name) == settings.RuleByMode
}

// judgedKey is a tool's key in [grant.Grants.Judged].
func judgedKey(name, definition string) string { return text.ShortHash(name + definition) }

// secondOpinions returns the findings of the optional checks on a call that may change or send something. A check that
// fails counts as a finding.
func (g Gate) secondOpinions(ctx context.Context, c *pendingCall) (threats []chat.Threat) {
	if c.refusal != nil || c.plan.Err != nil || c.tool.Approval == tool.ApprovalNotNeeded {
		return nil
	}
	if c.readOnly && c.plan.Command == "" && c.plan.Destinations == nil {
		return nil
	}
	found := func(confidence float64, err error, phrase chat.Phrase) {
		if err != nil {
			phrase = chat.NewPhrase("threat.unchecked", "cause", chat.Excerpt(g.Secrets.Redact(err.Error()), 200))
			confidence = 0
		}
		threat := chat.Threat{Kind: chat.ThreatReview, Risk: chat.RiskMedium, Confidence: confidence, Phrase: phrase}
		threats = append(threats, threat)
	}
	classify := func(chosen settings.Classifier, texts []string, phrase chat.Phrase) {
		risk, err := g.riskOf(ctx, chosen, texts)
		if err != nil || risk >= cmp.Or(chosen.Threshold, defaultThreshold) {
			found(risk, err, phrase)
		}
	}

	safety := g.settingsOrNone().Safety
	if safety.CommandClassifier.Enabled && c.plan.Command != "" {
		classify(safety.CommandClassifier, []string{c.plan.Command}, chat.NewPhrase("threat.classifiedCommand"))
	}
	if safety.PromptClassifier.Enabled {
		classify(safety.PromptClassifier, g.latestTexts(true), chat.NewPhrase("threat.classifiedText"))
	}
	if safety.Review.Enabled {
		rules := cmp.Or(safety.Review.Rules, classifier.DefaultRules)
		reason, err := g.Sample.Objection(ctx, rules, g.latestTexts(false), c.Call)
		if err != nil || reason != "" {
			found(0, err, chat.NewPhrase("threat.againstRules", "reason", reason))
		}
	}
	return threats
}

// latestTexts returns the user's latest messages, oldest first, along with the untrusted results if withResults is set.
func (g Gate) latestTexts(withResults bool) (texts []string) {
	for _, entry := range chat.WithoutRewound(g.Chat.Entries()) {
		if written := entry.Prompt + entry.Steer; written != "" {
			texts = append(texts, written)
		} else if withResults && entry.Result != nil && entry.Result.Untrusted {
			texts = append(texts, entry.Result.Text)
		}
	}
	return texts[max(len(texts)-maxTexts, 0):]
}

// riskOf returns the highest risk of any piece of the texts.
func (g Gate) riskOf(ctx context.Context, chosen settings.Classifier, texts []string) (highest float64, _ error) {
	token, err := g.Secrets.Get(ctx, chosen.KeyName())
	if err != nil {
		return 0, err
	}
	service := classifier.Classifier{HTTP: g.Network.Client(), Endpoint: chosen.Endpoint, Token: token}
	for _, whole := range texts {
		redacted := g.Secrets.Redact(chat.Head(whole, maxResultBytes))
		for piece := range slices.Chunk([]byte(redacted), pieceBytes) {
			key := text.ShortHash(chosen.Endpoint + string(piece))
			risk, known := g.risks.Load(key)
			if !known {
				risk, err = service.Risk(ctx, string(piece))
				if err != nil {
					return 0, err
				}
				g.risks.Store(key, risk)
			}
			highest = max(highest, risk.(float64))
		}
	}
	return highest, nil
}
