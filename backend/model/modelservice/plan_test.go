package modelservice

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4/jwt"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/platform/secret"
	"gander/backend/testkit"
)

var planModel = chat.Model{Provider: planID, Name: "gpt-6.1-sol"}

// browse follows a link as the user's browser would.
func browse(ctx context.Context, link string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func newPlan(t *testing.T) (*Registry, *testkit.ChatGPT) {
	r := newRegistry(t)
	return r, testkit.NewChatGPT(t)
}

func signInToPlan(t *testing.T, r *Registry) error {
	_, err := r.SignInToPlan(t.Context(), browse, false, unmetered)
	return err
}

func askPlan(t *testing.T, r *Registry, request provider.Request) (chat.Reply, error) {
	model, err := r.Provider(t.Context(), planModel, unmetered)
	if err != nil {
		return chat.Reply{}, err
	}
	return model.Reply(t.Context(), request, provider.DiscardDeltas)
}

func testPlan(t *testing.T, r *Registry) error {
	_, err := askPlan(t, r, provider.Question(chat.PurposeReply, "Be brief.", "Hello"))
	return err
}

func configOf(r *Registry) string { return filepath.Dir(r.settings.Path()) }

// takePort returns a port that is in use until the test ends.
func takePort(t *testing.T, port int) int {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return port // Something else has it.
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().(*net.TCPAddr).Port
}

func TestPlanIsConnectedWithItsModelsAndCostsNoDollars(t *testing.T) {
	r, service := newPlan(t)
	t.Setenv("CHATGPT_API_KEY", goodKey)
	testkit.Equal(t, len(connected(r)), 0)

	offer, err := r.SignInToPlan(t.Context(), browse, false, unmetered)
	testkit.OK(t, err)
	testkit.Equal(t, connected(r), []Service{offer.Service})
	testkit.Equal(t, offer.Service.Account, "first@example.com")
	testkit.Equal(t, len(offer.Models), 2)
	testkit.Equal(t, offer.Suggested, "gpt-6.1-terra")
	testkit.Equal(t, len(r.Detect(t.Context())), 0)

	facts := r.Facts(planModel)
	testkit.Equal(t, facts.Window, 272_000)
	testkit.Equal(t, facts.Hosted, true)
	testkit.Equal(t, r.RateOf(planModel, facts.Traits.Price).Of(chat.Usage{Input: 1e6, Output: 1e6}), 0)

	shown, err := json.Marshal(offer)
	testkit.OK(t, err)
	testkit.Lacks(
		t,
		string(shown)+testkit.Read(t, r.settings.Path())+testkit.Read(t, configOf(r), "chatgpt.json"),
		service.Tokens()...)
	testkit.Contains(t, testkit.Read(t, configOf(r), "secrets.json"), service.Tokens()...)
	testkit.Equal(t, r.secrets.Redact(service.Tokens()[1]), secret.Mask)
}

func TestPlanRequestsFollowTheRoutesRules(t *testing.T) {
	r, _ := newPlan(t)
	testkit.OK(t, signInToPlan(t, r))
	request := provider.Question(chat.PurposeReply, "Be brief.", "What time is it?")
	request.MaxTokens = 100
	request.Temperature = new(0.5)
	request.Tools = []provider.Tool{
		{Name: "clock", Description: "Tells the time.", Schema: json.RawMessage(`{"type":"object"}`)},
	}
	reply, err := askPlan(t, r, request)
	testkit.OK(t, err)
	testkit.Equal(t, len(reply.Calls), 1)
	testkit.Equal(t, reply.Calls[0].Tool, "clock")

	request.Messages = append(request.Messages,
		chat.Message{Role: chat.RoleAssistant, Reply: reply},
		chat.Message{Role: chat.RoleTools, Results: []chat.Result{{CallID: reply.Calls[0].ID, Text: "Noon"}}})
	reply, err = askPlan(t, r, request)
	testkit.OK(t, err)
	testkit.Contains(t, reply.Text, "Noon")
}

func TestPlanSignInThatFailsSavesNoTokens(t *testing.T) {
	token := func(alter func(*testkit.IDToken)) func(*testkit.ChatGPT) {
		return func(c *testkit.ChatGPT) { c.AlterToken = alter }
	}
	answer := func(name, value string) func(*testkit.ChatGPT) {
		return func(c *testkit.ChatGPT) { c.AlterAnswer = func(answer url.Values) { answer.Set(name, value) } }
	}
	notEligible := testkit.PlanRefusal{Status: http.StatusForbidden, Code: "subscription_sharing_user_not_eligible"}
	for name, tc := range map[string]struct {
		problem string
		arrange func(*testkit.ChatGPT)
	}{
		"declined":              {"problem.planDeclined", func(c *testkit.ChatGPT) { c.Declines = true }},
		"plan withheld":         {"problem.planNotAllowed", func(c *testkit.ChatGPT) { c.Withholds = true }},
		"identity only":         {"problem.planNotAllowed", answer("scope", "openid email")},
		"no plan, at the code":  {"problem.planMissing", func(c *testkit.ChatGPT) { c.Free = true }},
		"no plan, at a request": {"problem.planMissing", func(c *testkit.ChatGPT) { c.Refusal = notEligible }},
		"no list":               {"problem.server", func(c *testkit.ChatGPT) { c.Down = "/v1/models" }},
		"another error":         {"problem.modelSignIn", answer("error", "server_error")},
		"no client issued":      {"problem.modelSignIn", answer("client_id", "")},
		"wrong signature":       {"problem.modelSignIn", token(func(id *testkit.IDToken) { id.Key = testkit.NewSigningKey() })},
		"wrong issuer":          {"problem.modelSignIn", token(func(id *testkit.IDToken) { id.Issuer += "/other" })},
		"wrong audience":        {"problem.modelSignIn", token(func(id *testkit.IDToken) { id.Audience = jwt.Audience{"other"} })},
		"wrong nonce":           {"problem.modelSignIn", token(func(id *testkit.IDToken) { id.Nonce = "other" })},
		"expired":               {"problem.modelSignIn", token(func(id *testkit.IDToken) { id.Expiry = jwt.NewNumericDate(time.Unix(1, 0)) })},
	} {
		t.Run(name, func(t *testing.T) {
			r, service := newPlan(t)
			tc.arrange(service)
			testkit.Problem(t, signInToPlan(t, r), tc.problem)
			testkit.Equal(t, len(connected(r)), 0)
			testkit.Equal(t, len(service.Tokens()), 0)
			testkit.Problem(t, testPlan(t, r), "problem.planSignedOut")
		})
	}
}

func TestPlanSignInAfterANoAsksAgainAsTheSameClient(t *testing.T) {
	r, service := newPlan(t)
	service.Withholds = true
	testkit.Problem(t, signInToPlan(t, r), "problem.planNotAllowed")
	service.Withholds = false
	testkit.OK(t, signInToPlan(t, r))
	testkit.OK(t, r.Disconnect(planID))
	testkit.OK(t, signInToPlan(t, r))

	first := service.Visits[0]
	second := service.Visits[1]
	third := service.Visits[2]
	testkit.Contains(t, second.Get("client_id"), "oaiapp_")
	testkit.Equal(t, third.Get("client_id"), second.Get("client_id"))
	testkit.Equal(t, third.Get("ext_agent_host_id"), first.Get("ext_agent_host_id"))
	testkit.Equal(t, third.Has("prompt"), false)
}

func TestPlanAccountIsReplacedOnlyByOneThatWorks(t *testing.T) {
	r, service := newPlan(t)
	testkit.OK(t, signInToPlan(t, r))
	first := service.Tokens()

	service.AlterToken = func(id *testkit.IDToken) { id.Subject = "second" }
	testkit.Problem(t, signInToPlan(t, r), "problem.modelSignIn")
	service.AlterToken = nil
	service.AlterAnswer = func(answer url.Values) { answer.Set("client_id", "oaiapp_other") }
	testkit.Problem(t, signInToPlan(t, r), "problem.modelSignIn")
	service.AlterAnswer = nil
	service.User = "second"
	service.Withholds = true
	_, err := r.SignInToPlan(t.Context(), browse, true, unmetered)
	testkit.Problem(t, err, "problem.planNotAllowed")
	testkit.Equal(t, connected(r)[0].Account, "first@example.com")
	testkit.Equal(t, service.Tokens(), first)
	testkit.OK(t, testPlan(t, r))

	service.Withholds = false
	_, err = r.SignInToPlan(t.Context(), browse, true, unmetered)
	testkit.OK(t, err)
	testkit.Equal(t, connected(r)[0].Account, "second@example.com")
	testkit.Equal(t, len(service.Tokens()), 2)
	testkit.OK(t, testPlan(t, r))
}

func TestPlanSignInThatIsAbandonedFreesItsPort(t *testing.T) {
	r, _ := newPlan(t)
	var callback *url.URL
	_, err := r.SignInToPlan(t.Context(), func(_ context.Context, link string) error {
		r.Cancel()
		page, err := url.Parse(link)
		testkit.OK(t, err)
		callback, err = url.Parse(page.Query().Get("redirect_uri"))
		return err
	}, false, unmetered)
	testkit.Problem(t, err, "problem.planUnfinished")
	t.Setenv("CHATGPT_CALLBACK_PORT", callback.Port())
	testkit.OK(t, signInToPlan(t, r))
}

func TestPlanSignInTakesAnotherPortUnlessOneIsSet(t *testing.T) {
	r, _ := newPlan(t)
	takePort(t, 1455)
	testkit.OK(t, signInToPlan(t, r))
	t.Setenv("CHATGPT_CALLBACK_PORT", strconv.Itoa(takePort(t, 0)))
	testkit.Problem(t, signInToPlan(t, r), "problem.planPort")
}

func TestPlanTokenIsRenewedOnceForAllWhoNeedIt(t *testing.T) {
	r, service := newPlan(t)
	service.Lifetime = 1
	testkit.OK(t, signInToPlan(t, r))
	service.Lifetime = 3600

	var requests sync.WaitGroup
	for range 8 {
		// Like another process, it shares only the files.
		other := NewRegistry(
			r.settings,
			secret.NewStore(
				filepath.Join(configOf(r), "secrets.json"),
				&testkit.Keychain{Err: errors.New("no keychain")},
			),
			r.http,
			r.local,
			r.Prices.Path,
		)
		requests.Go(func() {
			if err := testPlan(t, other); err != nil {
				t.Error(err)
			}
		})
	}
	requests.Wait()
	testkit.Equal(t, service.Renewals, 1)

	service.DropAccess()
	testkit.OK(t, testPlan(t, r))
	testkit.Equal(t, service.Renewals, 2)
}

func TestPlanSignInOutlastsAnOutageButNotARevocation(t *testing.T) {
	r, service := newPlan(t)
	testkit.OK(t, signInToPlan(t, r))
	service.DropAccess()
	service.Down = "/api/accounts/oauth/token"
	testkit.Problem(t, testPlan(t, r), "problem.server")
	service.Down = ""
	testkit.OK(t, testPlan(t, r))

	service.Disconnect()
	err := testPlan(t, r)
	testkit.Problem(t, err, "problem.planSignedOut")
	testkit.Equal(t, chat.AsProblem(err).Remedy, chat.RemedySignIn)
	testkit.OK(t, signInToPlan(t, r))
	testkit.OK(t, testPlan(t, r))
}

func TestPlanRefusalsHaveTheirOwnSentenceAndButton(t *testing.T) {
	r, service := newPlan(t)
	// A limit that is used up does not keep anyone from signing in.
	service.Refusal = testkit.PlanRefusal{
		Status: http.StatusTooManyRequests,
		Code:   "subscription_sharing_usage_limit_exceeded",
	}
	testkit.OK(t, signInToPlan(t, r))
	for _, tc := range []struct {
		status        int
		code, problem string
		remedy        chat.Remedy
		kind          provider.FailureKind
	}{
		{429, "subscription_sharing_usage_limit_exceeded", "problem.planLimit", chat.RemedyPlan, provider.Permanent},
		{403, "subscription_sharing_user_not_eligible", "problem.planMissing", chat.RemedySignIn, provider.Permanent},
		{403, "chatpass_v2_scope_not_authorized", "problem.planNotAllowed", chat.RemedySignIn, provider.Permanent},
		{401, "subscription_sharing_invalid_user", "problem.planSignedOut", chat.RemedySignIn, provider.Permanent},
		{503, "subscription_sharing_usage_unavailable", "problem.server", "", provider.Transient},
	} {
		for _, status := range []int{tc.status, 0} {
			service.Refusal = testkit.PlanRefusal{Status: status, Code: tc.code}
			failure := provider.Endpoint{}.ConnectionFailure(testPlan(t, r))
			testkit.Problem(t, failure, tc.problem)
			testkit.Equal(t, failure.Problem.Remedy, tc.remedy)
			testkit.Equal(t, failure.Kind, tc.kind)
		}
	}
}

func TestPlanTokensGoOnlyToTheirAddress(t *testing.T) {
	r, _ := newPlan(t)
	testkit.OK(t, signInToPlan(t, r))
	other := serve(t, "", "m")
	t.Setenv("CHATGPT_BASE_URL", other.url)
	testkit.Problem(t, testPlan(t, r), "problem.planSignedOut")
	testkit.Equal(t, other.lastAuth.Load(), nil)
}

func TestPlanSignOutRevokesAndForgets(t *testing.T) {
	r, service := newPlan(t)
	testkit.OK(t, signInToPlan(t, r))
	testkit.OK(t, r.Disconnect(planID))
	testkit.Equal(t, len(service.Tokens()), 0)
	testkit.Problem(t, testPlan(t, r), "problem.planSignedOut")

	testkit.OK(t, signInToPlan(t, r))
	service.Down = "/api/accounts/oauth/revoke"
	testkit.Problem(t, r.Disconnect(planID), "problem.planNotRevoked")
	testkit.Equal(t, len(connected(r)), 0)
	testkit.Lacks(t, testkit.Read(t, configOf(r), "secrets.json"), service.Tokens()...)
}
