package sharedfile

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func grow(old []byte) ([]byte, error) { return append(old, 'x'), nil }

func expectContents(t *testing.T, path, want string) {
	t.Helper()
	if got, err := Read(path); err != nil || string(got) != want {
		t.Errorf("read %.40q, %v; want %q", got, err, want)
	}
}

func TestUpdatesSideBySideAllCount(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	expectContents(t, path, "")
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			if err := Update(path, grow); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	expectContents(t, path, "xxxxxxxx")
}

// Windows refuses to replace a file that is open.
func TestAnUpdateOutwaitsAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	reader, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	time.AfterFunc(100*time.Millisecond, func() { reader.Close() })
	if err := Update(path, grow); err != nil {
		t.Error(err)
	}
	expectContents(t, path, "x")
}

func TestFailedOrOversizedChangeLeavesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := Update(path, grow); err != nil {
		t.Fatal(err)
	}
	for name, change := range map[string]func([]byte) ([]byte, error){
		"failed":    func([]byte) ([]byte, error) { return []byte("half"), errors.New("no") },
		"oversized": func([]byte) ([]byte, error) { return make([]byte, maxBytes+1), nil },
	} {
		if Update(path, change) == nil {
			t.Errorf("the %s change was taken", name)
		}
		expectContents(t, path, "x")
	}
}

func TestOversizedFileIsNeitherReadNorReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, make([]byte, maxBytes+1), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path); err == nil || Update(path, grow) == nil {
		t.Error("the file was used")
	}
}
