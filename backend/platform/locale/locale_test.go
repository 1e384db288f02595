package locale

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

// inspect visits every node of the program's Go source, for every system, without its tests.
func inspect(t *testing.T, visit func(ast.Node)) {
	for _, root := range []string{"../..", "../../../app"} {
		testkit.OK(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for node := range ast.Preorder(file) {
				visit(node)
			}
			return nil
		}))
	}
}

// textOf returns "" for anything but a string literal.
func textOf(node ast.Node) (text string) {
	if literal, ok := node.(*ast.BasicLit); ok {
		text, _ = strconv.Unquote(literal.Value)
	}
	return text
}

var keyForm = regexp.MustCompile(`^(action|dialog|doctor|effect|end|menu|outcome|problem|terminal|threat|why)(\.\w+)+$`)

// keysOf returns the keys that are put together from a constant of package chat.
func keysOf(constant *ast.ValueSpec) (keys []string) {
	kind, typed := constant.Type.(*ast.Ident)
	if !typed || len(constant.Values) != 1 {
		return nil
	}
	switch value := textOf(constant.Values[0]); {
	case kind.Name == "Verb":
		for form := range strings.FieldsSeq("title todo doing done ask askMany button") {
			keys = append(keys, "action."+value+"."+form)
		}
		if value == "move" || value == "duplicate" || value == "trash" {
			for form := range strings.FieldsSeq("todo doing done ask") {
				keys = append(keys, "action."+value+"."+form+"Batch")
			}
		}
	case kind.Name == "Hindrance":
		keys = []string{"hindrance." + value}
	case kind.Name == "Outcome":
		keys = []string{"outcome." + value}
	case kind.Name == "Reason" && value != "done" && value != "failed":
		// "done" needs no words, and "failed" has a problem of its own.
		keys = []string{"end." + value}
	}
	return keys
}

func TestTheSourceAndTheSentencesHaveTheSameKeys(t *testing.T) {
	used := map[string]bool{}
	inspect(t, func(node ast.Node) {
		if text := textOf(node); keyForm.MatchString(text) {
			used[text] = true
		} else if constant, ok := node.(*ast.ValueSpec); ok {
			for _, key := range keysOf(constant) {
				used[key] = true
			}
		}
	})
	for key := range used {
		if english()[key] == "" {
			t.Errorf("%s is missing from en.json", key)
		}
	}
	for key := range english() {
		if !used[key] {
			t.Errorf("%s is in en.json, and never used", key)
		}
	}
}

func TestEveryBlankIsGivenAValue(t *testing.T) {
	blanks := regexp.MustCompile(`\{\{(\w+)\}\}`)
	checked := 0
	inspect(t, func(node ast.Node) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) == 0 {
			return
		}
		if function, ok := call.Fun.(*ast.SelectorExpr); !ok ||
			function.Sel.Name != "NewPhrase" && function.Sel.Name != "NewProblem" {
			return
		}
		key := textOf(call.Args[0])
		for _, blank := range blanks.FindAllStringSubmatch(english()[key], -1) {
			checked++
			if !slices.ContainsFunc(call.Args, func(argument ast.Expr) bool { return textOf(argument) == blank[1] }) {
				t.Errorf("%s is said without a value for %s", key, blank[0])
			}
		}
	})
	if checked == 0 {
		t.Error("no phrase with a blank was found")
	}
}

func TestBlanksAreFilledOnce(t *testing.T) {
	phrase := chat.NewPhrase("problem.extensionVariable", "name", "{{variable}}", "variable", "KEY")
	testkit.Equal(t, Text(phrase), "The extension {{variable}} needs a value for KEY.")
	testkit.Equal(t, Text(chat.NewPhrase("no.such.key")), "no.such.key")
}
