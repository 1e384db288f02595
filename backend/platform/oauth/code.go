package oauth

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"

	"golang.org/x/oauth2"
)

// CodeFor sends the user to a page that knows no clients, as OpenRouter's, and returns its code with the verifier for it.
func CodeFor(ctx context.Context, page string, visit Visit) (code, verifier string, _ error) {
	back, err := listen(ctx, 0)
	if err != nil {
		return "", "", err
	}
	defer back.close()
	// Such a page may send no state back, so the path is the secret.
	back.path += "/" + rand.Text()
	verifier = oauth2.GenerateVerifier()
	query := url.Values{
		"callback_url":          {back.url()},
		"code_challenge":        {oauth2.S256ChallengeFromVerifier(verifier)},
		"code_challenge_method": {"S256"},
	}
	result, err := back.await(ctx, page+"?"+query.Encode(), visit)
	if err != nil {
		return "", "", err
	} else if result.Code == "" {
		return "", "", errors.New("the sign-in was declined")
	}
	return result.Code, verifier, nil
}
