package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"gander/backend/testkit"
)

func TestTheServicesComeOutAsTypeScript(t *testing.T) {
	// The flag is the build's own, or everything would be compiled once more.
	t.Setenv("GOFLAGS", "-trimpath")
	text, err := generate()
	testkit.OK(t, err)
	testkit.Contains(
		t,
		text,
		`    start: (setup: ChatOptions, text: string, files: string[]) => call<Summary>("Chats.Start", [setup, text, files]),`,
		`    stop: (id: string) => call<void>("Chats.Stop", [id]),`,
		`    events: (seq: number) => call<Event[]>("Session.Events", [seq]),`,
		`export type Mode = "approve" | "auto" | "chat" | "smart_approve";`,
		"export interface ChatOptions {\n  folder: string;\n",
		"export interface Phrase {\n  key: string;\n  values?: Record<string, string>;\n}",
		"  time: string;\n",
		"  arguments: unknown;\n",
		"  reply?: Reply;\n",
	)
	testkit.Lacks(t, text, "Desktop.fetch", ": never", "= ;")
}

func TestWhatTypeScriptWouldGetWrongIsRefused(t *testing.T) {
	for declaration, reason := range map[string]string{
		"chan int":                        "no TypeScript form",
		"struct{ Untagged string }":       "needs a JSON name",
		"struct{ P *int `json:\"p\"` }":   "omitzero",
		"struct{ B []byte `json:\"b\"` }": "no TypeScript form",
		"string":                          "no TypeScript form",
	} {
		files := token.NewFileSet()
		source := "package api\ntype API struct{ S S }\ntype S struct{}\nfunc (S) Get() (t T) { return }\ntype T " + declaration
		file, err := parser.ParseFile(files, "", source, 0)
		testkit.OK(t, err)
		pkg, err := new(types.Config).Check("api", files, []*ast.File{file}, nil)
		testkit.OK(t, err)
		_, err = write(pkg.Scope().Lookup("API").Type())
		testkit.Contains(t, fmt.Sprint(err), reason)
	}
}
