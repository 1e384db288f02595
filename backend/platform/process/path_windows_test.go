package process

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// The shim is laid out as npm's are: a batch file beside a shell script of the same name.
func TestAShimOnThePathPassesItsArgumentsOn(t *testing.T) {
	self, _ := os.Executable()
	folder := filepath.Join(t.TempDir(), "Program Files")
	err := errors.Join(os.Mkdir(folder, 0o700),
		os.WriteFile(filepath.Join(folder, "npx"), []byte("#!/bin/sh\n"), 0o600),
		os.WriteFile(filepath.Join(folder, "npx.cmd"), []byte("@\""+self+"\" %*\r\n"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	for _, word := range []string{"-y", "@scope/server@1.2", `C:\My Files\`, "R&D", "a|b>c", "^(x)", `say "hi"`, "Größe", "", "100%", "%PATH%"} {
		t.Run(word, func(t *testing.T) {
			command, err := Command(folder, CleanEnv("PATH="+folder, roleVariable+"=quote"), "npx", word, "last")
			if err != nil {
				t.Fatal(err)
			}
			output := &Capture{Keep: 1000}
			command.Stdout, command.Stderr = output, output
			tree, err := Start(command)
			if err == nil {
				err = tree.Wait()
			}
			if want := fmt.Sprintf("%q", []string{word, "last"}); err != nil || output.String() != want {
				t.Errorf("got %s, %v; want %s", output, err, want)
			}
		})
	}
}
