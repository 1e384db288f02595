package runtimes

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"gander/backend/testkit"
)

const (
	nodeFolder = "/dist/v26.12.0/"
	uvFolder   = "/astral-sh/uv/releases/download/0.13.7/"
	uvLatest   = "/astral-sh/uv/releases/latest/download/"

	everyBuild = `["headers","linux-arm64","linux-x64","osx-arm64-tar","osx-x64-tar","win-arm64-zip","win-x64-exe","win-x64-zip"]`
	nodeIndex  = `[
{"version":"v28.1.0","files":["headers"],"lts":"Later"},
{"version":"v27.0.0","files":` + everyBuild + `,"lts":false},
{"version":"v26.12.0","files":` + everyBuild + `,"lts":"Lithium"},
{"version":"v24.19.0","files":` + everyBuild + `,"lts":"Krypton"}]`
)

// fakeMirror serves stand-ins for the releases of Node.js and uv, laid out as the real ones are.
type fakeMirror struct {
	*httptest.Server
	files map[string][]byte
	// interfere, if set, answers the first request for an archive.
	interfere func(w http.ResponseWriter, r *http.Request, archive []byte)

	mu        sync.Mutex
	downloads []string
}

func newFakeMirror(t *testing.T) *fakeMirror {
	m := &fakeMirror{files: map[string][]byte{"/dist/index.json": []byte(nodeIndex)}}
	for _, build := range []string{"darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64-musl", "linux-x64"} {
		top := "node-v26.12.0-" + build
		m.publish(nodeFolder, top+".tar.gz", tarball(t, top, map[string]string{
			"bin/node":                            "#!/bin/sh\necho node ran \"${1##*/}\" \"$2\"",
			"bin/npm":                             "-> ../lib/node_modules/npm/bin/npm-cli.js",
			"bin/npx":                             "-> ../lib/node_modules/npm/bin/npx-cli.js",
			"lib/node_modules/npm/bin/npm-cli.js": "#!/usr/bin/env node\n",
			"lib/node_modules/npm/bin/npx-cli.js": "#!/usr/bin/env node\n",
		}))
	}
	for _, top := range []string{"node-v26.12.0-win-arm64", "node-v26.12.0-win-x64"} {
		m.publish(
			nodeFolder,
			top+".zip",
			zipped(t, top, "node.exe", "npm", "npm.cmd", "npx", "npx.cmd", "node_modules/npm/bin/npx-cli.js"),
		)
	}
	for _, processor := range []string{"uv-aarch64", "uv-x86_64"} {
		for _, top := range []string{processor + "-apple-darwin", processor + "-unknown-linux-gnu"} {
			m.publish(
				uvFolder,
				top+".tar.gz",
				tarball(t, top, map[string]string{"uv": "#!/bin/sh\n", "uvx": "#!/bin/sh\necho uvx ran \"$1\""}),
			)
		}
		m.publish(uvFolder, processor+"-pc-windows-msvc.zip", zipped(t, "", "uv.exe", "uvw.exe", "uvx.exe"))
	}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	t.Setenv("GANDER_NODE_MIRROR", m.URL+"/dist")
	t.Setenv("GANDER_UV_MIRROR", m.URL+uvLatest)
	return m
}

func (m *fakeMirror) publish(folder, name string, archive []byte) {
	m.files[folder+name] = archive
	sum := sha256.Sum256(archive)
	switch {
	case folder == nodeFolder:
		m.files[folder+"SHASUMS256.txt"] = fmt.Appendf(m.files[folder+"SHASUMS256.txt"], "%x  %s\n", sum, name)
	case path.Ext(name) == ".zip":
		m.files[folder+name+".sha256"] = fmt.Appendf(nil, "%x *%s\n", sum, name)
	default:
		m.files[folder+name+".sha256"] = fmt.Appendf(nil, "%x  %s\n", sum, name)
	}
}

func (m *fakeMirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	file, found := m.files[r.URL.Path]
	switch {
	case strings.HasPrefix(r.URL.Path, uvLatest):
		http.Redirect(w, r, uvFolder+path.Base(r.URL.Path), http.StatusFound)
	case !found:
		http.NotFound(w, r)
	case m.record(r) == 1 && m.interfere != nil:
		m.interfere(w, r, file)
	default:
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(file))
	}
}

// record returns which request for an archive this is, or 0 if it is for something else.
func (m *fakeMirror) record(r *http.Request) int {
	if ending := path.Ext(r.URL.Path); ending != ".gz" && ending != ".zip" {
		return 0
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.downloads = append(m.downloads, strings.TrimSpace(path.Base(r.URL.Path)+" "+r.Header.Get("Range")))
	return len(m.downloads)
}

func (m *fakeMirror) downloaded() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.downloads
}

// tarball makes a link of a content that starts with an arrow.
func tarball(t *testing.T, top string, files map[string]string) []byte {
	var packed bytes.Buffer
	squeezed := gzip.NewWriter(&packed)
	writer := tar.NewWriter(squeezed)
	for name, content := range files {
		header := &tar.Header{Name: path.Join(top, name), Mode: 0o755, Size: int64(len(content))}
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			header.Typeflag = tar.TypeSymlink
			header.Linkname = target
			header.Size = 0
		}
		testkit.OK(t, writer.WriteHeader(header))
		_, err := io.WriteString(writer, content[:header.Size])
		testkit.OK(t, err)
	}
	testkit.OK(t, errors.Join(writer.Close(), squeezed.Close()))
	return packed.Bytes()
}

func zipped(t *testing.T, top string, names ...string) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, name := range names {
		_, err := writer.Create(path.Join(top, name))
		testkit.OK(t, err)
	}
	testkit.OK(t, writer.Close())
	return packed.Bytes()
}
