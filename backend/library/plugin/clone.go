package plugin

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing/transport/client"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"

	"gander/backend/platform/process"
)

const cloneLimit = 5 * time.Minute

// clone prefers the user's own git, which has their sign-ins. Most people have none.
func (s Store) clone(ctx context.Context, address, into string) error {
	ctx, cancel := context.WithTimeout(ctx, cloneLimit)
	defer cancel()
	if parsed, err := url.Parse(
		address,
	); address == "" || strings.HasPrefix(address, "-") ||
		strings.Contains(address, "::") {
		return errors.New("that is not the address of a git repository")
	} else if err == nil && strings.HasPrefix(parsed.Scheme, "http") &&
		parsed.User != nil {
		return errors.New("the address would be saved with the password in it; sign in with git instead")
	}
	env, err := s.Env(ctx)
	if err != nil {
		return err
	}
	env = process.CleanEnv(append(env, "GIT_TERMINAL_PROMPT=0", "SSH_AUTH_SOCK="+os.Getenv("SSH_AUTH_SOCK"))...)
	if !hasGit(env) {
		transport := githttp.NewClient(s.HTTP)
		client.InstallProtocol("https", transport)
		client.InstallProtocol("http", transport)
		_, err = git.PlainCloneContext(
			ctx,
			into,
			false,
			&git.CloneOptions{URL: address, Depth: 1, SingleBranch: true, Tags: git.NoTags},
		)
	} else {
		err = runGit(ctx, env, "clone", "--quiet", "--depth=1", "--config=core.autocrlf=false", "--", address, into)
	}
	return errors.Join(err, os.RemoveAll(filepath.Join(into, ".git")))
}

// hasGit does not count a Mac's stand-in, which offers to install the developer tools.
func hasGit(env []string) bool {
	program, err := process.Find("git", os.TempDir(), env)
	if _, macErr := os.Stat("/System/Library/CoreServices"); macErr == nil && program == "/usr/bin/git" {
		_, err = os.Stat("/Library/Developer/CommandLineTools")
	}
	return err == nil
}

func runGit(ctx context.Context, env []string, arguments ...string) error {
	command, err := process.Command(os.TempDir(), env, "git", arguments...)
	if err != nil {
		return err
	}
	output := &process.Capture{Keep: 2000}
	command.Stdout, command.Stderr = output, output
	tree, err := process.Start(command)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, tree.Kill)()
	if err := tree.Wait(); err != nil {
		return fmt.Errorf("%w\n%s", errors.Join(err, ctx.Err()), output)
	}
	return nil
}
