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
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/sandbox"
)

// Only so many of a call's paths are looked up on the disk.
const maxPathsChecked = 100

var pathInText = regexp.MustCompile(`'(/[^'\n]+)'|"(/[^"\n]+)"|(?:^|\s)(/[^\s'":,;)]+)`)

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
	if c.enclosed == nil {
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
	met, found := findBarrier(c.enclosed, given, complaint)
	var advice string
	switch {
	case found && s.manager.isOwnData(met.path):
		advice = fmt.Sprintf(
			"No extension can open %s, which is among Gander's own data. An attachment can be copied to the chat's folder first.",
			met.path,
		)
	case !s.config.Confined:
		return output, err
	case found:
		output.Notice = s.stoppedAt(met.folder)
		advice = fmt.Sprintf(
			"This extension is kept to its folders, and cannot work in %s. The user can allow more on its card in the settings.",
			met.path,
		)
	case sandbox.LooksStopped(complaint) && deniedOnDisk.MatchString(complaint):
		output.Notice = s.stoppedAt("")
		advice = "This extension is kept to its folders, which may be the cause. The user can allow more on its card in the settings."
	default:
		return output, err
	}
	if err != nil {
		return output, fmt.Errorf("%w\n(%s)", err, advice)
	}
	output.Text += "\n(" + advice + ")"
	return output, nil
}

// A service's own refusal, or a lost network, is none of the sandbox's doing.
var deniedOnDisk = regexp.MustCompile(
	`(?i)\bE(ROFS|ACCES|PERM|BUSY)\b|read-only file system|\[errno \d+\]|open display`,
)

// stoppedAt has the extension's card offer more, and returns the notice for the chat.
func (s *server) stoppedAt(folder string) *chat.Problem {
	problem := chat.NewProblem("problem.extensionKept", "name", s.config.title())
	if folder != "" {
		problem = chat.NewProblem("problem.extensionKeptOut", "name", s.config.title(), "folder", folder)
	}
	problem.Calm = true
	s.stopped.Store(&stop{problem.Offer(chat.RemedyExtensions), s.manager.stops.Add(1)})
	s.manager.changed()
	return problem
}

// A stop is the latest time that a server ran into its limit.
type stop struct {
	problem *chat.Problem
	number  int64 // rises across all servers
}

// latestStop returns what last stopped an extension as it is now set up, in any folder, or nil.
func (m *Manager) latestStop(c config) *chat.Problem {
	latest := &stop{}
	fingerprint := c.fingerprint()
	for _, s := range m.allServers() {
		if one := s.stopped.Load(); one != nil && s.id.fingerprint == fingerprint && one.number > latest.number {
			latest = one
		}
	}
	return latest.problem
}

// noteFailedStart offers more for a confined program that has ended before it answered.
func (s *server) noteFailedStart(c *connection, problem *chat.Problem) {
	if c.enclosed == nil || !s.config.Confined || problem.Phrase.Key != "problem.extensionExited" {
		return
	}
	met, _ := findBarrier(c.enclosed, nil, problem.Detail)
	if s.manager.isOwnData(met.path) {
		met = barrier{}
	}
	_ = s.stoppedAt(met.folder) // the chat is told of the failed start already
}

// findBarrier returns the first of the paths, given or complained of, that is there and that the program is kept from.
func findBarrier(enclosed *sandbox.Enclosed, given []string, complaint string) (_ barrier, found bool) {
	paths := slices.Clone(given)
	for _, match := range pathInText.FindAllStringSubmatch(complaint, maxPathsChecked) {
		paths = append(paths, filepath.Clean(cmp.Or(match[1:]...)))
	}
	for i, path := range paths[:min(len(paths), maxPathsChecked)] {
		path = disk.Real(path)
		folder := path
		if !isFolder(folder) {
			folder = filepath.Dir(path)
		}
		// The other paths in a complaint are often those of the program's own code.
		wasNotWritten := i < len(given) && sandbox.LooksStopped(complaint) && !enclosed.Writes(path)
		// A text such as "/search" is seldom meant as a file.
		isBeyond := !enclosed.Reads(path) && folder != "/"
		if !isFolder(folder) || !isBeyond && !wasNotWritten {
			continue
		}
		if holdsHome(folder) ||
			slices.ContainsFunc(
				sandbox.Secrets(),
				func(secret string) bool { return disk.Within(path, disk.Real(secret)) },
			) {
			folder = ""
		}
		return barrier{path, folder}, true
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
		home, _ := os.UserHomeDir() // without one it is no absolute path
		text = filepath.Join(home, rest)
	}
	if path := pathOf(text); path != "" && !strings.Contains(path, "\n") {
		return []string{path}
	}
	return nil
}
