// Package sandbox runs a command so that the operating system keeps it in its
// folders, away from secrets, and off the network except through a proxy.
//
// [Sandbox.Start] confines one shell command by a [Policy]. [Sandbox.Enclose] wraps a long-running program, such as an
// extension, by an [Enclosure]. Both first work out a layout, which marks each path as hidden, readable or writable.
// Each [Kind] then enforces that layout: bubblewrap or Landlock on Linux, and Seatbelt on macOS. Windows has none.
//
// Inside the sandbox, Gander's own program is the helper. The init functions here recognise those calls by a flag or
// by the program's name, and never return to main.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/platform/process"
	"gander/backend/safety/sandbox/proxy"
)

// A Kind is the mechanism that confines a command.
type Kind string

const (
	Bubblewrap Kind = "bubblewrap"
	Landlock   Kind = "landlock"
	Seatbelt   Kind = "seatbelt"
	None       Kind = "none"
)

const kindVariable = "GANDER_SANDBOX"

// A Sandbox is the best kind that works on this computer.
type Sandbox struct {
	Kind Kind
	// Why is the technical cause of not having the best kind, or "".
	Why string
}

// Detect runs a command in each of this system's kinds until one works, so
// callers keep the answer. GANDER_SANDBOX names the only kind to try.
func Detect() Sandbox {
	candidates := kinds()
	var causes []string
	if chosen := Kind(os.Getenv(kindVariable)); chosen != "" {
		if slices.Index(candidates, chosen) != 0 {
			causes = append(causes, kindVariable+" is "+string(chosen))
		}
		candidates = slices.DeleteFunc(candidates, func(kind Kind) bool { return kind != chosen })
	} else if len(candidates) == 0 {
		causes = append(causes, "there is no sandbox for this system")
	}
	for _, kind := range candidates {
		err := try(kind)
		if err == nil {
			return Sandbox{Kind: kind, Why: strings.Join(causes, "; ")}
		}
		causes = append(causes, err.Error())
	}
	return Sandbox{Kind: None, Why: strings.Join(causes, "; ")}
}

// try runs an empty command in one kind of sandbox.
func try(kind Kind) error {
	output := &process.Capture{Keep: 1 << 10}
	command := exec.Command("/bin/sh", "-c", ":") //nolint:noctx // it ends at once
	command.Dir = "/"
	command.Env = []string{}
	command.Stderr = output
	run, err := Sandbox{Kind: kind}.Start(command, Policy{})
	if err == nil {
		defer run.Close()
		err = run.Wait()
	}
	if err != nil && output.Len() > 0 {
		return fmt.Errorf("%s: %s", kind, strings.TrimSpace(output.String()))
	}
	return err
}

// A Policy says what one command may touch. Besides this it may read the system
// and the toolchains on its PATH, and write to a temp folder of its own.
type Policy struct {
	// Write and Read are absolute paths without links.
	Write, Read []string
	// Hidden adds to [Secrets], and its files and folders need not exist. Of all
	// three lists, the entry nearest to a file decides, and Hidden wins a tie.
	Hidden []string
	// Sealed places can be read and not changed, though they lie in a folder of Write. Only Seatbelt can seal one that
	// does not exist. Landlock seals none, since nothing could then be created beside it.
	Sealed []string
	// Reach is asked about each connection, and may wait for the user until ctx ends. Nil refuses all.
	Reach func(ctx context.Context, host string, port int) error
	// BlockedFile lists domains that are refused without asking. It may be absent.
	BlockedFile string
	// GitHosts are the only hosts for SSH and git's own protocol. Reach is still asked.
	GitHosts []string
	// Upstream returns the user's own proxy for an address. Nil means a direct connection.
	Upstream func(*url.URL) (*url.URL, error)
}

// A Run is a command in a sandbox.
type Run struct {
	*process.Tree
	// Rescue is called by Close, before the temp folder goes. It may be nil.
	Rescue Rescue

	temp      string
	proxy     *proxy.Proxy
	leftovers []Leftover
}

// A job is a command with all that each kind needs in order to confine it.
type job struct {
	command *exec.Cmd
	layout  *layout
	helper  string
	proxy   *proxy.Proxy
	temp    string
	sealed  []string
}

// Start rewrites the command so that it runs in the sandbox, and starts it.
// If the sandbox cannot be set up, the command does not run.
func (s Sandbox) Start(command *exec.Cmd, policy Policy) (*Run, error) {
	if s.Kind == None {
		tree, err := process.Start(command)
		if err != nil {
			return nil, err
		}
		return &Run{Tree: tree}, nil
	}
	if !slices.Contains(kinds(), s.Kind) {
		return nil, fmt.Errorf("there is no sandbox %q on this system", s.Kind)
	}
	temp, err := os.MkdirTemp("", "gander-")
	if err != nil {
		return nil, err
	}
	rules := proxy.Rules{
		Reach:       policy.Reach,
		BlockedFile: policy.BlockedFile,
		GitHosts:    policy.GitHosts,
		Upstream:    policy.Upstream,
	}
	run := &Run{temp: temp, proxy: proxy.New(rules)}
	if err := run.start(s.Kind, command, policy); err != nil {
		run.Close()
		return nil, fmt.Errorf("%s: %w", s.Kind, err)
	}
	return run, nil
}

func (r *Run) start(kind Kind, command *exec.Cmd, policy Policy) error {
	temp, err := filepath.EvalSymlinks(r.temp)
	if err != nil {
		return err
	}
	helper, err := findHelper()
	if err != nil {
		return err
	}
	policy.Write = append(slices.Clip(policy.Write), temp)
	env := command.Environ()
	layout, err := newLayout(policy, env, helper, command.Path)
	if err != nil {
		return err
	}
	if err := os.Symlink(helper, filepath.Join(temp, connectName)); err != nil {
		return err
	}
	command.Env = confinedEnv(env, temp, layout)
	confined := job{command: command, layout: layout, helper: helper, proxy: r.proxy, temp: temp, sealed: policy.Sealed}
	r.Tree, err = confined.start(kind)
	return err
}

// findHelper returns the program that does Gander's part inside the sandbox. Any program that links this package will
// do, but gander-cli is preferred, since the one with the window takes long to load.
func findHelper() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if light, err := exec.LookPath(filepath.Join(filepath.Dir(self), "gander-cli")); err == nil {
		self = light
	}
	return filepath.EvalSymlinks(self)
}

// Refused returns "host: reason" for the connections that the proxy refused, without repeats.
func (r *Run) Refused() []string {
	if r.proxy == nil {
		return nil
	}
	return r.proxy.Refused()
}

// Close ends the proxy and removes the temp folder, once the command has exited.
func (r *Run) Close() {
	if r.proxy == nil {
		return
	}
	r.proxy.Close()
	found := r.findLeftovers()
	if r.Rescue != nil {
		r.Rescue(found)
	}
	r.leftovers = append(r.leftovers, found...)
	removeTemp(r.temp)
}

// removeTemp removes a command's temp folder, even if parts of it are read-only, as Go's module cache is.
// It ignores errors, since the system cleans up whatever stays.
func removeTemp(temp string) {
	if err := os.RemoveAll(temp); errors.Is(err, fs.ErrPermission) {
		_ = filepath.WalkDir(temp, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
		_ = os.RemoveAll(temp)
	}
}
