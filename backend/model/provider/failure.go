package provider

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/network"
)

// A Failure is a request that got no usable reply.
type Failure struct {
	Problem *chat.Problem
	Kind    FailureKind
	// RetryAfter is how long the server asked the client to wait, if it said.
	RetryAfter time.Duration
	// Charged is set if the server had taken the request on, so that it is paid for even though no count came.
	Charged bool
}

// A FailureKind says whether asking again can help.
type FailureKind int

const (
	// Permanent failures need the user: a wrong key, spent credit, a refused request.
	Permanent FailureKind = iota
	// Transient failures are likely to be gone in a moment.
	Transient
	// Unreachable failures last until the network or the server is back.
	Unreachable
)

func (f *Failure) Error() string { return f.Problem.Error() }
func (f *Failure) Unwrap() error { return f.Problem }

// An Endpoint is a place that serves models.
type Endpoint struct {
	// Title is the name by which the user knows the service.
	Title   string
	BaseURL string
	Key     string
	// Trusted is set if the address is the service's own, and may be shown this computer's sign-in to it.
	Trusted bool
	// Authorise, if set, signs each request in place of a key.
	Authorise func(*http.Request) error
}

// Fail makes a failure whose sentence names the endpoint. It takes the key out
// of the detail, because some servers quote a key when they refuse it.
func (e Endpoint) Fail(kind FailureKind, key string, remedy chat.Remedy, detail string) *Failure {
	problem := chat.NewProblem(key, "provider", e.Title).Offer(remedy)
	problem.Detail = detail
	if e.Key != "" {
		problem.Detail = strings.ReplaceAll(detail, e.Key, "[hidden]")
	}
	return &Failure{Problem: problem, Kind: kind}
}

// ConnectionFailure explains an error that came before any HTTP response.
func (e Endpoint) ConnectionFailure(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	if problem, ok := errors.AsType[*chat.Problem](err); ok {
		return &Failure{Problem: problem}
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	operation, _ := errors.AsType[*net.OpError](err)
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	switch {
	case isInvalid && invalid.Reason == x509.Expired:
		return e.Fail(Permanent, "problem.clock", "", err.Error())
	case untrusted:
		return e.Fail(Permanent, "problem.certificate", chat.RemedyNetwork, err.Error())
	case errors.Is(err, network.ErrProxyRefused):
		return e.Fail(Permanent, "problem.proxyRefused", chat.RemedyNetwork, err.Error())
	case errors.Is(err, network.ErrProxyCutOff), operation != nil && operation.Op == "proxyconnect":
		return e.Fail(Unreachable, "problem.proxy", chat.RemedyNetwork, err.Error())
	case notTLS:
		return e.Fail(Permanent, "problem.notHTTPS", chat.RemedyKey, err.Error())
	case operation == nil || operation.Op != "dial":
		return e.Fail(Transient, "problem.cut", "", err.Error())
	case network.IsLocal(e.BaseURL):
		return e.Fail(Unreachable, "problem.notRunning", "", err.Error())
	default:
		return e.Fail(Unreachable, "problem.offline", "", err.Error())
	}
}

var (
	accountBlocked = regexp.MustCompile(
		`(?i)location is not supported|organization_on_hold|organization has been disabled`,
	)
	wrongKey = regexp.MustCompile(
		`(?i)(invalid|incorrect).api.?key|api.?key.(is.)?(invalid|not.valid)|security token.*(invalid|expired)|api key is valid|` +
			`key was reported as leaked`,
	)
	tooLong = regexp.MustCompile(
		`(?i)context.(length|size|window)|(prompt|input) is too long|too many tokens|` +
			`maximum number of tokens allowed|string_above_max_length|request_too_large|payload size exceeds`,
	)
	namedWindow = regexp.MustCompile(
		`(?i)(?:maximum context length is |"n_ctx": ?|context size \(|context length of only |tokens > |tokens allowed \()(\d{3,9})\b`,
	)
	noTools = regexp.MustCompile(
		`(?i)(not|n't) support (tools|function)|support tool use|tools param requires|function calling is not enabled|tool choice requires`,
	)

	// filtered has the words of Azure, OpenAI, OpenRouter, Gemini, DeepSeek, Alibaba, Moonshot, MiniMax and Z.ai.
	filtered = regexp.MustCompile(
		`(?i)content[ _-]?(filter|policy|management policy|moderation|exists risk)|ResponsibleAIPolicy|` +
			`(was|been) flagged|(safety|moderation) (system|filter)|prohibited.content|data_?inspection_?failed|` +
			`considered high risk|new_sensitive|(inappropriate|sensitive|unsafe) ?content|敏感内容`,
	)
)

// Refused explains an error response. Servers agree on little, so the body has
// a say beside the status: OpenAI reports spent credit as 429, Gemini a wrong key as 400.
func (e Endpoint) Refused(status int, header http.Header, body string) *Failure {
	detail := fmt.Sprintf("HTTP %d: %s", status, body)
	wait := cmp.Or(retryAfter(header), retryAfterInBody(body))
	failure := e.overQuota(status, body, detail, wait)
	if failure == nil {
		failure = e.classify(status, body, detail)
	}
	failure.RetryAfter = wait
	return failure
}

// classify explains an error response that is not about the account's limits.
func (e Endpoint) classify(status int, body, detail string) *Failure {
	switch {
	case status == http.StatusUnauthorized && e.Key == "":
		return e.Fail(Permanent, "problem.noKey", chat.RemedyKey, detail)
	case status == http.StatusUnauthorized, wrongKey.MatchString(body):
		return e.Fail(Permanent, "problem.key", chat.RemedyKey, detail)
	case status == http.StatusProxyAuthRequired:
		return e.Fail(Permanent, "problem.proxyRefused", chat.RemedyNetwork, detail)
	case status == http.StatusTooManyRequests:
		return e.Fail(Transient, "problem.busy", "", detail)
	case status < http.StatusServiceUnavailable && filtered.MatchString(body):
		return e.Fail(Permanent, "problem.filtered", chat.RemedyModel, detail)
	case status == http.StatusRequestEntityTooLarge, tooLong.MatchString(body):
		return e.Fail(Permanent, "problem.tooLong", chat.RemedyModel, detail)
	case noTools.MatchString(body):
		return e.Fail(Permanent, "problem.noTools", chat.RemedyModel, detail)
	case status == http.StatusRequestTimeout, status >= 500:
		return e.Fail(Transient, "problem.server", "", detail)
	case status == http.StatusNotFound:
		return e.Fail(Permanent, "problem.modelNotFound", chat.RemedyModel, detail)
	case status == http.StatusForbidden, accountBlocked.MatchString(body):
		return e.Fail(Permanent, "problem.forbidden", chat.RemedyKey, detail)
	default:
		return e.Fail(Permanent, "problem.refused", chat.RemedyModel, detail)
	}
}

// NoList returns the failure of an endpoint that does not say which models it has.
func (e Endpoint) NoList(detail string) *Failure {
	return e.Fail(Permanent, "problem.notAModelServer", "", detail)
}

// HasNoList reports whether err is from [Endpoint.NoList].
func HasNoList(err error) bool { return chat.IsProblem(err, "problem.notAModelServer") }

// IsTooLong reports whether a request was refused for its size, so that a smaller one may pass.
func IsTooLong(err error) bool {
	return chat.IsProblem(err, "problem.tooLong") || IsOverMinuteLimit(err)
}

// IsFiltered reports whether a content filter has refused a request, or its reply.
func IsFiltered(err error) bool { return chat.IsProblem(err, "problem.filtered") }

// IsCharged reports whether a request that failed has to be paid for all the same.
func IsCharged(err error) bool {
	failure, isFailure := errors.AsType[*Failure](err)
	return isFailure && failure.Charged
}

// WindowIn returns the number of tokens that a refusal for size says the model takes, or 0.
func WindowIn(err error) (tokens int) {
	if IsTooLong(err) {
		if match := namedWindow.FindStringSubmatch(chat.AsProblem(err).Detail); match != nil {
			// The pattern matches only digits, and few enough for an int.
			tokens, _ = strconv.Atoi(match[1])
		}
	}
	return tokens
}

// retryAfter reads the header in both its forms: seconds, and a date.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}
