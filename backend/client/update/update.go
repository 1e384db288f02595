// Package update finds out whether a newer Gander has been released. It downloads and installs nothing.
package update

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"gander/backend/platform/network"

	"golang.org/x/mod/semver"

	"gander/backend/chat"
)

const (
	patience = 20 * time.Second
	maxBytes = 4 << 20
)

// address is set by the linker; see the Makefile.
var address string

// Address returns where the latest release is described, in the form of GitHub's API. A build may have none.
func Address() string { return cmp.Or(os.Getenv("GANDER_RELEASES_URL"), address) }

// A Release is a version, and the page to get it from.
type Release struct {
	Version string `json:"version"`
	Page    string `json:"page"`
}

// After returns the latest release if it is newer than a version, and else the zero value.
func After(ctx context.Context, client *http.Client, version string) (Release, error) {
	release, err := latest(ctx, client)
	if err != nil {
		return Release{}, chat.NewProblem("problem.updateCheck").Because(err)
	} else if semver.Compare("v"+release.Version, "v"+version) <= 0 {
		return Release{}, nil
	}
	return release, nil
}

func latest(ctx context.Context, client *http.Client) (Release, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, Address(), nil)
	if err != nil {
		return Release{}, err
	}
	response, err := client.Do(request)
	if err != nil {
		return Release{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return Release{}, fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	var answer struct {
		Tag  string `json:"tag_name"`
		Page string `json:"html_url"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxBytes)).Decode(&answer)
	release := Release{strings.TrimPrefix(answer.Tag, "v"), answer.Page}
	if err == nil && (!semver.IsValid("v"+release.Version) || !network.IsWebAddress(release.Page)) {
		err = fmt.Errorf("the answer names no version and page, but %.40q and %.80q", answer.Tag, answer.Page)
	}
	return release, err
}
