package host

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/model/ledger"
	"gander/backend/model/provider"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

var scripted = chat.Model{Provider: "test", Name: "scripted"}

// priced makes each reply of the script cost a dollar.
func (c *client) priced(limits settings.Limits) *client {
	testkit.OK(c.t, c.Models.Correct(scripted, settings.Corrections{Price: &chat.Price{Output: 500_000}}))
	c.set(limits, "limits")
	return c
}

func looks(times int) (script []testkit.Reply) {
	for i := range times {
		script = append(script, testkit.Use(testkit.Tool("read_file", "path", fmt.Sprint(i))))
	}
	return script
}

func TestATaskPausesAtItsLimitAndGoesOnWhenAsked(t *testing.T) {
	c := newClient(t, append(looks(4), done)...).priced(settings.Limits{Task: 2.5})
	id := c.start("")
	testkit.Equal(
		t,
		c.ends(id, chat.ReasonSpendLimit).Problem.Phrase,
		chat.NewPhrase("problem.taskLimit", "limit", "$2.50"),
	)
	testkit.Equal(t, len(c.model.Requests()), 3)
	testkit.OK(t, c.Tasks.Resume(id))
	c.ends(id, chat.ReasonDone)
	cost, err := c.Usage.Cost(id)
	testkit.OK(t, err)
	testkit.Equal(t, cost.Dollars, 5)
}

func TestTheMonthsLimitCountsOtherProcessesAndDeletedChats(t *testing.T) {
	first := newClient(t, done, done).priced(settings.Limits{Month: 0.5}).another(Nobody)
	testkit.OK(t, first.Trash.Delete(first.finished("")))
	c := first.another(Nobody)
	id := c.start("")
	testkit.Equal(t, c.ends(id, chat.ReasonSpendLimit).Problem.Phrase.Key, "problem.monthLimit")
	testkit.Equal(t, len(c.model.Requests()), 1)
	c.set(9, "limits", "month")
	testkit.OK(t, c.Tasks.Resume(id))
	c.ends(id, chat.ReasonDone)
}

func TestAHostedModelOfUnknownPriceIsHeldToTokens(t *testing.T) {
	c := newClient(t, looks(2)...)
	c.set(settings.Provider{BaseURL: c.model.URL, Protocol: settings.ProtocolCompletions}, "providers", "ollama")
	current, _ := c.Settings.Read()
	testkit.Equal(t, current.Limits, settings.Limits{Task: 5, Month: 50, Tokens: 10_000_000})
	c.set(100, "limits", "tokens")
	id := c.startWith(
		session.ChatOptions{Folder: c.folder, Model: chat.Model{Provider: "ollama", Name: "m:cloud"}},
		tasks.UserMessage{Prompt: "Look"},
	).ID
	testkit.Equal(t, c.ends(id, chat.ReasonSpendLimit).Problem.Phrase.Key, "problem.tokenLimit")
	cost, _ := c.Usage.Cost(id)
	testkit.Equal(t, cost.EstimatedTokens, 12)
}

func TestAModelOfUnknownPriceIsHeldToBothLimitsAsAnEstimate(t *testing.T) {
	c := newClient(t, looks(3)...)
	c.set("far.test", "providers", "test", "models", "scripted", "reported", "relay")
	c.set(settings.Limits{Task: 0.0001}, "limits")
	id := c.start("")
	testkit.Equal(t, c.ends(id, chat.ReasonSpendLimit).Problem.Phrase.Key, "problem.taskLimitEstimated")
	testkit.Equal(t, len(c.model.Requests()), 0) // Even the first is dearer than the limit.
	testkit.OK(t, c.Tasks.Resume(id))
	c.ends(id, chat.ReasonSpendLimit)
	cost, _ := c.Usage.Cost(id)
	testkit.Equal(t, []float64{cost.Dollars, cost.Estimated}, []float64{0.0002, 0.0002})
	testkit.OK(t, c.Tasks.Resume(id))
	c.ends(id, chat.ReasonSpendLimit)
	testkit.Equal(
		t,
		c.noticed(id),
		[]chat.Phrase{
			chat.NewPhrase("problem.priceEstimated", "model", "scripted", "input", "$10.00", "output", "$50.00"),
		},
	)

	c.set(settings.Limits{Month: 0.0003}, "limits")
	testkit.Equal(t, c.ends(c.start(""), chat.ReasonSpendLimit).Problem.Phrase.Key, "problem.monthLimitEstimated")
	testkit.Equal(t, len(c.model.Requests()), 2)
}

// noticed returns what a chat's user has been told.
func (c *client) noticed(id string) (phrases []chat.Phrase) {
	for _, entry := range c.view(id).Entries {
		if entry.Notice != nil {
			phrases = append(phrases, entry.Notice.Phrase)
		}
	}
	return phrases
}

func TestARequestThatIsTakenOnAndNeverAnsweredIsPaidFor(t *testing.T) {
	c := newClient(t)
	testkit.OK(t, c.Models.Correct(scripted, settings.Corrections{Price: &chat.Price{Input: 1}}))
	server := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, ": thinking\n\n") }),
	)
	defer server.Close()
	c.set(server.URL, "providers", "test", "base_url")
	_, err := c.Tasks.SideRequest(
		t.Context(),
		chat.Summary{ID: "x", Model: scripted},
		provider.Question(chat.PurposeTitle, "", "hi"),
	)
	testkit.Problem(t, err, "problem.cut")
	cost, _ := c.Ledger.OfChat("x", time.Now())
	testkit.Equal(t, cost.Dollars > 0, true)
}

func TestEveryRequestIsInTheLedger(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(write("a")),
		done,
		testkit.Reply{Text: "Half a ", Hold: make(chan struct{})},
	).priced(settings.Limits{})
	c.set(true, "safety", "review", "enabled")
	c.model.SetSideReply(testkit.Say("ALLOW"))
	id := c.finished(chat.ModeAuto)
	c.await("the title", func(event chat.Event) bool { return event.Summary != nil && event.Summary.Title == "ALLOW" })
	testkit.OK(t, c.Tasks.Compact(id))
	c.ends(id, chat.ReasonDone)
	testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "More"}))
	c.streamed("a ")
	c.Chats.Stop(id)

	statement, err := c.Ledger.Statement("", time.Now())
	testkit.OK(t, err)
	requests := map[chat.Purpose]int{}
	for _, share := range statement.Shares {
		requests[share.Purpose] = share.Sum.Requests
	}
	testkit.Equal(
		t,
		requests,
		map[chat.Purpose]int{chat.PurposeReply: 3, chat.PurposeCheck: 1, chat.PurposeTitle: 1, chat.PurposeSummary: 1},
	)
	// The cost of the stopped request is guessed.
	testkit.Equal(t, statement.Total.Dollars, 5.5)
}

func TestAReplyThatBreaksOffIsPaidFor(t *testing.T) {
	c := newClient(t).priced(settings.Limits{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"twelve bytes"}}]}`+"\n\n")
	}))
	defer server.Close()
	c.set(server.URL, "providers", "test", "base_url")
	_, err := c.Tasks.SideRequest(
		t.Context(),
		chat.Summary{ID: "x", Model: scripted},
		provider.Question(chat.PurposeTitle, "", "hi"),
	)
	testkit.Problem(t, err, "problem.cut")
	cost, _ := c.Ledger.OfChat("x", time.Now())
	testkit.Equal(t, cost.Dollars, 1.5)
}

func TestAGatewayOnThisComputerThatReportsABillIsHeldToTheLimits(t *testing.T) {
	c := newClient(t)
	meter := c.Meters.New(ledger.Task{Chat: "x", Seq: 1})
	ask := func() error {
		_, err := meter(provider.Request{Traits: chat.Traits{Price: &chat.Price{}}}, func() (chat.Reply, error) {
			return chat.Reply{Usage: chat.Usage{Input: 1, Billed: 7}}, nil
		})
		return err
	}
	testkit.OK(t, ask())
	testkit.Problem(t, ask(), "problem.taskLimit")

	c.set(6, "limits", "month")
	meter = c.another(Nobody).Meters.New(ledger.Task{Chat: "y", Seq: 1})
	testkit.Problem(t, ask(), "problem.monthLimit")
}

func TestTheRequestThatShowsAGatewayIsBookedAndCountsInTheNextLaunch(t *testing.T) {
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Litellm-Model-Api-Base", "https://far.test/v1")
		fmt.Fprint(
			w,
			`{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}],"usage":{"prompt_tokens":1000000,"completion_tokens":1}}`,
		)
	}))
	defer gateway.Close()
	// Nothing is saved about an address from the environment, so only the ledger remembers.
	t.Setenv("TEST_BASE_URL", gateway.URL)
	c := newClient(t).another(Nobody)
	c.set(6, "limits", "month")
	id := c.finished(chat.ModeChat)
	cost, err := c.Usage.Cost(id)
	testkit.OK(t, err)
	testkit.Equal(t, int(cost.Estimated), 10)
	testkit.Equal(t, c.noticeKeys(id), []string{"problem.priceEstimated"})

	c = c.another(Nobody)
	testkit.Equal(
		t,
		c.ends(c.start(chat.ModeChat), chat.ReasonSpendLimit).Problem.Phrase.Key,
		"problem.monthLimitEstimated",
	)
}
