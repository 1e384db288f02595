package local

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gander/backend/platform/disk"
)

// vcRuntimeFiles are Microsoft's Visual C++ runtime, which llama.cpp needs and a new Windows lacks.
var vcRuntimeFiles = []string{"msvcp140.dll", "vcruntime140.dll", "vcruntime140_1.dll"}

// copyVCRuntime copies a runtime into a program's folder, and keeps the first with which it works.
// Microsoft's installer needs an administrator, but Edge and the WebView2 that draws Gander's window each bring a copy.
func copyVCRuntime(folder string, works func() bool) {
	for _, source := range vcRuntimeSources() {
		for _, name := range vcRuntimeFiles {
			if content, err := os.ReadFile(filepath.Join(source, name)); err == nil {
				// If a copy fails, the program fails to start below, and the next folder is tried.
				_ = disk.Replace(filepath.Join(folder, name), content)
			}
		}
		if works() {
			return
		}
		// A copy that stayed would hide the runtime that the user installs next.
		for _, name := range vcRuntimeFiles {
			// Not every folder has every file, so some are not there to remove.
			_ = os.Remove(filepath.Join(folder, name))
		}
	}
}

// vcRuntimeSources returns the folders that hold a runtime, those that update themselves first.
func vcRuntimeSources() (folders []string) {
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
		// Glob fails only for a malformed pattern.
		found, _ := fs.Glob(os.DirFS(root), place.pattern+"/"+vcRuntimeFiles[0])
		for _, file := range slices.Backward(found) {
			folders = append(folders, filepath.Dir(filepath.Join(root, file)))
		}
	}
	return folders
}
