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

// A Link is the way to one endpoint, with what has been learnt of it.
type Link struct {
	Endpoint provider.Endpoint
	// HTTP answers with a success or an error; see [Refusal].
	HTTP *http.Client

	mu      sync.Mutex
	refused omissions
}

// New returns a link that connects through client.
func New(endpoint provider.Endpoint, client *http.Client) *Link {
	link := &Link{Endpoint: endpoint}
	link.HTTP = &http.Client{Transport: transport{link, cmp.Or(client.Transport, http.DefaultTransport)}}
	return link
}

// Reply runs an exchange, which sends the attempt's request and tells it what comes back.
// It runs it again without any part that the server objects to.
func (l *Link) Reply(
	ctx context.Context,
	request provider.Request,
	show func(chat.Delta),
	exchange func(context.Context, *Attempt) error,
) (chat.Reply, error) {
	l.mu.Lock()
	omit := omissions{l.refused.extras, slices.Clone(l.refused.tools)}
	l.mu.Unlock()
	mended := mendUnicode(&request)
	cappedByCredit := false
	for {
		attempt := newAttempt(request, omit, show)
		if mended {
			attempt.tellOfMending()
		}
		err := exchange(context.WithValue(ctx, receiptKey{}, &attempt.receipt), attempt)
		if attempt.receipt.upstream != "" && request.Relayed != nil {
			request.Relayed(attempt.receipt.upstream)
		}
		if ctx.Err() != nil {
			return attempt.words(), ctx.Err()
		}
		refusal, _ := errors.AsType[*Refusal](err)
		if tokens := affordableCap(err, request.MaxTokens); tokens > 0 && attempt.isSilent() {
			request.MaxTokens = tokens
			cappedByCredit = true
			continue
		}
		if cappedByCredit && attempt.Ending == Truncated {
			attempt.Tell(
				chat.NewProblem("problem.replyUnaffordable", "provider", l.Endpoint.Title).Offer(chat.RemedyAccount),
			)
		}
		if refusal != nil && attempt.isSilent() && omit.yield(refusal, attempt) {
			continue
		}
		if refusal == nil && !attempt.isSilent() {
			l.learn(omit, attempt) // only now is it sure that what was left out was the trouble
		}
		return l.conclude(attempt, err)
	}
}

func (l *Link) learn(omit omissions, attempt *Attempt) {
	l.mu.Lock()
	newlyRefused := omit.extras &^ l.refused.extras
	l.refused = omit
	l.mu.Unlock()
	if newlyRefused&Images != 0 {
		attempt.Tell(chat.NewProblem("problem.picturesRefused", "provider", l.Endpoint.Title))
	}
	for _, name := range omit.tools {
		attempt.Tell(chat.NewProblem("problem.toolRefused", "provider", l.Endpoint.Title, "tool", name))
	}
}

// conclude judges what arrived. A failure keeps the usage, which has to be paid for, and guesses it for a reply that broke off.
func (l *Link) conclude(a *Attempt, err error) (chat.Reply, error) {
	whole := a.whole()
	_, explained := errors.AsType[*provider.Failure](err)
	switch {
	case explained:
	case errors.As(err, new(*http.MaxBytesError)):
		err = l.Endpoint.Fail(provider.Hopeless, "problem.replyTooLarge", "", "")
	case a.Ending == Broken:
		err = l.Endpoint.Fail(provider.Passing, "problem.server", "", a.Why)
	case a.Ending == Cut:
		err = l.Endpoint.Fail(provider.Passing, "problem.cut", "", cmp.Or(err, io.ErrUnexpectedEOF).Error())
	// Only the user can be told that a text is cut short. Half a summary would pass for a whole one.
	case a.Ending == Filtered && (whole.Empty() || len(whole.Calls) > 0 || a.Purpose != chat.PurposeReply):
		err = l.Endpoint.Fail(provider.Hopeless, "problem.filtered", chat.RemedyModel, a.Why)
	case whole.Empty() && !whole.Truncated:
		err = l.Endpoint.Fail(provider.Passing, "problem.empty", "", "")
	case a.Ending == Filtered:
		a.Tell(l.Endpoint.Fail(provider.Hopeless, "problem.replyFiltered", chat.RemedyModel, a.Why).Problem)
		return whole, nil
	default:
		return whole, nil
	}
	// A server that reports its own fault charges for no more than it has counted or written.
	if failure, ok := errors.AsType[*provider.Failure](err); ok && !explained && a.Ending != Broken {
		failure.Charged = a.receipt.accepted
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

// Send is [Link.Do] for JSON that is written already. The key goes as a bearer token.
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

// Fetch is [Link.Do] for an answer in JSON.
func (l *Link) Fetch(ctx context.Context, address string, payload, answer any) error {
	body, err := l.Do(ctx, address, payload)
	if err != nil {
		return err
	}
	defer body.Close()
	return json.NewDecoder(body).Decode(answer)
}

// Unlisted explains why a list of models did not come: the endpoint has none, or has failed.
func (l *Link) Unlisted(err error) error {
	noSuchPath := []int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}
	if refusal, ok := errors.AsType[*Refusal](err); ok && slices.Contains(noSuchPath, refusal.Status) {
		return l.Endpoint.NoList(refusal.Problem.Detail)
	} else if _, explained := errors.AsType[*provider.Failure](err); explained || err == nil {
		return err
	}
	return l.Endpoint.NoList(err.Error())
}
