package modelservice

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/oauth2"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/responses"
	"gander/backend/platform/oauth"
)

// planID is the service that runs on the user's ChatGPT plan.
const planID = "chatgpt"

// planPages are the addresses of a service that is paid for by a plan, and so has a sign-in in place of a key.
type planPages struct {
	Issuer string
	// UsagePage is where the user sees and sets the plan's limits.
	UsagePage string
}

// withPlan adds what only a plan's service has.
func (r *Registry) withPlan(service Service, p preset) Service {
	service.Plan = true
	service.UsageURL = cmp.Or(os.Getenv(p.variable("USAGE_URL")), p.Plan.UsagePage)
	if account := r.planAccount(service); r.secrets.Has(account.Name) {
		service.Account = account.Email()
	}
	return service
}

func (r *Registry) planAccount(service Service) *oauth.ChatGPT {
	p, _ := presetFor(service.ID)
	// A variable that is not set gives 0, which means any port.
	port, _ := strconv.Atoi(os.Getenv(p.variable("CALLBACK_PORT")))
	// As with a key, the name ties the tokens to their address.
	name := keyPrefix(service.ID) + "sign-in/" + service.BaseURL
	return &oauth.ChatGPT{
		Account:  oauth.Account{Secrets: r.secrets, Name: name, HTTP: r.http, Client: oauth.Client{Port: port}},
		Issuer:   strings.TrimRight(cmp.Or(os.Getenv(p.variable("ISSUER_URL")), p.Plan.Issuer), "/"),
		Resource: service.BaseURL,
		HostFile: filepath.Join(filepath.Dir(r.settings.Path()), service.ID+".json"),
	}
}

func planEndpoint(service Service) provider.Endpoint {
	return provider.Endpoint{Title: service.Title, BaseURL: service.BaseURL}
}

func (r *Registry) planClient(service Service) provider.Client {
	account := r.planAccount(service)
	endpoint := planEndpoint(service)
	return responses.NewPlan(endpoint, r.http, func(ctx context.Context, refused string) (string, error) {
		token, err := account.Token(ctx, true)
		if err == nil && token != nil && token.AccessToken == refused {
			token, err = account.Renew(ctx, refused)
		}
		if errors.As(err, new(*oauth2.RetrieveError)) {
			return "", endpoint.Fail(provider.Transient, "problem.server", "", err.Error())
		}
		if err != nil || token == nil {
			return "", err
		}
		return token.AccessToken, nil
	})
}

// SignInToPlan connects the user's ChatGPT plan through their browser. Unless they want another account, it is the last
// one.
func (r *Registry) SignInToPlan(
	ctx context.Context,
	visit oauth.Visit,
	another bool,
	meter Meter,
) (FoundService, error) {
	service, err := r.service(planID)
	if err != nil {
		return FoundService{}, err
	}
	found, err := r.runJob(ctx, func(ctx context.Context) (found FoundService, err error) {
		r.beginStage(StageSignIn)
		err = r.planAccount(service).SignIn(ctx, visit, another, func(token string) (err error) {
			r.beginStage(StageTrial)
			found, err = r.tryPlan(ctx, service, token, meter)
			return err
		})
		if err != nil {
			return FoundService{}, err
		}
		return found, r.save(service, "", true)
	})
	if err != nil {
		return FoundService{}, explainSignIn(service, err)
	}
	found.Service, err = r.service(planID)
	return found, err
}

// tryPlan lists the plan's models and sends one a test request, since only a request shows whether the account has a
// plan.
func (r *Registry) tryPlan(ctx context.Context, service Service, token string, meter Meter) (FoundService, error) {
	r.secrets.Hide(token)
	fixedToken := func(context.Context, string) (string, error) { return token, nil }
	client := responses.NewPlan(planEndpoint(service), r.http, fixedToken)
	found, _, err := r.listModels(ctx, service, client, "")
	if err != nil {
		return FoundService{}, err
	}
	model := chat.Model{Provider: service.ID, Name: found.Suggested}
	err = sendTestRequest(ctx, meteredProvider{Registry: r, model: model, client: client, meter: meter})
	// Other trouble, such as a limit that is used up, passes without a new sign-in.
	if err != nil && chat.AsProblem(err).Remedy == chat.RemedySignIn {
		return FoundService{}, err
	}
	return found, ctx.Err()
}

func explainSignIn(service Service, err error) error {
	switch {
	case chat.IsProblem(err, "problem.setUpStopped"):
		return &chat.Problem{Phrase: chat.NewPhrase("problem.planUnfinished"), Calm: true}
	case errors.As(err, new(*chat.Problem)):
		return err
	case errors.As(err, new(*url.Error)):
		return planEndpoint(service).ConnectionFailure(err)
	default:
		return chat.NewProblem("problem.modelSignIn", "provider", service.Title).Because(err)
	}
}

// signOut ends the sign-in of a plan's service. Any other service has none.
func (r *Registry) signOut(service Service) error {
	if !service.Plan {
		return nil
	}
	err := r.planAccount(service).SignOut(context.Background())
	if errors.Is(err, oauth.ErrNotRevoked) {
		return chat.NewProblem("problem.planNotRevoked").Because(err).Offer(chat.RemedyPlan)
	}
	return err
}
