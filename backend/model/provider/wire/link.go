// Package wire is what all wire formats share: how a request fails, what is left
// out of it once a server objects, and how its reply is put together.
package wire

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

// A Link sends requests to one endpoint, and remembers which features and tools the endpoint has refused.
type Link struct {
	Endpoint provider.Endpoint
	// HTTP is the client for an SDK. It turns each error response into a [Refusal].
	HTTP *http.Client

	// mu guards refused.
	mu      sync.Mutex
	refused omissions
}

// New returns a link that connects through client.
func New(endpoint provider.Endpoint, client *http.Client) *Link {
	link := &Link{Endpoint: endpoint}
	inner := cmp.Or(client.Transport, http.DefaultTransport)
	link.HTTP = &http.Client{Transport: transport{link: link, inner: inner}}
	return link
}

// Reply calls exchange, which sends the attempt's request and passes the response on to the attempt. If the server
// objects to a part of the request, Reply calls exchange again without that part.
func (l *Link) Reply(
	ctx context.Context,
	request provider.Request,
	show func(chat.Delta),
	exchange func(context.Context, *Attempt) error,
) (chat.Reply, error) {
	l.mu.Lock()
	omit := omissions{features: l.refused.features, tools: slices.Clone(l.refused.tools)}
	l.mu.Unlock()
	wasRepaired := repairUnicode(&request)
	cappedByCredit := false
	for {
		attempt := newAttempt(request, omit, show)
		if wasRepaired {
			attempt.notifyOfRepair()
		}
		err := exchange(context.WithValue(ctx, responseInfoKey{}, &attempt.response), attempt)
		if attempt.response.upstream != "" && request.Relayed != nil {
			request.Relayed(attempt.response.upstream)
		}
		if ctx.Err() != nil {
			return attempt.partialReply(), ctx.Err()
		}
		refusal, _ := errors.AsType[*Refusal](err)
		if tokens := affordableCap(err, request.MaxTokens); tokens > 0 && attempt.isEmpty() {
			request.MaxTokens = tokens
			cappedByCredit = true
			continue
		}
		if cappedByCredit && attempt.Ending == Truncated {
			warning := chat.NewProblem("problem.replyUnaffordable", "provider", l.Endpoint.Title)
			attempt.Notify(warning.Offer(chat.RemedyAccount))
		}
		if refusal != nil && attempt.isEmpty() && omit.addBlamed(refusal, attempt) {
			continue
		}
		if refusal == nil && !attempt.isEmpty() {
			// Only an accepted request proves that the omitted parts were the trouble.
			l.rememberOmissions(omit, attempt)
		}
		return l.finish(attempt, err)
	}
}

// rememberOmissions keeps for later requests what had to be left out, and tells the user what the model goes without.
func (l *Link) rememberOmissions(omit omissions, attempt *Attempt) {
	l.mu.Lock()
	newlyRefused := omit.features &^ l.refused.features
	l.refused = omit
	l.mu.Unlock()
	if newlyRefused&Images != 0 {
		attempt.Notify(chat.NewProblem("problem.picturesRefused", "provider", l.Endpoint.Title))
	}
	for _, name := range omit.tools {
		attempt.Notify(chat.NewProblem("problem.toolRefused", "provider", l.Endpoint.Title, "tool", name))
	}
}

// finish returns the reply that has arrived, or the failure that it amounts to. A failure keeps the usage, which has to
// be paid for, and guesses it for a reply that broke off.
func (l *Link) finish(a *Attempt, err error) (chat.Reply, error) {
	whole := a.completeReply()
	_, explained := errors.AsType[*provider.Failure](err)
	switch {
	case explained:
	case errors.As(err, new(*http.MaxBytesError)):
		err = l.Endpoint.Fail(provider.Permanent, "problem.replyTooLarge", "", "")
	case a.Ending == Failed:
		err = l.Endpoint.Fail(provider.Transient, "problem.server", "", a.StopDetail)
	case a.Ending == Interrupted:
		err = l.Endpoint.Fail(provider.Transient, "problem.cut", "", cmp.Or(err, io.ErrUnexpectedEOF).Error())
	// Only the user can be told that a text is cut short. Half a summary would pass for a whole one.
	case a.Ending == Filtered && (whole.Empty() || len(whole.Calls) > 0 || a.Purpose != chat.PurposeReply):
		err = l.Endpoint.Fail(provider.Permanent, "problem.filtered", chat.RemedyModel, a.StopDetail)
	case whole.Empty() && !whole.Truncated:
		err = l.Endpoint.Fail(provider.Transient, "problem.empty", "", "")
	case a.Ending == Filtered:
		a.Notify(l.Endpoint.Fail(provider.Permanent, "problem.replyFiltered", chat.RemedyModel, a.StopDetail).Problem)
		return whole, nil
	default:
		return whole, nil
	}
	// A server that reports its own fault charges for no more than it has counted or written.
	if failure, ok := errors.AsType[*provider.Failure](err); ok && !explained && a.Ending != Failed {
		failure.Charged = a.response.accepted
	}
	whole.Usage.Output = max(whole.Usage.Output, provider.GuessOutput(whole))
	return chat.Reply{Usage: whole.Usage}, err
}

// Do sends payload as JSON, or asks with GET if there is none.
func (l *Link) Do(ctx context.Context, address string, payload any) (io.ReadCloser, error) {
	if payload == nil {
		return l.Send(ctx, http.MethodGet, address, nil)
	}
	body, err := json.Marshal(payload)
	if err != nil {
		return nil, err
	}
	return l.Send(ctx, http.MethodPost, address, body)
}

// Send is like [Link.Do], for a body that is already encoded. The key goes as a bearer token.
func (l *Link) Send(ctx context.Context, method, address string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if l.Endpoint.Key != "" {
		request.Header.Set("Authorization", "Bearer "+l.Endpoint.Key)
	}
	response, err := l.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// Fetch is like [Link.Do], and decodes the response into answer.
func (l *Link) Fetch(ctx context.Context, address string, payload, answer any) error {
	body, err := l.Do(ctx, address, payload)
	if err != nil {
		return err
	}
	defer body.Close()
	return json.NewDecoder(body).Decode(answer)
}

// ListFailure explains why a list of models did not come: the endpoint has none, or has failed.
func (l *Link) ListFailure(err error) error {
	noSuchPath := []int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}
	if refusal, ok := errors.AsType[*Refusal](err); ok && slices.Contains(noSuchPath, refusal.Status) {
		return l.Endpoint.NoList(refusal.Problem.Detail)
	}
	if _, explained := errors.AsType[*provider.Failure](err); explained || err == nil {
		return err
	}
	return l.Endpoint.NoList(err.Error())
}
