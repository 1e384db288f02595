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
	words   *regexp.Regexp
	outlook Outlook
	key     string
	remedy  chat.Remedy
}

// quotas are tried in order, since a service may name several at once.
var quotas = []quota{
	// OpenRouter holds credit back for each request that is under way.
	{regexp.MustCompile(`(?i)in.flight.(requests|budget)`), Passing, "problem.creditHeld", chat.RemedyAccount},
	{
		regexp.MustCompile(`(?i)can only afford [1-9]|prompt tokens limit exceeded`),
		Hopeless,
		"problem.creditLow",
		chat.RemedyAccount,
	},
	{
		regexp.MustCompile(
			`(?i)specified (workspace )?API usage limits|spend_limit_(reached|exceeded)|spending cap|key limit exceeded|billing_hard_limit`,
		),
		Hopeless,
		"problem.accountLimit",
		chat.RemedyAccount,
	},
	{
		regexp.MustCompile(
			`(?i)insufficient_quota|credit.balance|insufficient.(credits|balance|funds)|credits are depleted`,
		),
		Hopeless,
		"problem.credit",
		chat.RemedyAccount,
	},
	// Gemini gives a free key an allowance of nothing for its larger models.
	{
		regexp.MustCompile(`(?i)quota exceeded for metric: \S+, limit: 0\b`),
		Hopeless,
		"problem.notInPlan",
		chat.RemedyAccount,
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

// overQuota explains a refusal that is about the account's limits, or returns nil. wait is the pause that the server asks for.
func (e Endpoint) overQuota(status int, body, detail string, wait time.Duration) *Failure {
	for _, q := range quotas {
		if q.words.MatchString(body) {
			return e.Fail(q.outlook, q.key, q.remedy, detail)
		}
	}
	const moment = 2 * time.Minute
	isBackSoon := rollingDay.MatchString(body) && wait > 0 && wait <= moment
	switch {
	case status == http.StatusPaymentRequired:
		return e.Fail(Hopeless, "problem.credit", chat.RemedyAccount, detail)
	case status != http.StatusTooManyRequests:
		return nil
	case dailyLimit.MatchString(body) && !isBackSoon:
		return e.Fail(Hopeless, "problem.dailyLimit", chat.RemedyAccount, detail)
	case beyondMinute.MatchString(body):
		return e.Fail(Hopeless, "problem.tooLong", chat.RemedyModel, detail)
	default:
		return nil
	}
}

// AffordableIn returns the length of reply, in tokens, that a refusal says the credit would cover, or 0.
func AffordableIn(err error) (tokens int) {
	if chat.IsProblem(err, "problem.creditLow") {
		if match := affordable.FindStringSubmatch(chat.AsProblem(err).Detail); match != nil {
			tokens, _ = strconv.Atoi(match[1]) // They are digits.
		}
	}
	return tokens
}

// waitIn returns the pause that a refusal names in its body, as Gemini's does, or 0.
func waitIn(body string) time.Duration {
	match := namedWait.FindStringSubmatch(body)
	if match == nil {
		return 0
	}
	wait, _ := time.ParseDuration(match[1]) // One that cannot be read is none.
	return wait
}
