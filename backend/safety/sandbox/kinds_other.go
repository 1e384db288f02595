//go:build !linux

package sandbox

import (
	"runtime"
	"slices"

	"gander/backend/platform/process"
)

// macRoots are files of root certificates. Homebrew's come first, since they include those that a company has added.
var macRoots = []string{
	"/opt/homebrew/etc/ca-certificates/cert.pem",
	"/usr/local/etc/ca-certificates/cert.pem",
	"/etc/ssl/cert.pem",
}

// kinds lists this system's kinds of sandbox, the best first.
func kinds() []Kind {
	if runtime.GOOS == "darwin" {
		return []Kind{Seatbelt}
	}
	return nil
}

func (j job) start(Kind) (*process.Tree, error) {
	port, err := j.proxy.Listen()
	if err != nil {
		return nil, err
	}
	j.command.Env = append(j.command.Env, proxyEnv(port)...)
	j.command.Env = append(j.command.Env, certificateEnv(j.command.Env, macRoots)...)
	j.command.Env, err = withOwnMktemp(j.command.Env, j.temp, j.helper)
	if err != nil {
		return nil, err
	}
	absent := j.layout.seal(j.sealed)
	rules := j.layout.rules()
	for _, path := range absent {
		rules = append(rules, rule{path: path, access: readable})
	}
	wrapper := seatbeltArgs(rules, j.layout.pins(), port)
	j.command.Args = slices.Concat(wrapper, []string{j.command.Path}, j.command.Args[1:])
	j.command.Path = j.command.Args[0]
	return process.Start(j.command)
}

// privatePlaces hold people's files, removable media, and other programs' temp files.
func privatePlaces() []string {
	return []string{"/Users", "/Volumes", "/var/root", "/var/mail", "/tmp", "/var/tmp", "/var/folders"}
}
