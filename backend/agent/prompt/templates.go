package prompt

import (
	"cmp"
	"embed"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/template"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/sharedfile"
	"gander/backend/platform/text"
)

// A Name identifies a template.
type Name string

const (
	System Name = "system"
	// Short is the system prompt for a small model.
	Short   Name = "short"
	SubTask Name = "subtask"
	Title   Name = "title"
	Recipe  Name = "recipe"
)

// Names lists all the templates.
func Names() []Name { return []Name{System, Short, SubTask, Title, Recipe} }

//go:embed *.md
var builtIn embed.FS

// Templates are the built-in ones, except for those that the user has rewritten in Folder.
type Templates struct {
	Folder string
	// parsed caches the templates, by their text.
	parsed sync.Map
}

func (t *Templates) path(name Name) string { return filepath.Join(t.Folder, string(name)+".md") }

// Source returns a template, and whether it is the user's.
func (t *Templates) Source(name Name) (source string, own bool, _ error) {
	raw, err := sharedfile.Read(t.path(name))
	own = len(raw) > 0
	if !own && err == nil {
		raw, err = builtIn.ReadFile(string(name) + ".md")
		return string(raw), false, err
	}
	file, decodeErr := text.Decode(raw)
	return text.UnixLines(file.Text), own, cmp.Or(err, decodeErr)
}

// Write fills a template in.
func (t *Templates) Write(name Name, facts Facts) (string, error) {
	var written strings.Builder
	source, _, err := t.Source(name)
	if err == nil {
		err = t.execute(source, facts, &written)
	}
	if err != nil {
		return "", t.faulty(name, err)
	}
	return strings.TrimSpace(written.String()), nil
}

func (t *Templates) faulty(name Name, err error) error {
	return chat.NewProblem("problem.template", "path", t.path(name)).Because(err)
}

func (t *Templates) execute(source string, facts Facts, to io.Writer) error {
	parsed, known := t.parsed.Load(source)
	if !known {
		// The file is embedded, so reading it cannot fail.
		rest, _ := builtIn.ReadFile("rest.md")
		all := template.New("").Funcs(template.FuncMap{"join": strings.Join})
		template.Must(all.New("rest").Parse(string(rest)))
		if _, err := all.Parse(source); err != nil {
			return err
		}
		parsed, _ = t.parsed.LoadOrStore(source, all)
	}
	return parsed.(*template.Template).Execute(to, facts)
}

// Save tries the user's version of a template, and keeps it. An empty one brings Gander's back, and sets the user's
// aside.
func (t *Templates) Save(name Name, source string) error {
	if !slices.Contains(Names(), name) {
		return errors.New("there is no such template")
	}
	if strings.TrimSpace(source) == "" {
		if err := disk.Rename(t.path(name), t.path(name)+".bak"); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := t.execute(source, Facts{}, io.Discard); err != nil {
		return t.faulty(name, err)
	}
	return sharedfile.Update(t.path(name), func([]byte) ([]byte, error) { return []byte(source), nil })
}
