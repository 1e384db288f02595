package local

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gander/backend/platform/disk"
)

// runtimeFiles are Microsoft's Visual C++ runtime, which llama.cpp needs and a new Windows lacks.
var runtimeFiles = []string{"msvcp140.dll", "vcruntime140.dll", "vcruntime140_1.dll"}

// borrowRuntime copies a runtime into a program's folder, and keeps the first with which it works.
// Microsoft's installer needs an administrator, but Edge and the WebView2 that draws Gander's window each bring a copy.
func borrowRuntime(folder string, works func() bool) {
	for _, lender := range runtimeLenders() {
		for _, name := range runtimeFiles {
			if content, err := os.ReadFile(filepath.Join(lender, name)); err == nil {
				_ = disk.Replace(filepath.Join(folder, name), content) // the try shows what is missing
			}
		}
		if works() {
			return
		}
		// A copy that stayed would hide the runtime that the user installs next.
		for _, name := range runtimeFiles {
			_ = os.Remove(filepath.Join(folder, name)) // not each lender has each
		}
	}
}

// runtimeLenders returns the folders that hold a runtime, those that update themselves first.
func runtimeLenders() (folders []string) {
	for _, place := range []struct{ variable, pattern string }{
		{"ProgramFiles(x86)", "Microsoft/EdgeWebView/Application/*"},
		{"LOCALAPPDATA", "Microsoft/EdgeWebView/Application/*"},
		{"ProgramFiles(x86)", "Microsoft/Edge/Application/*"},
		{"SystemRoot", "System32/Microsoft-Edge-WebView"},
	} {
		root := os.Getenv(place.variable)
		if root == "" {
			continue
		}
		found, _ := fs.Glob(os.DirFS(root), place.pattern+"/"+runtimeFiles[0]) // the pattern is sound
		for _, file := range slices.Backward(found) {
			folders = append(folders, filepath.Dir(filepath.Join(root, file)))
		}
	}
	return folders
}
