package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// ErrNotRevoked means that a sign-in is gone from this computer, but the service has not confirmed its end.
var ErrNotRevoked = errors.New("the service has not confirmed the sign-out")

// SignOut ends the sign-in at the service, and forgets it even if that fails.
func (a *Account) SignOut(ctx context.Context) error {
	// A renewal that is under way would save its tokens again.
	unlock, err := a.Secrets.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	saved, revokeErr := a.load(ctx)
	if revokeErr == nil {
		revokeErr = a.revoke(ctx, saved)
	}
	if err := a.Secrets.Forget(a.Name); err != nil {
		return err
	}
	if revokeErr != nil {
		return fmt.Errorf("%w: %w", ErrNotRevoked, revokeErr)
	}
	return nil
}

// replace saves a new sign-in, and ends the earlier one if that was another account's.
func (a *Account) replace(ctx context.Context, fresh grant) error {
	unlock, err := a.Secrets.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	// A new sign-in is the cure for one that cannot be read.
	earlier, _ := a.load(ctx)
	if err := a.save(ctx, fresh); err != nil {
		return err
	}
	if earlier.Config.ClientID != fresh.Config.ClientID {
		// If revoking fails, nobody has the tokens any more, and they run out by themselves.
		_ = a.revoke(ctx, earlier)
	}
	return nil
}

// revoke withdraws a grant's refresh token, as RFC 7009 describes. It goes on if the caller leaves.
func (a *Account) revoke(ctx context.Context, g grant) error {
	if g.Token == nil || g.Token.RefreshToken == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	form := url.Values{
		"token":           {g.Token.RefreshToken},
		"token_type_hint": {"refresh_token"},
		"client_id":       {g.Config.ClientID},
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, g.RevokeURL, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := a.HTTP.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("HTTP %d", response.StatusCode)
	}
	return nil
}
