package api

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

	"golang.org/x/mod/semver"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/platform/network"
	"gander/backend/platform/profile"
)

const (
	releaseTimeout  = 20 * time.Second
	maxReleaseBytes = 4 << 20
)

// Updates finds out whether a newer Gander has been released. It downloads and installs nothing.
type Updates struct{ host *host.Host }

// Newer returns the latest release, or an empty one if this Gander is up to date.
func (u Updates) Newer(ctx context.Context) (Release, error) {
	return releaseAfter(ctx, u.host.Network.Client(), profile.Version)
}

// releasesURL returns where the latest release is described, or "" if this build does not know.
func releasesURL() string { return cmp.Or(os.Getenv("GANDER_RELEASES_URL"), profile.ReleasesURL) }

// A Release is a version, and the page to get it from.
type Release struct {
	Version string `json:"version"`
	Page    string `json:"page"`
}

// releaseAfter returns the latest release if it is newer than a version, and else the zero value.
func releaseAfter(ctx context.Context, client *http.Client, version string) (Release, error) {
	release, err := latestRelease(ctx, client)
	if err != nil {
		return Release{}, chat.NewProblem("problem.updateCheck").Because(err)
	}
	if semver.Compare("v"+release.Version, "v"+version) <= 0 {
		return Release{}, nil
	}
	return release, nil
}

func latestRelease(ctx context.Context, client *http.Client) (Release, error) {
	ctx, cancel := context.WithTimeout(ctx, releaseTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, releasesURL(), nil)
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
	if err := json.NewDecoder(io.LimitReader(response.Body, maxReleaseBytes)).Decode(&answer); err != nil {
		return Release{}, err
	}
	release := Release{Version: strings.TrimPrefix(answer.Tag, "v"), Page: answer.Page}
	if !semver.IsValid("v"+release.Version) || !network.IsWebAddress(release.Page) {
		return Release{}, fmt.Errorf(
			"the answer names no version and page, but %.40q and %.80q",
			answer.Tag,
			answer.Page,
		)
	}
	return release, nil
}
