package api

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"gander/backend/testkit"
)

func TestOnlyAHigherVersionIsNews(t *testing.T) {
	var answer string
	server := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, answer) }),
	)
	defer server.Close()
	t.Setenv("GANDER_RELEASES_URL", server.URL)
	for tag, want := range map[string]string{
		"v0.10.0": "0.10.0", "1.0.0": "1.0.0", "v0.9.0": "", "v0.8.12": "", "v0.9.0-rc.1": "",
	} {
		answer = fmt.Sprintf(`{"tag_name": %q, "html_url": "https://example.com/new"}`, tag)
		release, err := releaseAfter(t.Context(), server.Client(), "0.9.0")
		testkit.OK(t, err)
		testkit.Equal(t, release.Version, want)
	}
	for _, answer = range []string{"<html>", "{}", `{"tag_name": "v2.0.0", "html_url": "file:///bin/sh"}`} {
		_, err := releaseAfter(t.Context(), server.Client(), "0.9.0")
		testkit.Problem(t, err, "problem.updateCheck")
	}
}
