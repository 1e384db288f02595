// Package osv asks the Open Source Vulnerabilities database whether the
// packages that an extension would run are known to be malware.
package osv

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"gander/backend/extension/provenance"
)

const (
	defaultEndpoint = "https://api.osv.dev/v1/query"
	// queryLimit covers all the pages of one package.
	queryLimit   = 10 * time.Second
	maxPageBytes = 64 << 20
	cleanFor     = 24 * time.Hour
)

// A Verdict is what is known of a command's packages. The zero value is a clean one.
type Verdict struct {
	// Advisory is the id of the report that a package is malware.
	Advisory string
	// Unchecked is set if there was no answer for some package.
	Unchecked bool
	// Pinned is the command to run in place of the one given, if a package has to be held to a clean version.
	Pinned []string
}

// A Checker remembers its answers, and writes each into an audit log.
type Checker struct {
	HTTP  *http.Client
	Audit provenance.AuditLog

	mu    sync.Mutex
	known map[Package]finding
}

type finding struct {
	advisory  string
	unchecked bool
	time      time.Time
}

func (f finding) isClean() bool { return f.advisory == "" && !f.unchecked }

// Check looks up every package of a command.
func (c *Checker) Check(ctx context.Context, command []string) Verdict {
	packages, whole := Packages(command)
	verdict := Verdict{Unchecked: !whole}
	for i, p := range packages {
		found := c.find(ctx, p)
		// Asked with no version, the database reports on all that there ever were.
		if found.advisory != "" {
			if pinned, ok := c.pinClean(ctx, command, i, p); ok {
				command = pinned
				verdict.Pinned = pinned
				continue
			}
		}
		verdict.Advisory = cmp.Or(verdict.Advisory, found.advisory)
		verdict.Unchecked = verdict.Unchecked || found.unchecked
	}
	return verdict
}

// find looks a package up, or answers from memory. It never asks again about malware,
// so that an outage cannot clear it.
func (c *Checker) find(ctx context.Context, p Package) finding {
	c.mu.Lock()
	found := c.known[p]
	c.mu.Unlock()
	if found.advisory != "" || !found.unchecked && time.Since(found.time) < cleanFor {
		return found
	}

	advisory, err := c.query(ctx, p)
	found = finding{advisory: advisory, unchecked: err != nil, time: time.Now()}
	switch subject := p.subject(); {
	case err != nil:
		c.Audit.Write("malware", subject, "not checked", err.Error())
	case advisory != "":
		c.Audit.Write("malware", subject, "refused", advisory)
	default:
		c.Audit.Write("malware", subject, "passed", "")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known == nil {
		c.known = map[Package]finding{}
	}
	c.known[p] = found
	return found
}

func (c *Checker) query(ctx context.Context, p Package) (advisory string, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryLimit)
	defer cancel()
	q := question{Package: Package{Ecosystem: p.Ecosystem, Name: p.Name}, Version: p.Version}
	for {
		page, err := c.fetch(ctx, q)
		if err != nil {
			return "", err
		}
		for _, report := range page.Vulns {
			if strings.HasPrefix(report.ID, "MAL-") && report.Withdrawn == "" {
				return report.ID, nil
			}
		}
		q.Token = page.Next
		if q.Token == "" {
			return "", nil
		}
	}
}

type question struct {
	Package Package `json:"package"`
	Version string  `json:"version,omitzero"`
	Token   string  `json:"page_token,omitzero"`
}

type page struct {
	Vulns []struct{ ID, Withdrawn string }
	Next  string `json:"next_page_token"`
}

func (c *Checker) fetch(ctx context.Context, q question) (page, error) {
	var answer page
	body, err := json.Marshal(q)
	if err != nil {
		return answer, err
	}
	endpoint := cmp.Or(os.Getenv("OSV_ENDPOINT"), defaultEndpoint)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.HTTP.Do(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return answer, errors.New(response.Status)
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxPageBytes)).Decode(&answer)
	return answer, err
}
