package extension

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/provenance"
	"gander/backend/platform/settings"
)

// vetPackages returns the config to start. If malware cannot be ruled out, it may start, and the server is marked as unchecked.
func (s *server) vetPackages(ctx context.Context) (config, error) {
	vetted, unchecked, err := s.manager.vetPackages(ctx, s.config)
	if s.unchecked.Swap(unchecked) != unchecked {
		s.manager.changed()
	}
	return vetted, err
}

// vetPackages refuses a command whose packages are known to be malware. One that only used to be is held to a clean version.
func (m *Manager) vetPackages(ctx context.Context, c config) (vetted config, unchecked bool, err error) {
	if c.Cmd == "" {
		return c, false, nil
	}
	verdict := m.checker.Check(ctx, c.command())
	if verdict.Advisory != "" {
		err = chat.NewProblem("problem.extensionMalware", "name", c.title(), "advisory", verdict.Advisory).
			Offer(chat.RemedyExtensions)
	} else if verdict.Pinned != nil {
		c.Args = verdict.Pinned[1:]
	}
	return c, verdict.Unchecked, err
}

var doubts = map[provenance.Suspicion]string{
	provenance.InTemp:        "problem.programInTemp",
	provenance.WorldWritable: "problem.programWritable",
	provenance.NotFromSystem: "problem.programForeign",
}

// vetProgram holds a program to its pinned checksum. Without a pin, it must not lie where anyone could have put it.
func (m *Manager) vetProgram(ctx context.Context, c config, program string) error {
	check, problem := "checksum", "problem.programChanged"
	if c.SHA256 == "" {
		doubt := m.doubt(ctx, program)
		check = "place"
		problem = doubts[doubt]
		if doubt == "" {
			m.audit.Write(check, program, "passed", "")
			return nil
		}
	}
	sum, err := provenance.SHA256(program)
	if err != nil {
		return err
	}
	if strings.EqualFold(sum, c.SHA256) {
		m.audit.Write(check, program, "passed", sum)
		return nil
	}
	m.audit.Write(check, program, "refused", sum)
	return chat.NewProblem(problem, "name", c.title(), "path", program, "sha256", sum).Offer(chat.RemedyExtensions)
}

// doubt spares Gander itself, and what it has installed with the user's yes.
func (m *Manager) doubt(ctx context.Context, program string) provenance.Suspicion {
	self, _ := os.Executable() // without it, Gander is judged like any other
	if inside, err := filepath.Rel(m.folder, program); program == self || err == nil && filepath.IsLocal(inside) {
		return ""
	}
	return provenance.Doubt(ctx, program)
}

// Allow is the user's yes to the program that an extension was refused for. It covers the file with this checksum only.
func (m *Manager) Allow(key, sha256 string) error {
	c, err := m.config(key)
	if err != nil {
		return err
	}
	m.audit.Write("place", cmp.Or(c.Cmd, key), "allowed by the user", sha256)
	return m.settings.Apply(settings.Set(sha256, "extensions", key, "sha256"))
}
