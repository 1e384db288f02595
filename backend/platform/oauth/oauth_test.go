package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"gander/backend/platform/secret"
	"gander/backend/testkit"
)

// A service registers clients, signs anyone in, and issues refresh tokens that work once.
type service struct {
	*httptest.Server
	t    *testing.T
	file string
	keys testkit.Keychain

	mu                    sync.Mutex
	registrations, issued int
	// lifetime is that of access tokens, in seconds. Under ten they count as expired.
	lifetime  int
	noRefresh bool
	// outage, if not 0, is the status with which the token endpoint answers.
	outage int
}

func newService(t *testing.T, lifetime int) *service {
	s := &service{t: t, file: filepath.Join(t.TempDir(), "secrets.json"), lifetime: lifetime}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	switch refresh := r.FormValue("refresh_token"); {
	case r.URL.Path == "/register":
		s.registrations++
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, `{"client_id":"client","token_endpoint_auth_method":"none"}`)
	case r.URL.Path == "/authorize":
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=code&state="+r.FormValue("state"), http.StatusFound)
	case r.URL.Path != "/token":
		http.NotFound(w, r)
	case s.outage != 0:
		w.WriteHeader(s.outage)
	case refresh != "" && refresh != fmt.Sprint("refresh-", s.issued):
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"error":"bad_refresh_token"}`)
	default:
		s.issued++
		refresh = fmt.Sprint("refresh-", s.issued)
		if s.noRefresh {
			refresh = ""
		}
		fmt.Fprintf(w, `{"access_token":"access-%d","refresh_token":%q,"expires_in":%d}`, s.issued, refresh, s.lifetime)
	}
}

// account is as a new launch of Gander would have it.
func (s *service) account() *Account {
	return &Account{Secrets: secret.NewStore(s.file, &s.keys), Name: "sign-in", HTTP: s.Client()}
}

func (s *service) visit(ctx context.Context, link string) error {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	response, err := s.Client().Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// refuse is the server's 401 to a request with this token.
func (s *service) refuse(token string, visit Visit) error {
	request := httptest.NewRequestWithContext(s.t.Context(), http.MethodPost, s.URL+"/mcp", nil)
	request.Header.Set("Authorization", "Bearer "+token)
	return s.account().
		Authorize(s.t.Context(), request, &http.Response{StatusCode: http.StatusUnauthorized, Body: http.NoBody}, visit)
}

func (s *service) token() string {
	token, err := s.account().Token(s.t.Context(), true)
	if token == nil {
		return fmt.Sprint("none: ", err != nil)
	}
	return token.AccessToken
}

func TestNoSignInBeginsUnasked(t *testing.T) {
	s := newService(t, 3600)
	testkit.Equal(t, errors.Is(s.refuse("", nil), ErrSignInNeeded), true)
	testkit.Equal(t, s.registrations, 0)
}

func TestATokenWithoutARefreshTokenAndItsRegistrationAreUsedAgain(t *testing.T) {
	s := newService(t, 3600)
	s.noRefresh = true
	testkit.OK(t, s.refuse("", s.visit))
	testkit.Equal(t, s.token(), "access-1")
	testkit.Equal(t, strings.Contains(testkit.Read(t, s.file), "access-1"), false)

	testkit.OK(t, s.refuse("access-1", s.visit))
	testkit.Equal(t, s.token(), "access-2")
	testkit.Equal(t, s.registrations, 1)
}

func TestManyWhoFindTheTokenSpentShareOneRenewal(t *testing.T) {
	s := newService(t, 1)
	testkit.OK(t, s.refuse("", s.visit))
	s.lifetime = 3600
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { testkit.Equal(t, s.token(), "access-2") })
	}
	all.Wait()
}

func TestOnlyADefiniteRefusalEndsTheSignIn(t *testing.T) {
	s := newService(t, 1)
	testkit.OK(t, s.refuse("", s.visit))
	s.outage = http.StatusServiceUnavailable
	testkit.Equal(t, s.token(), "none: true")
	s.outage = 0
	testkit.Equal(t, s.token(), "access-2")

	s.issued += 10
	testkit.Equal(t, s.token(), "none: false")
	testkit.Equal(t, errors.Is(s.refuse("", nil), ErrSignInNeeded), true)
}

func TestARefusedTokenIsRenewedWithoutTheUser(t *testing.T) {
	s := newService(t, 3600)
	testkit.OK(t, s.refuse("", s.visit))
	testkit.OK(t, s.refuse("access-1", nil))
	testkit.Equal(t, s.token(), "access-2")
}

func TestAReturnWithoutTheStateIsIgnoredAndADenialIsReported(t *testing.T) {
	s := newService(t, 3600)
	err := s.refuse("", func(ctx context.Context, link string) error {
		page, _ := url.Parse(link)
		back := page.Query().Get("redirect_uri")
		return errors.Join(
			s.visit(ctx, back+"?code=planted&state=guess"),
			s.visit(ctx, back+"?error=access_denied&state="+page.Query().Get("state")),
		)
	})
	testkit.Contains(t, fmt.Sprint(err), "access_denied")
	testkit.Equal(t, s.issued, 0)
}

func TestASignInThatIsDeclinedSparesOneMadeMeanwhile(t *testing.T) {
	s := newService(t, 3600)
	err := s.refuse(
		"",
		func(context.Context, string) error { return errors.Join(s.refuse("", s.visit), errors.New("declined")) },
	)
	testkit.Contains(t, fmt.Sprint(err), "declined")
	testkit.Equal(t, s.token(), "access-1")
}

func TestACallerCanLeaveARenewalWhichIsSavedAllTheSame(t *testing.T) {
	s := newService(t, 1)
	testkit.OK(t, s.refuse("", s.visit))
	account := s.account()
	// This call only opens the keychain.
	_, _ = account.Token(t.Context(), false)
	s.mu.Lock()
	s.lifetime = 3600
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := account.Renew(ctx, "access-1")
	s.mu.Unlock()
	testkit.Equal(t, err, context.Canceled)
	testkit.Eventually(t, "it is saved", func() bool {
		token, _ := account.Token(t.Context(), false)
		return token.AccessToken == "access-2"
	})
}
