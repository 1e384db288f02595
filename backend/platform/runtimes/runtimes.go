// Package runtimes installs Node.js and uv, which most extensions need, and llama.cpp, into a
// folder of Gander's own. The user's PATH and profile are never touched.
package runtimes

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A Runtime is a set of programs that run extensions or models.
type Runtime string

const (
	Node  Runtime = "node"
	UV    Runtime = "uv"
	Llama Runtime = "llama.cpp"
	// LlamaVulkan can also use the graphics chip of a PC. A Mac's is used by the plain build.
	LlamaVulkan Runtime = "llama.cpp-vulkan"
)

// Title returns the runtime's name as its publisher writes it.
func (r Runtime) Title() string {
	if r == Node {
		return "Node.js"
	}
	return string(r)
}

// programs returns the runtime's programs, named as on Windows.
func (r Runtime) programs() []string {
	return map[Runtime][]string{
		Node:        {"node.exe", "npm.cmd", "npx.cmd"},
		UV:          {"uv.exe", "uvx.exe"},
		Llama:       {"llama-server.exe"},
		LlamaVulkan: {"llama-server.exe"},
	}[r]
}

// Providing returns the runtime that brings a program. A path has none, since installing would not fill it.
func Providing(program string) (Runtime, bool) {
	isProgram := func(name string) bool { return withoutExtension(name) == withoutExtension(program) }
	for _, r := range []Runtime{Node, UV} {
		if slices.ContainsFunc(r.programs(), isProgram) {
			return r, true
		}
	}
	return "", false
}

func withoutExtension(program string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(program), ".exe"), ".cmd")
}

// Folders returns what to add to a child's PATH, whether or not anything is installed yet.
func Folders(root string) []string { return thisPlatform().folders(root) }

// A platform is a system and a processor, by Go's names.
type platform struct{ os, arch string }

func thisPlatform() platform { return platform{os: runtime.GOOS, arch: runtime.GOARCH} }

func (p platform) folders(root string) []string {
	return []string{p.programFolder(Node, Node.Home(root)), p.programFolder(UV, UV.Home(root))}
}

// Home returns the runtime's folder below root.
func (r Runtime) Home(root string) string { return filepath.Join(root, string(r)) }

func (p platform) programFolder(r Runtime, home string) string {
	if r == Node && p.os != "windows" {
		return filepath.Join(home, "bin")
	}
	return home
}

// checkPrograms fails if one of the runtime's programs is not in home.
func (p platform) checkPrograms(r Runtime, home string) error {
	for _, name := range r.programs() {
		if p.os != "windows" {
			name = withoutExtension(name)
		}
		if _, err := os.Stat(filepath.Join(p.programFolder(r, home), name)); err != nil {
			return err
		}
	}
	return nil
}
