package contract

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

// googleQuota is Gemini's refusal. Its words are the same for a minute's quota and a day's, and it always names a short
// wait.
func googleQuota(id string, limit int) script {
	return script{status: 429, body: fmt.Sprintf(`{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED",
		"message": "You exceeded your current quota.\n* Quota exceeded for metric: generativelanguage.googleapis.com/generate_content_free_tier_requests, limit: %d, model: gemini-3",
		"details": [{"violations": [{"quotaId": %q}]}, {"retryDelay": "25s"}]}}`, limit, id)}
}

func TestEachLimitOfAnAccountIsNamed(t *testing.T) {
	const perDay = "GenerateRequestsPerDayPerProjectPerModel-FreeTier"
	said := func(status int, text string) script {
		return script{status: status, body: fmt.Sprintf(`{"error":{"message":%q}}`, text)}
	}
	each(t, func(t *testing.T, d dialect) {
		// It holds a picture and thinking, which no word in such a refusal may be blamed on.
		request := d.request(answered(d.serve(t, always(twoCalls)).ask(t, d.request()))...)
		for _, c := range []struct {
			reply   script
			problem string
			// wait is set if asking again can help.
			wait time.Duration
		}{
			{googleQuota(perDay, 20), "dailyLimit", 0},
			{googleQuota(perDay, 0), "notInPlan", 0},
			{googleQuota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier", 5), "busy", 25 * time.Second},
			{said(429, "Rate limit exceeded: free-models-per-day. Add 10 credits to unlock 1000 free model requests per day"), "dailyLimit", 0},
			{said(429, "Too many tokens per day, please wait before trying again."), "dailyLimit", 0},
			{said(429, "Rate limit reached on tokens per day (TPD): Limit 100000. Please try again in 1h7m12.5s."), "dailyLimit", 0},
			{said(429, "Rate limit reached on tokens per day (TPD): Limit 100000. Please try again in 1m2.5s."), "busy", 62500 * time.Millisecond},
			{said(429, "Request too large for m on tokens per min (TPM): Limit 30000, Requested 31538."), "minuteLimit", 0},
			{said(429, "Your team has either used all available credits or reached its monthly spending limit."), "credit", 0},
			{said(429, "you (ann) have reached your weekly usage limit"), "allowance", 0},
			{said(404, "No endpoints found matching your data policy (Paid model training)."), "privacySettings", 0},
			{said(400, "Your organization must be verified to stream this model."), "unverified", 0},
			{said(403, "Your API key was reported as leaked. Please use another API key."), "key", 0},
			{said(400, "You have reached your specified API usage limits. You will regain access on 2027-02-01."), "accountLimit", 0},
			{script{status: 429, body: `{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}`}, "accountLimit", 0},
			{said(429, "Your project has exceeded its monthly spending cap."), "accountLimit", 0},
			{said(403, "Key limit exceeded (daily limit) for the key named vision."), "accountLimit", 0},
			{said(429, "Your prepayment credits are depleted."), "credit", 0},
			{said(402, "You requested up to 65536 tokens, but can only afford 0."), "credit", 0},
			{said(402, "You requested up to 65536 tokens, but can only afford 212."), "creditLow", 0},
			{said(402, "Prompt tokens limit exceeded: 230799 > 91442."), "creditLow", 0},
			{script{status: 402, text: "This request would exceed your available credits given your current in-flight requests."}, "creditHeld", 3 * time.Second},
			{said(400, "User location is not supported for the API use."), "forbidden", 0},
		} {
			s := d.serve(t, always(c.reply))
			_, err := s.Reply(t.Context(), request, provider.DiscardDeltas)
			failure, _ := errors.AsType[*provider.Failure](err)
			if !chat.IsProblem(err, "problem."+c.problem) || len(s.requests()) != 1 {
				t.Fatalf("%+v: got %v, in %d requests", c.reply, err, len(s.requests()))
			}
			if c.wait > 0 {
				testkit.Equal(t, failure.Kind, provider.Transient)
				testkit.Equal(t, failure.RetryAfter, c.wait)
			} else if failure.Kind != provider.Permanent || failure.Problem.Remedy == "" {
				t.Errorf("%v is asked again, or has no button", err)
			}
		}
	})
}

func TestGeminisQuotaIsAlsoReadInMidStream(t *testing.T) {
	d := googleGemini
	d.write = func(s stream, _ script) {
		s.send("data: %s\n\n", gjson.Get(googleQuota("GenerateRequestsPerDayPerProjectPerModel", 20).body, "@ugly").Raw)
	}
	_, err := d.serve(t, always(hello)).Reply(t.Context(), d.request(), provider.DiscardDeltas)
	testkit.Problem(t, err, "problem.dailyLimit")
}

// withCredit answers as OpenRouter does, which holds the credit against the longest reply that a request allows.
func withCredit(tokens *int64, reply script) func(received) script {
	return func(h received) script {
		wanted := gjson.Get(h.raw, "max_tokens").Int()
		if wanted == 0 {
			wanted = 65536
		}
		if wanted <= *tokens {
			return reply
		}
		return script{
			status: 402,
			text: fmt.Sprintf(
				"This request requires more credits, or fewer max_tokens. You requested up to %d tokens, but can only afford %d.",
				wanted,
				*tokens,
			),
		}
	}
}

func TestALowCreditBuysAShorterReplyUntilItIsToppedUp(t *testing.T) {
	for _, d := range []dialect{claudeOnOpenRouter, anthropicMessages} {
		credit := int64(3395)
		s := d.serve(t, withCredit(&credit, hello))
		testkit.Equal(t, s.ask(t, d.request()).Text, hello.text)
		testkit.Equal(t, len(s.requests()), 2)

		credit = 1_000_000
		s.ask(t, d.request())
		testkit.Equal(t, s.last().raw, s.requests()[0].raw)
	}
}

func TestAReplyThatTheCreditCutsShortIsSaidToBe(t *testing.T) {
	d := claudeOnOpenRouter
	for credit, want := range map[int64]string{3395: "problem.replyUnaffordable", 1_000_000: ""} {
		var told string
		request := d.request()
		request.Warn = func(problem *chat.Problem) { told = problem.Phrase.Key }
		d.serve(t, withCredit(&credit, script{text: "Half", end: "length"})).ask(t, request)
		testkit.Equal(t, told, want)
	}
}

func TestAServerThatNamesTheSameCreditForEverIsNotAskedForEver(t *testing.T) {
	d := claudeOnOpenRouter
	s := d.serve(t, always(script{status: 402, text: "You can only afford 3395."}))
	_, err := s.Reply(t.Context(), d.request(), provider.DiscardDeltas)
	testkit.Problem(t, err, "problem.creditLow")
	testkit.Equal(t, len(s.requests()), 2)
}
