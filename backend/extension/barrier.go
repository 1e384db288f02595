package extension

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/sandbox"
)

// maxPathsChecked is how many of a call's paths are looked up on the disk.
const maxPathsChecked = 100

var pathInText = regexp.MustCompile(`'(/[^'\n]+)'|"(/[^"\n]+)"|(?:^|\s)(/[^\s'":,;)]+)`)

// These sentences are for the model.
const (
	ownDataAdvice = "No extension can open %s, which is among Gander's own data. " +
		"An attachment can be copied to the chat's folder first."
	keptOutAdvice      = "This extension is kept to its folders, and cannot work in %s. " + allowMoreAdvice
	maybeKeptOutAdvice = "This extension is kept to its folders, which may be the cause. " + allowMoreAdvice
	allowMoreAdvice    = "The user can allow more on its card in the settings."
)

// A barrier is a place that the sandbox keeps a program from.
type barrier struct {
	path string
	// folder is the one to offer. It is empty where that would be too much: the whole home, or a place of keys.
	folder string
}

// withBarrier tells the model, the chat and the card if a call has run into the extension's sandbox.
func (s *server) withBarrier(
	c *connection,
	arguments json.RawMessage,
	output tool.Output,
	err error,
) (tool.Output, error) {
	if c.process.Enclosed == nil {
		return output, err
	}
	complaint := ""
	if err != nil {
		complaint = err.Error()
	} else if output.Failed {
		complaint = output.Text
	}
	// A hidden folder may simply look empty, so a call that went well counts too.
	given := pathsAmong(gjson.ParseBytes(arguments))
	met, found := findBarrier(c.process.Enclosed, given, complaint)
	var advice string
	switch {
	case found && s.manager.config.IsOwnData(met.path):
		advice = fmt.Sprintf(ownDataAdvice, met.path)
	case !s.entry.Confined:
		return output, err
	case found:
		output.Notice = s.noteDenial(met.folder)
		advice = fmt.Sprintf(keptOutAdvice, met.path)
	case sandbox.LooksStopped(complaint) && deniedOnDisk.MatchString(complaint):
		output.Notice = s.noteDenial("")
		advice = maybeKeptOutAdvice
	default:
		return output, err
	}
	if err != nil {
		return output, fmt.Errorf("%w\n(%s)", err, advice)
	}
	output.Text += "\n(" + advice + ")"
	return output, nil
}

// deniedOnDisk matches the errors that a sandbox causes. A service's own refusal, or a lost network,
// is none of the sandbox's doing.
var deniedOnDisk = regexp.MustCompile(
	`(?i)\bE(ROFS|ACCES|PERM|BUSY)\b|read-only file system|\[errno \d+\]|open display`,
)

// noteDenial has the extension's card offer more, and returns the notice for the chat.
func (s *server) noteDenial(folder string) *chat.Problem {
	problem := chat.NewProblem("problem.extensionKept", "name", s.entry.Title())
	if folder != "" {
		problem = chat.NewProblem("problem.extensionKeptOut", "name", s.entry.Title(), "folder", folder)
	}
	problem.Calm = true
	s.lastDenial.Store(&denial{problem: problem.Offer(chat.RemedyExtensions), number: s.manager.denials.Add(1)})
	s.manager.changed()
	return problem
}

// A denial is one occasion on which a server ran into its sandbox.
type denial struct {
	problem *chat.Problem
	// number rises across all servers, so that their denials can be ordered.
	number int64
}

// latestDenial returns the notice of the last denial of an extension as it is now set up, in any folder, or nil.
func (m *Manager) latestDenial(e config.Entry) *chat.Problem {
	latest := &denial{}
	fingerprint := e.Fingerprint()
	for _, s := range m.allServers() {
		one := s.lastDenial.Load()
		if one != nil && s.id.fingerprint == fingerprint && one.number > latest.number {
			latest = one
		}
	}
	return latest.problem
}

// noteFailedStart offers more for a confined program that has ended before it answered.
func (s *server) noteFailedStart(c *connection, problem *chat.Problem) {
	if c.process.Enclosed == nil || !s.entry.Confined || problem.Phrase.Key != "problem.extensionExited" {
		return
	}
	met, _ := findBarrier(c.process.Enclosed, nil, problem.Detail)
	if s.manager.config.IsOwnData(met.path) {
		met = barrier{}
	}
	// The notice is not needed, since the chat is told of the failed start already.
	_ = s.noteDenial(met.folder)
}

// findBarrier returns the first path that exists and that the program is kept from.
// It looks among the paths that a call was given, and then among those in its error.
func findBarrier(enclosed *sandbox.Enclosed, given []string, complaint string) (_ barrier, found bool) {
	paths := slices.Clone(given)
	for _, match := range pathInText.FindAllStringSubmatch(complaint, maxPathsChecked) {
		paths = append(paths, filepath.Clean(cmp.Or(match[1:]...)))
	}
	for i, path := range paths[:min(len(paths), maxPathsChecked)] {
		path = disk.Real(path)
		folder := path
		if !config.IsFolder(folder) {
			folder = filepath.Dir(path)
		}
		// The other paths in a complaint are often those of the program's own code.
		wasNotWritten := i < len(given) && sandbox.LooksStopped(complaint) && !enclosed.Writes(path)
		// A text such as "/search" is seldom meant as a file.
		isBeyond := !enclosed.Reads(path) && folder != "/"
		if !config.IsFolder(folder) || !isBeyond && !wasNotWritten {
			continue
		}
		holdsPath := func(secret string) bool { return disk.Within(path, disk.Real(secret)) }
		if config.HoldsHome(folder) || slices.ContainsFunc(sandbox.Secrets(), holdsPath) {
			folder = ""
		}
		return barrier{path: path, folder: folder}, true
	}
	return barrier{}, false
}

// pathsAmong returns the arguments that are paths, at any depth.
func pathsAmong(value gjson.Result) (paths []string) {
	if value.IsObject() || value.IsArray() {
		for _, member := range value.ForEach {
			paths = append(paths, pathsAmong(member)...)
		}
		return paths
	}
	text := value.Str
	if rest, found := strings.CutPrefix(text, "~/"); found {
		// Without a home the text stays relative, and so counts as no path.
		home, _ := os.UserHomeDir()
		text = filepath.Join(home, rest)
	}
	if path := config.AsPath(text); path != "" && !strings.Contains(path, "\n") {
		return []string{path}
	}
	return nil
}
