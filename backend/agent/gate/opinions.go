package gate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"slices"

	"gander/backend/agent/classifier"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
	"gander/backend/safety/grant"
)

const (
	defaultThreshold = 0.8
	// Classifiers read about this much, and drop the rest.
	pieceBytes = 2000
	// So many of the latest messages and results are looked at.
	maxTexts = 10
)

func hashOf(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

// judgeReadOnly has the model say, once for each definition, whether the tools that have not said so themselves only read.
func (g Gate) judgeReadOnly(ctx context.Context, calls []chat.Call) {
	_ = catchPanic(func() { g.judgeTools(ctx, calls) }) // a tool that has not been judged asks
}

func (g Gate) judgeTools(ctx context.Context, calls []chat.Call) {
	definitions := map[string]string{}
	for _, call := range calls {
		if tool := g.Tools.Lookup(
			call.Tool,
		); tool != nil && tool.Unhinted && tool.Definition != "" &&
			g.Chat.Summary().Mode == chat.ModeSmart {
			book, err := g.Grants.Read()
			current, _ := g.Settings.Read() // inspect deals with that
			if _, known := book.Judged[hashOf(tool.Name+tool.Definition)]; !known && err == nil &&
				current.RuleFor(tool.Name) == settings.RuleByMode {
				definitions[tool.Name] = tool.Definition
			}
		}
	}
	if len(definitions) == 0 {
		return
	}
	verdicts, err := g.Sample.ReadOnly(ctx, definitions)
	if err == nil {
		err = g.Grants.Update(func(book *grant.Grants) {
			for name, definition := range definitions {
				book.Judged[hashOf(name+definition)] = verdicts[name]
			}
		})
	}
	if err != nil {
		slog.Debug("tools were not judged, so they ask", "error", err)
	}
}

// secondOpinions returns the findings of the optional checks on a call that may change or send something.
func (g Gate) secondOpinions(ctx context.Context, c *pendingCall) (threats []chat.Threat) {
	if c.refusal != nil || c.plan.Err != nil || c.tool.Approval == tool.ApprovalNotNeeded ||
		c.readOnly && c.plan.Command == "" && c.plan.Destinations == nil {
		return nil
	}
	current, _ := g.Settings.Read() // inspect deals with that
	found := func(confidence float64, err error, phrase chat.Phrase) {
		if err != nil {
			phrase = chat.NewPhrase("threat.unchecked", "cause", chat.Excerpt(g.Secrets.Redact(err.Error()), 200))
			confidence = 0
		}
		threats = append(
			threats,
			chat.Threat{Kind: chat.ThreatReview, Risk: chat.RiskMedium, Confidence: confidence, Phrase: phrase},
		)
	}
	classify := func(classifier settings.Classifier, texts []string, phrase chat.Phrase) {
		if risk, err := g.riskOf(
			ctx,
			classifier,
			texts,
		); err != nil ||
			risk >= cmp.Or(classifier.Threshold, defaultThreshold) {
			found(risk, err, phrase)
		}
	}

	safety := current.Safety
	if safety.CommandClassifier.Enabled && c.plan.Command != "" {
		classify(safety.CommandClassifier, []string{c.plan.Command}, chat.NewPhrase("threat.classifiedCommand"))
	}
	if safety.PromptClassifier.Enabled {
		classify(safety.PromptClassifier, g.latestTextsOf(true), chat.NewPhrase("threat.classifiedText"))
	}
	if safety.Review.Enabled {
		if reason, err := g.Sample.Objection(
			ctx,
			cmp.Or(safety.Review.Rules, classifier.DefaultRules),
			g.latestTextsOf(false),
			c.Call,
		); err != nil ||
			reason != "" {
			found(0, err, chat.NewPhrase("threat.againstRules", "reason", reason))
		}
	}
	return threats
}

// latestTextsOf returns the user's latest messages, oldest first, with what tools have brought if that is asked for.
func (g Gate) latestTextsOf(withResults bool) (texts []string) {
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
	classifier := classifier.Classifier{HTTP: g.Network.Client(), Endpoint: chosen.Endpoint, Token: token}
	for _, text := range texts {
		for piece := range slices.Chunk([]byte(g.Secrets.Redact(chat.Head(text, maxResultBytes))), pieceBytes) {
			key := hashOf(chosen.Endpoint + string(piece))
			risk, known := g.risks.Load(key)
			if !known {
				risk, err = classifier.Risk(ctx, string(piece))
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
