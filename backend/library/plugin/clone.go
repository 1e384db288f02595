package plugin

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/go-git/go-git/v5/plumbing/transport/client"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	"github.com/go-git/go-git/v5/plumbing/transport/server"
)

const cloneLimit = 5 * time.Minute

// cloning allows one clone at a time, because go-git keeps its transports in a global map that has no lock.
var cloning sync.Mutex

// clone copies the files of a repository's latest commit into a folder. It starts no program.
func (s Store) clone(ctx context.Context, address, into string) error {
	if address == "" || strings.HasPrefix(address, "-") || strings.Contains(address, "::") {
		return errors.New("that is not the address of a git repository")
	}
	if parsed, err := url.Parse(address); err == nil && strings.HasPrefix(parsed.Scheme, "http") && parsed.User != nil {
		return errors.New("the address would be saved with the password in it; use an SSH address instead")
	}
	endpoint, err := transport.NewEndpoint(address)
	if err != nil {
		return err
	}
	options := &git.CloneOptions{URL: address, Depth: 1, SingleBranch: true, Tags: git.NoTags}
	if endpoint.Protocol == "file" {
		// The server that reads local repositories cannot make a shallow clone.
		options.Depth = 0
	}

	cloning.Lock()
	defer cloning.Unlock()
	client.InstallProtocol("https", githttp.NewClient(s.HTTP))
	client.InstallProtocol("http", githttp.NewClient(s.HTTP))
	// The library's own transport for a local repository would start git-upload-pack.
	client.InstallProtocol("file", server.NewClient(localRepositories{}))
	ctx, cancel := context.WithTimeout(ctx, cloneLimit)
	defer cancel()
	_, err = git.PlainCloneContext(ctx, into, false, options)
	return errors.Join(err, os.RemoveAll(filepath.Join(into, ".git")))
}

// localRepositories is a [server.Loader] for the repositories on this computer, whether bare or not.
type localRepositories struct{}

func (localRepositories) Load(endpoint *transport.Endpoint) (storer.Storer, error) {
	repository, err := git.PlainOpen(endpoint.Path)
	if err != nil {
		return nil, err
	}
	return repository.Storer, nil
}
