package osv

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"

	"gander/backend/platform/download"
)

const defaultVersions = "https://api.deps.dev/v3"

// pinClean holds a command to the newest version of its package number i, if that version is known to be clean.
// It is for a package that names no version and has had a bad one. Without the pin, a bad copy in a cache could run.
func (c *Checker) pinClean(ctx context.Context, command []string, i int, p Package) (pinned []string, ok bool) {
	if p.Version != "" {
		return nil, false
	}
	version, err := c.newest(ctx, p)
	if err != nil {
		c.Audit.Write("malware", p.subject(), "newest version not known", err.Error())
		return nil, false
	}
	p.Version = version
	pinned, ok = pin(command, i, p)
	return pinned, ok && c.find(ctx, p).isClean()
}

// newest asks deps.dev which version a command gets if it names none.
func (c *Checker) newest(ctx context.Context, p Package) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, queryLimit)
	defer cancel()
	base := strings.TrimRight(cmp.Or(os.Getenv("GANDER_VERSIONS_URL"), defaultVersions), "/")
	address := base + "/systems/" + strings.ToLower(p.Ecosystem) + "/packages/" + url.QueryEscape(p.Name)
	data, err := download.Read(ctx, c.HTTP, address, maxPageBytes)
	if err != nil {
		return "", err
	}
	var answer struct {
		Versions []struct {
			VersionKey struct{ Version string }
			IsDefault  bool
		}
	}
	if err := json.Unmarshal(data, &answer); err != nil {
		return "", err
	}
	for _, v := range answer.Versions {
		if v.IsDefault && v.VersionKey.Version != "" {
			return v.VersionKey.Version, nil
		}
	}
	return "", errors.New("no version is marked as the newest")
}

// pin writes the version of package number i into a command. It fails where the command asks for a range or a tag.
func pin(command []string, i int, p Package) (pinned []string, ok bool) {
	wanted, _ := Packages(command)
	wanted[i] = p
	separator := "@"
	if p.Ecosystem == "PyPI" {
		separator = "=="
	}
	// The right word is the one after whose change the command reads as wanted.
	for at := 1; at < len(command); at++ {
		pinned = slices.Clone(command)
		pinned[at] = strings.TrimSuffix(command[at], "@latest") + separator + p.Version
		if packages, _ := Packages(pinned); slices.Equal(packages, wanted) {
			return pinned, true
		}
	}
	return nil, false
}
