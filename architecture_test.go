package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// An edge is one import, by a file that is not a test.
type edge struct{ from, to string }

// edges reads the source itself, so that the files for other systems count too.
func edges(t *testing.T) []edge {
	var found []edge
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			found = append(found, edge{path.Join("gander", filepath.ToSlash(filepath.Dir(name))), imported})
		}
		return nil
	})
	if err != nil || !slices.Contains(found, edge{"gander", "gander/app"}) {
		t.Fatalf("the source was not read: %v", err)
	}
	return found
}

func within(pkg, root string) bool { return strings.HasPrefix(pkg+"/", root+"/") }

// mayImport lists, for each group under backend, the other groups that it may import.
// Every group but chat itself may also import chat.
var mayImport = map[string][]string{
	"client":    {"host", "agent", "builtin", "extension", "library", "history", "model", "safety", "platform"},
	"host":      {"agent", "builtin", "extension", "library", "history", "model", "safety", "office", "platform"},
	"agent":     {"extension", "library", "model", "safety", "platform"},
	"builtin":   {"extension", "library", "history", "model", "safety", "office", "platform"},
	"extension": {"model", "safety", "platform"},
	"library":   {"safety", "platform"},
	"history":   {"model", "platform"},
	"model":     {"platform"},
	"safety":    {"platform"},
	"office":    {"platform"},
	"platform":  {},
	"chat":      {},
	"testkit":   {},
}

// groupOf returns the folder directly under backend that holds a package, or "" for a package elsewhere.
func groupOf(pkg string) string {
	rest, isBackEnd := strings.CutPrefix(pkg, "gander/backend/")
	if !isBackEnd {
		return ""
	}
	group, _, _ := strings.Cut(rest, "/")
	return group
}

func TestImportsRunOneWay(t *testing.T) {
	for _, e := range edges(t) {
		from := groupOf(e.from)
		to := groupOf(e.to)
		if from == "" || to == "" || from == to || to == "chat" {
			continue
		}
		if !slices.Contains(mayImport[from], to) {
			t.Errorf("%s imports %s, but the group %s may import only chat and %v", e.from, e.to, from, mayImport[from])
		}
	}
}

func TestTheBackEndKnowsNothingOfTheWindow(t *testing.T) {
	for _, e := range edges(t) {
		if groupOf(e.from) != "" && (within(e.to, "gander/app") || within(e.to, "gander/build")) {
			t.Errorf("%s imports %s", e.from, e.to)
		}
	}
}

func TestNoPartOfTheHostReachesBackIntoIt(t *testing.T) {
	for _, e := range edges(t) {
		if groupOf(e.from) == "host" && e.to == "gander/backend/host" {
			t.Errorf("%s imports the host, which should hand it what it needs", e.from)
		}
	}
}

func TestEachGroupHasItsRuleAndSaysWhatBelongsThere(t *testing.T) {
	folders, err := os.ReadDir("backend")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		group := folder.Name()
		if !folder.IsDir() {
			continue
		}
		if _, isKnown := mayImport[group]; !isKnown {
			t.Errorf("backend/%s is not one of the groups in mayImport", group)
		}
		doc, err := os.ReadFile(filepath.Join("backend", group, "doc.go"))
		if err != nil || !strings.HasPrefix(string(doc), "// Package "+group+" ") {
			t.Errorf("backend/%s/doc.go must say what belongs in the group", group)
		}
	}
}

func TestEachHeavyLibraryHasOneImporter(t *testing.T) {
	for _, e := range edges(t) {
		for library, importer := range map[string]string{
			"github.com/wailsapp":           "gander/app",
			"github.com/ncruces/go-sqlite3": "gander/backend/history/goose",
			"go.etcd.io/bbolt":              "gander/backend/history/store",
			"github.com/zalando/go-keyring": "gander/backend/platform/secret",
		} {
			if within(e.to, library) && !within(e.from, importer) {
				t.Errorf("%s imports %s, which only %s may", e.from, e.to, importer)
			}
		}
	}
}

func TestChatImportsTheStandardLibraryOnly(t *testing.T) {
	for _, e := range edges(t) {
		if first, _, _ := strings.Cut(
			e.to,
			"/",
		); e.from == "gander/backend/chat" &&
			(first == "gander" || strings.Contains(first, ".")) {
			t.Errorf("chat imports %s", e.to)
		}
	}
}

func TestOnlyTestsImportTheTestKit(t *testing.T) {
	for _, e := range edges(t) {
		if within(e.to, "gander/backend/testkit") {
			t.Errorf("%s imports the test kit", e.from)
		}
	}
}

func TestNoPackageIsACatchAll(t *testing.T) {
	for _, e := range slices.CompactFunc(edges(t), func(a, b edge) bool { return a.from == b.from }) {
		if slices.Contains([]string{"util", "utils", "common", "types", "services"}, path.Base(e.from)) {
			t.Errorf("%s does not say what it is for", e.from)
		}
	}
}
