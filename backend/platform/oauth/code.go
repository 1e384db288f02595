package oauth

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"

	"golang.org/x/oauth2"
)

// CodeFor sends the user to a sign-in page that has no client registration, such as OpenRouter's.
// It returns the authorization code, and the PKCE verifier that goes with it.
func CodeFor(ctx context.Context, page string, visit Visit) (code, verifier string, _ error) {
	listener, err := listen(ctx, 0)
	if err != nil {
		return "", "", err
	}
	defer listener.close()
	// Such a page may send no state back, so the path is the secret.
	listener.path += "/" + rand.Text()
	verifier = oauth2.GenerateVerifier()
	query := url.Values{
		"callback_url":          {listener.url()},
		"code_challenge":        {oauth2.S256ChallengeFromVerifier(verifier)},
		"code_challenge_method": {"S256"},
	}
	result, err := listener.await(ctx, page+"?"+query.Encode(), visit)
	if err != nil {
		return "", "", err
	}
	if result.Code == "" {
		return "", "", errors.New("the sign-in was declined")
	}
	return result.Code, verifier, nil
}
