package builtin_test

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gander/backend/extension/tool"
	"gander/backend/host"
	"gander/backend/platform/profile"
	"gander/backend/testkit"
)

// The tests in this file name each place that a new tool still lacks. One place needs no test here:
// without its description, tool.New panics with the name of the file.

func TestMain(m *testing.M) { testkit.Main(m) }

// registeredTools returns every built-in tool that the host gives to a window.
func registeredTools(t *testing.T) []tool.Tool {
	h := host.New(host.Options{
		Profile:  profile.Under(t.TempDir()),
		Keychain: &testkit.Keychain{},
		Audience: host.Window,
	})
	t.Cleanup(h.Close)
	entries, err := h.ExtensionConfig.All()
	testkit.OK(t, err)
	var tools []tool.Tool
	for _, entry := range entries {
		tools = append(tools, entry.Builtin.Tools...)
	}
	if len(tools) == 0 {
		t.Fatal("the host has no built-in tool")
	}
	// A set that defers any tool has find_tools.
	return append(tools, *tool.NewSet(tools).Within(0, nil).Lookup("find_tools"))
}

// glob fails if nothing matches, so that moving the files cannot leave a test with nothing to check.
func glob(t *testing.T, pattern string) []string {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func TestEachDescriptionBelongsToOneRegisteredTool(t *testing.T) {
	registered := map[string]bool{}
	for _, builtin := range registeredTools(t) {
		if registered[builtin.Name] {
			t.Errorf("two tools are named %s: give one of them another Name in its Spec", builtin.Name)
		}
		registered[builtin.Name] = true
		if builtin.Description == "" {
			t.Errorf("descriptions/%s.md is empty: tell the model what the tool is for", builtin.Name)
		}
		if strings.Contains(builtin.Description, "{{") {
			t.Errorf("descriptions/%s.md has a {{variable}} with no value: add it to Spec.Variables", builtin.Name)
		}
	}

	described := map[string]bool{"find_tools": true}
	for _, path := range glob(t, "*/descriptions/*") {
		name := strings.TrimSuffix(filepath.Base(path), ".md")
		if !registered[name] || described[name] {
			t.Errorf("%s describes no registered tool: add the tool to its package's New, "+
				"add a new package to the host's Builtins, or delete the file", path)
		}
		described[name] = true
	}
	for name := range registered {
		if !described[name] {
			t.Errorf("%s has no descriptions/%[1]s.md: make the tool with tool.New, in a package under builtin", name)
		}
	}
}

func TestEachToolHasItsSentencesInEveryLanguage(t *testing.T) {
	tools := registeredTools(t)
	for _, path := range glob(t, "../platform/locale/*.json") {
		var sentences map[string]string
		testkit.OK(t, json.Unmarshal([]byte(testkit.Read(t, path)), &sentences))
		for _, builtin := range tools {
			verb := builtin.Describe("", []byte("{}")).Verb
			if verb == "" {
				t.Fatalf("%s has no verb: have its Action return one from backend/chat/action.go", builtin.Name)
			}
			var missing []string
			for form := range strings.FieldsSeq("title todo doing done ask askMany button") {
				if key := "action." + string(verb) + "." + form; sentences[key] == "" {
					missing = append(missing, key)
				}
			}
			if missing != nil {
				t.Errorf("%s: add %v to backend/platform/locale/%s", builtin.Name, missing, filepath.Base(path))
			}
		}
	}
}

func TestEachToolHasARowInTheReference(t *testing.T) {
	_, section, _ := strings.Cut(testkit.Read(t, "../../docs/reference.md"), "\n## Tools")
	section, _, _ = strings.Cut(section, "\n## ")
	var firstCells strings.Builder
	for line := range strings.Lines(section) {
		if row, isRow := strings.CutPrefix(line, "|"); isRow {
			cell, _, _ := strings.Cut(row, "|")
			firstCells.WriteString(cell)
		}
	}
	for _, builtin := range registeredTools(t) {
		if !strings.Contains(firstCells.String(), "`"+builtin.Name+"`") {
			t.Errorf("add a row for `%s` to the table under \"Tools\" in docs/reference.md", builtin.Name)
		}
	}
}

// This test reads the source, since a tool that is not registered cannot be seen in any other way.
func TestEachInputIsRegisteredAndStatesItsReach(t *testing.T) {
	// Both hold the types of inputs, as "package.type".
	var defined, registered []string
	for _, path := range glob(t, "*/*.go") {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		testkit.OK(t, err)
		for node := range ast.Preorder(file) {
			if input := registeredBy(node); input != "" {
				registered = append(registered, file.Name.Name+"."+input)
			}
			input := receiverOfSpec(node)
			if input == "" {
				continue
			}
			defined = append(defined, file.Name.Name+"."+input)
			// The zero Reach would have the gate take a tool for one that touches no file.
			if !setsField(node, "Reach") {
				t.Errorf("%s: add Reach to the Spec of %s, such as tool.ReachPaths if it uses files", path, input)
			}
		}
	}
	if defined == nil {
		t.Fatal("no Spec method was found")
	}
	for _, input := range defined {
		if !slices.Contains(registered, input) {
			pkg, name, _ := strings.Cut(input, ".")
			t.Errorf("%s is not registered: add tool.New(descriptions, %s{}) to %s.New", input, name, pkg)
		}
	}
}

// registeredBy returns T if a node is the call tool.New(descriptions, T{...}).
func registeredBy(node ast.Node) string {
	call, isCall := node.(*ast.CallExpr)
	if !isCall || types.ExprString(call.Fun) != "tool.New" {
		return ""
	}
	literal, isLiteral := call.Args[1].(*ast.CompositeLit)
	if !isLiteral {
		return ""
	}
	return types.ExprString(literal.Type)
}

// receiverOfSpec returns T if a node declares the method T.Spec.
func receiverOfSpec(node ast.Node) string {
	method, isFunction := node.(*ast.FuncDecl)
	if !isFunction || method.Recv == nil || method.Name.Name != "Spec" {
		return ""
	}
	return types.ExprString(method.Recv.List[0].Type)
}

// setsField reports whether any struct literal within a node sets a field.
func setsField(within ast.Node, field string) bool {
	for node := range ast.Preorder(within) {
		if pair, isPair := node.(*ast.KeyValueExpr); isPair && types.ExprString(pair.Key) == field {
			return true
		}
	}
	return false
}
