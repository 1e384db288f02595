package bundle

import (
	"archive/zip"
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// withLibraries is a Python program that takes a PYTHONPATH and then a command, and runs the one with the other.
const withLibraries = "import os, subprocess, sys; _, os.environ['PYTHONPATH'], program, *args = sys.argv; " +
	"sys.exit(subprocess.call([sys.executable if program == 'python' else program, *args], stdin=0, stdout=1, stderr=2))"

var (
	interpreter = regexp.MustCompile(`^(?:python(?:3|(3\.\d+))?|py)(?:\.exe)?$`)
	compiledFor = regexp.MustCompile(`\.cp(?:ython-)?3(\d+)-[\w-]+\.(?:so|pyd)$`)
	bound       = regexp.MustCompile(`(?:[<>]=?|[=!~]=)\s*\d+(?:\.\d+)*(?:\.\*)?`)
)

// throughUV has uv supply the interpreter, since most people have none. An entry may not set PYTHONPATH, which
// could load anything. So a PYTHONPATH that names only the bundle's own folders moves into the arguments,
// and any other stays in the entry to be refused.
func throughUV(l launch, version, folder string) launch {
	named := interpreter.FindStringSubmatch(l.Command)
	if named != nil {
		l.Command = "python"
		version = cmp.Or(named[1], version)
	}
	if libraries, ok := ownLibraries(l.Env["PYTHONPATH"], folder); ok {
		l = launch{
			Command: "python",
			Args:    slices.Concat([]string{"-c", withLibraries, libraries, l.Command}, l.Args),
			Env:     maps.Clone(l.Env),
		}
		delete(l.Env, "PYTHONPATH")
	} else if named == nil {
		return l
	}
	flags := []string{"run", "--no-project"}
	if version != "" {
		flags = append(flags, "--python", version)
	}
	return launch{Command: "uv", Args: slices.Concat(flags, []string{"python"}, l.Args), Env: l.Env}
}

// ownLibraries returns a PYTHONPATH with full paths, and whether all of it lies in the bundle's folder.
func ownLibraries(written, folder string) (string, bool) {
	var paths []string
	for entry := range strings.FieldsFuncSeq(written, func(c rune) bool { return c == ':' || c == ';' }) {
		name, ok := inside(entry)
		if !ok {
			return "", false
		}
		paths = append(paths, filepath.Join(folder, name))
	}
	return strings.Join(paths, string(filepath.ListSeparator)), paths != nil
}

// pythonFor prefers the version that the bundle's libraries were compiled for, since no other
// loads them, whatever range the manifest states. A range is rewritten from npm's notation to uv's.
func pythonFor(archive *zip.Reader, stated string) string {
	var versions []string
	for _, file := range archive.File {
		if match := compiledFor.FindStringSubmatch(file.Name); match != nil {
			versions = append(versions, "3."+match[1])
		}
	}
	versions = slices.Compact(versions)
	if len(versions) == 1 {
		return versions[0]
	}
	return strings.Join(bound.FindAllString(stated, -1), ",")
}
