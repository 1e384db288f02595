package unpack

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gander/backend/testkit"
)

var roomy = Limits{Bytes: 1 << 20, Files: 100}

type entry struct {
	name    string
	mode    fs.FileMode
	content string
}

func file(name, content string) entry   { return entry{name, 0o644, content} }
func symlink(name, target string) entry { return entry{name, fs.ModeSymlink | 0o777, target} }

type unpacker func(ctx context.Context, t *testing.T, folder string, limits Limits, entries ...entry) error

func throughZip(ctx context.Context, t *testing.T, folder string, limits Limits, entries ...entry) error {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate}
		header.SetMode(e.mode)
		content, err := writer.CreateHeader(header)
		testkit.OK(t, err)
		_, err = io.WriteString(content, e.content)
		testkit.OK(t, err)
	}
	testkit.OK(t, writer.Close())
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	testkit.OK(t, err)
	return Zip(ctx, archive, folder, limits)
}

func throughTarGz(ctx context.Context, t *testing.T, folder string, limits Limits, entries ...entry) error {
	var packed bytes.Buffer
	squeezed := gzip.NewWriter(&packed)
	writer := tar.NewWriter(squeezed)
	testkit.OK(
		t,
		writer.WriteHeader(
			&tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "a commit"}},
		),
	)
	for _, e := range entries {
		header := &tar.Header{Name: e.name, Mode: int64(e.mode.Perm()), Size: int64(len(e.content))}
		switch e.mode.Type() {
		case fs.ModeSymlink:
			header.Typeflag = tar.TypeSymlink
			header.Linkname = e.content
			header.Size = 0
		case fs.ModeNamedPipe:
			header.Typeflag = tar.TypeFifo
		}
		testkit.OK(t, writer.WriteHeader(header))
		_, err := io.WriteString(writer, e.content[:header.Size])
		testkit.OK(t, err)
	}
	testkit.OK(t, errors.Join(writer.Close(), squeezed.Close()))
	return TarGz(ctx, &packed, folder, limits)
}

func inBothFormats(t *testing.T, test func(*testing.T, unpacker)) {
	t.Run("zip", func(t *testing.T) { test(t, throughZip) })
	t.Run("tar.gz", func(t *testing.T) { test(t, throughTarGz) })
}

func needsUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		testkit.NotApplicable(t, "Windows has no executable bit, and makes links only with a privilege")
	}
}

func TestFilesAndFoldersArriveUpToTheLimits(t *testing.T) {
	inBothFormats(t, func(t *testing.T, unpack unpacker) {
		folder := filepath.Join(t.TempDir(), "new")
		entries := []entry{
			{"./", fs.ModeDir, ""},
			{"empty/", fs.ModeDir, ""},
			file("./a/b/c.txt", "12345"),
			file("d.txt", "678"),
		}
		testkit.OK(t, unpack(t.Context(), t, folder, Limits{Bytes: 8, Files: 4}, entries...))
		testkit.Equal(t, testkit.Names(folder), []string{"a", "d.txt", "empty"})
		testkit.Equal(t, testkit.Read(t, folder, "a/b/c.txt"), "12345")

		testkit.Contains(
			t,
			fmt.Sprint(unpack(t.Context(), t, t.TempDir(), Limits{Bytes: 7, Files: 4}, entries...)),
			"limit of 7 bytes",
		)
		testkit.Contains(
			t,
			fmt.Sprint(unpack(t.Context(), t, t.TempDir(), Limits{Bytes: 8, Files: 3}, entries...)),
			"limit of 3 files",
		)
	})
}

func TestALargeFileIsStoppedWhileItIsWritten(t *testing.T) {
	inBothFormats(t, func(t *testing.T, unpack unpacker) {
		folder := t.TempDir()
		err := unpack(t.Context(), t, folder, roomy, file("large", strings.Repeat("0", 4<<20)))
		testkit.Contains(t, fmt.Sprint(err), "limit of 1048576 bytes")
		// The file may be missing, since a zip archive is refused before anything is written.
		written, _ := os.ReadFile(filepath.Join(folder, "large"))
		testkit.Equal(t, int64(len(written)) <= roomy.Bytes, true)
	})
}

func TestAProgramStaysOneAndIsReachedThroughItsLink(t *testing.T) {
	needsUnix(t)
	inBothFormats(t, func(t *testing.T, unpack unpacker) {
		folder := t.TempDir()
		testkit.OK(
			t,
			unpack(
				t.Context(),
				t,
				folder,
				roomy,
				symlink("bin/npx", "../lib/npx.js"),
				entry{"lib/npx.js", 0o755, "run"},
				file("README", ""),
			),
		)
		for name, want := range map[string]fs.FileMode{"bin/npx": 0o700, "README": 0o600} {
			info, err := os.Stat(filepath.Join(folder, name))
			testkit.OK(t, err)
			testkit.Equal(t, info.Mode(), want)
		}
	})
}

func TestNothingLeadsOutOfTheFolder(t *testing.T) {
	inBothFormats(t, func(t *testing.T, unpack unpacker) {
		outside := t.TempDir()
		for what, entries := range map[string][]entry{
			"a name that climbs":    {file("a/../../out", "")},
			"an absolute name":      {file(filepath.Join(outside, "out"), "")},
			"a link that climbs":    {symlink("a/link", "../../out")},
			"an absolute link":      {symlink("link", outside)},
			"a link through a link": {symlink("here", "."), symlink("here/link", "..")},
			"a pipe":                {{"pipe", fs.ModeNamedPipe, ""}},
		} {
			if unpack(t.Context(), t, filepath.Join(outside, "folder"), roomy, entries...) == nil {
				t.Errorf("%s was unpacked", what)
			}
			testkit.Equal(t, testkit.Names(outside), []string{"folder"})
		}
	})
}

func TestALinkCannotClimbFromAnotherLinksTarget(t *testing.T) {
	needsUnix(t)
	inBothFormats(t, func(t *testing.T, unpack unpacker) {
		folder := t.TempDir()
		testkit.OK(t, unpack(t.Context(), t, folder, roomy, symlink("here", "."), symlink("up", "here/..")))
		testkit.Equal(t, testkit.Names(folder+"/up"), []string{"here", "up"})
	})
}

func TestBackslashesInAZipAreSeparators(t *testing.T) {
	folder := t.TempDir()
	testkit.OK(t, throughZip(t.Context(), t, folder, roomy, file(`server\`, ""), file(`server\index.js`, "run")))
	testkit.Equal(t, testkit.Read(t, folder, "server", "index.js"), "run")
	testkit.Contains(
		t,
		fmt.Sprint(throughZip(t.Context(), t, filepath.Join(folder, "inner"), roomy, file(`..\out`, ""))),
		"leads out",
	)
}

func TestCancellingStopsTheWork(t *testing.T) {
	inBothFormats(t, func(t *testing.T, unpack unpacker) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		testkit.Equal(t, unpack(ctx, t, t.TempDir(), roomy, file("a", "")), context.Canceled)
	})
}
