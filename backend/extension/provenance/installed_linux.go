package provenance

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const queryLimit = 10 * time.Second

// A manager is a package manager, by its full path so that nothing on the PATH can answer for it.
type manager struct {
	program string
	owns    func(ctx context.Context, program string, names []string) bool
}

func installed(ctx context.Context, path string) bool {
	return ownedBy(ctx, path, []manager{
		{"/usr/bin/dpkg-query", dpkgOwns},
		{"/usr/bin/rpm", succeeds("-qf")},
		{"/usr/bin/pacman", succeeds("-Qo")},
		{"/sbin/apk", succeeds("info", "--who-owns")},
	})
}

// ownedBy asks every manager that is there, since a system may have another's as a mere tool.
func ownedBy(ctx context.Context, path string, managers []manager) bool {
	ctx, cancel := context.WithTimeout(ctx, queryLimit)
	defer cancel()
	managers = slices.DeleteFunc(managers, func(m manager) bool { return unix.Access(m.program, unix.X_OK) != nil })
	if len(managers) == 0 {
		var info unix.Stat_t
		return unix.Stat(path, &info) == nil && info.Uid == 0
	}
	return slices.ContainsFunc(managers, func(m manager) bool { return m.owns(ctx, m.program, spellings(path)) })
}

// spellings returns a path, and its name from before /bin and /lib were merged into /usr,
// which a package may still list.
func spellings(path string) []string {
	older := strings.TrimPrefix(path, "/usr")
	file, fileErr := os.Stat(path)
	other, otherErr := os.Stat(older)
	if fileErr == nil && otherErr == nil && older != path && os.SameFile(file, other) {
		return []string{path, older}
	}
	return []string{path}
}

func dpkgOwns(ctx context.Context, program string, names []string) bool {
	// The exit status says nothing, because dpkg takes names as patterns and fails if any one is unknown.
	answer, _ := ask(ctx, program, append([]string{"--search"}, names...))
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(answer, ": "+name+"\n") })
}

func succeeds(flags ...string) func(context.Context, string, []string) bool {
	return func(ctx context.Context, program string, names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			_, err := ask(ctx, program, slices.Concat(flags, []string{name}))
			return err == nil
		})
	}
}

func ask(ctx context.Context, program string, args []string) (string, error) {
	command := exec.CommandContext(ctx, program, args...)
	command.Env = []string{"LC_ALL=C"}
	answer, err := command.Output()
	return string(answer), err
}
