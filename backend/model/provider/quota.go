package provider

import (
	"net/http"
	"regexp"
	"strconv"
	"time"

	"gander/backend/chat"
)

// A quota is a limit of the user's account, known by the words in which services report it.
// Their statuses do not tell it from a busy server or a faulty request.
type quota struct {
	pattern *regexp.Regexp
	kind    FailureKind
	problem string
}

// quotas are tried in order, since a service may name several at once.
var quotas = []quota{
	// OpenRouter holds credit back for each request that is under way.
	{
		pattern: regexp.MustCompile(`(?i)in.flight.(requests|budget)`),
		kind:    Transient,
		problem: "problem.creditHeld",
	},
	{
		pattern: regexp.MustCompile(`(?i)can only afford [1-9]|prompt tokens limit exceeded`),
		kind:    Permanent,
		problem: "problem.creditLow",
	},
	{
		pattern: regexp.MustCompile(`(?i)specified (workspace )?API usage limits|spend_limit_(reached|exceeded)|` +
			`spending cap|key limit exceeded|billing_hard_limit`),
		kind:    Permanent,
		problem: "problem.accountLimit",
	},
	{
		pattern: regexp.MustCompile(`(?i)insufficient_quota|credit.balance|insufficient.(credits|balance|funds)|` +
			`credits are depleted|used all available credits`),
		kind:    Permanent,
		problem: "problem.credit",
	},
	// Ollama's hosted models have an allowance for the hour and for the week.
	{
		pattern: regexp.MustCompile(`(?i)reached your (\w+ )?usage limit`),
		kind:    Permanent,
		problem: "problem.allowance",
	},
	// OpenRouter answers 404 if the account's privacy settings rule out all that serve a model.
	{
		pattern: regexp.MustCompile(`(?i)no endpoints \w+ matching your (data policy|guardrail)`),
		kind:    Permanent,
		problem: "problem.privacySettings",
	},
	{
		pattern: regexp.MustCompile(`(?i)organization must be verified to (stream|use)`),
		kind:    Permanent,
		problem: "problem.unverified",
	},
	// Gemini gives a free key an allowance of nothing for its larger models.
	{
		pattern: regexp.MustCompile(`(?i)quota exceeded for metric: \S+, limit: 0\b`),
		kind:    Permanent,
		problem: "problem.notInPlan",
	},
}

var (
	dailyLimit = regexp.MustCompile(`(?i)per[ _-]?day|daily (rate |token |request )?(limit|quota)`)
	// OpenAI and Groq count the last 24 hours, so some of the allowance may be back in a moment.
	rollingDay = regexp.MustCompile(`\([TR]PD\)`)
	// A request that is larger than a whole minute's allowance is refused however long one waits.
	beyondMinute = regexp.MustCompile(`(?i)request too large`)
	affordable   = regexp.MustCompile(`(?i)can only afford (\d{1,9})\b`)
	namedWait    = regexp.MustCompile(`(?i)(?:retry in |try again in |"retryDelay": ?")((?:[\d.]+(?:h|ms|m|s))+)`)
)

// overQuota explains a refusal that is about the account's limits, or returns nil. wait is the pause that the server
// asks for.
func (e Endpoint) overQuota(status int, body, detail string, wait time.Duration) *Failure {
	for _, q := range quotas {
		if q.pattern.MatchString(body) {
			return e.Fail(q.kind, q.problem, chat.RemedyAccount, detail)
		}
	}
	const moment = 2 * time.Minute
	isBackSoon := rollingDay.MatchString(body) && wait > 0 && wait <= moment
	switch {
	case status == http.StatusPaymentRequired:
		return e.Fail(Permanent, "problem.credit", chat.RemedyAccount, detail)
	case status != http.StatusTooManyRequests:
		return nil
	case dailyLimit.MatchString(body) && !isBackSoon:
		return e.Fail(Permanent, "problem.dailyLimit", chat.RemedyAccount, detail)
	case beyondMinute.MatchString(body):
		return e.Fail(Permanent, "problem.minuteLimit", chat.RemedyAccount, detail)
	default:
		return nil
	}
}

// IsOverMinuteLimit reports whether a request was larger than the account may send in a minute.
func IsOverMinuteLimit(err error) bool { return chat.IsProblem(err, "problem.minuteLimit") }

// AffordableIn returns the length of reply, in tokens, that a refusal says the credit would cover, or 0.
func AffordableIn(err error) (tokens int) {
	if chat.IsProblem(err, "problem.creditLow") {
		if match := affordable.FindStringSubmatch(chat.AsProblem(err).Detail); match != nil {
			// The pattern matches only digits, and few enough for an int.
			tokens, _ = strconv.Atoi(match[1])
		}
	}
	return tokens
}

// retryAfterInBody returns the pause that a refusal names in its body, as Gemini's does, or 0.
func retryAfterInBody(body string) time.Duration {
	match := namedWait.FindStringSubmatch(body)
	if match == nil {
		return 0
	}
	// A duration that cannot be parsed counts as no pause.
	wait, _ := time.ParseDuration(match[1])
	return wait
}
