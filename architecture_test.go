package main

import (
	"go/parser"
	"go/token"
	"io/fs"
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

// layer is a package's height. Any package that is not named is a feature.
func layer(pkg string) int {
	switch pkg {
	case "gander", "gander/backend/client/cli/gander-cli", "gander/build/seed":
		return 6
	case "gander/app", "gander/backend/client/cli":
		return 5
	case "gander/backend/client/webserver", "gander/backend/client/acpserver":
		return 4
	case "gander/backend/client/api":
		return 3
	case "gander/backend/host":
		return 2
	case "gander/backend/chat":
		return 0
	default:
		return 1
	}
}

func TestImportsRunOneWay(t *testing.T) {
	for _, e := range edges(t) {
		betweenFeatures := layer(e.from) == 1 && layer(e.to) == 1
		if within(e.to, "gander") && layer(e.to) >= layer(e.from) && !betweenFeatures {
			t.Errorf("%s imports %s, against main → app, cli → web → api → host → features → chat", e.from, e.to)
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
		if first, _, _ := strings.Cut(e.to, "/"); e.from == "gander/backend/chat" && (first == "gander" || strings.Contains(first, ".")) {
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
