package secret

import "testing"

func TestSecretsAreKnownByTheirShape(t *testing.T) {
	for text, want := range map[string]bool{
		"AWS_SECRET_ACCESS_KEY=abcdef123": true, "SECRET_KEY: abcdef123": true, "Authorization: Basic bWU6cGFzcw==": true,
		"postgres://me:abcdef123@localhost": true, "ghp_0123456789abcdefgh": true,
		"The secret of basic bread": false, "max_tokens: 100000": false, "https://example.com:8080/a": false,
	} {
		if Shows(text) != want {
			t.Errorf("%q shows one: %v", text, !want)
		}
	}
}
