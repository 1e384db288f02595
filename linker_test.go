package main

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// linkerFlag matches "-X package.Variable=", in the forms that Go takes, and captures the package and the variable.
var linkerFlag = regexp.MustCompile(`-X[ =]+[\\'"]*([\w./-]+)\.(\w+)=`)

// The linker ignores an -X flag that names nothing, and the program then reports the wrong version.
func TestEachLinkerFlagNamesAStringVariable(t *testing.T) {
	checked := 0
	for _, file := range buildFiles(t) {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, flag := range linkerFlag.FindAllStringSubmatch(string(text), -1) {
			checked++
			if err := checkLinkerTarget(flag[1], flag[2]); err != nil {
				t.Errorf("%s sets %s.%s, but %v", file, flag[1], flag[2], err)
			}
		}
	}
	if checked == 0 {
		t.Error("no -X flag was found, although the Makefile sets the version with one")
	}
}

func TestALinkerFlagThatWouldBeIgnoredIsFound(t *testing.T) {
	for _, target := range [][2]string{
		{"gander/backend/profile", "Version"},
		{"backend/platform/profile", "Version"},
		{"gander/backend/platform/profile", "version"},
		{"gander/backend/platform/secret", "Mask"},
		{"gander/backend/platform/oauth", "ErrSignInNeeded"},
	} {
		if checkLinkerTarget(target[0], target[1]) == nil {
			t.Errorf("%v was accepted", target)
		}
	}
}

// buildFiles returns the files that may hold a command which builds Gander.
func buildFiles(t *testing.T) []string {
	files := []string{"Makefile", "wails.json"}
	for _, root := range []string{".github", "build"} {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && slices.Contains([]string{"bin", "tools", "node_modules"}, entry.Name()):
				// These folders hold what is built or downloaded.
				return fs.SkipDir
			case entry.Type().IsRegular():
				files = append(files, path)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// checkLinkerTarget returns why the linker could not set a variable, or nil if it can.
func checkLinkerTarget(pkg, name string) error {
	folder, isOurs := strings.CutPrefix(pkg, "gander/")
	if pkg == "main" {
		folder = "."
	} else if !isOurs {
		return errors.New("that is no package of Gander's")
	}
	sources, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return err
	}
	for _, source := range sources {
		if strings.HasSuffix(source, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		if declaresSettableString(file, name) {
			return nil
		}
	}
	return errors.New("there is no such string variable, without a value or with a literal one")
}

func declaresSettableString(file *ast.File, name string) bool {
	for _, declaration := range file.Decls {
		group, isGroup := declaration.(*ast.GenDecl)
		if !isGroup || group.Tok != token.VAR {
			continue
		}
		for _, spec := range group.Specs {
			variables := spec.(*ast.ValueSpec)
			at := slices.IndexFunc(variables.Names, func(one *ast.Ident) bool { return one.Name == name })
			if at >= 0 {
				return isSettableString(variables, at)
			}
		}
	}
	return false
}

// isSettableString reports whether a variable is a plain string that no code overwrites at start-up.
func isSettableString(variables *ast.ValueSpec, at int) bool {
	typeName, isNamed := variables.Type.(*ast.Ident)
	isString := isNamed && typeName.Name == "string"
	if len(variables.Values) != len(variables.Names) {
		return isString && variables.Values == nil
	}
	literal, isLiteral := variables.Values[at].(*ast.BasicLit)
	return isLiteral && literal.Kind == token.STRING && (isString || variables.Type == nil)
}
