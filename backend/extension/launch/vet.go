package launch

import (
	"context"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/provenance"
)

// VetPackages refuses an entry whose packages are known to be malware, and otherwise returns the entry to start.
// A package with only some bad versions is pinned to a clean one. If a package could not be checked,
// the entry may start and unchecked is set.
func (l *Launcher) VetPackages(ctx context.Context, e config.Entry) (vetted config.Entry, unchecked bool, _ error) {
	if e.Cmd == "" {
		return e, false, nil
	}
	verdict := l.Malware.Check(ctx, e.Command())
	if verdict.Advisory != "" {
		refusal := chat.NewProblem("problem.extensionMalware", "name", e.Title(), "advisory", verdict.Advisory)
		return e, verdict.Unchecked, refusal.Offer(chat.RemedyExtensions)
	}
	if verdict.Pinned != nil {
		e.Args = verdict.Pinned[1:]
	}
	return e, verdict.Unchecked, nil
}

var suspicionProblems = map[provenance.Suspicion]string{
	provenance.InTemp:        "problem.programInTemp",
	provenance.WorldWritable: "problem.programWritable",
	provenance.NotFromSystem: "problem.programForeign",
}

// vetProgram holds a program to its pinned checksum. Without a pin, it must not lie where anyone could have put it.
func (l *Launcher) vetProgram(ctx context.Context, e config.Entry, program string) error {
	audit := l.Config.Audit
	check := "checksum"
	problem := "problem.programChanged"
	if e.SHA256 == "" {
		check = "place"
		suspicion := l.Config.Suspect(ctx, program)
		if suspicion == "" {
			audit.Write(check, program, "passed", "")
			return nil
		}
		problem = suspicionProblems[suspicion]
	}
	sum, err := provenance.SHA256(program)
	if err != nil {
		return err
	}
	if strings.EqualFold(sum, e.SHA256) {
		audit.Write(check, program, "passed", sum)
		return nil
	}
	audit.Write(check, program, "refused", sum)
	return chat.NewProblem(problem, "name", e.Title(), "path", program, "sha256", sum).Offer(chat.RemedyExtensions)
}
