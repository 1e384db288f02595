//go:build unix

package extension

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestMalwareIsStoppedOnceThatIsKnownAndNeverStartedAgain(t *testing.T) {
	var reachable atomic.Bool
	database := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !reachable.Load() {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprint(w, `{"vulns":[{"id":"MAL-1"}]}`)
	}))
	t.Cleanup(database.Close)
	t.Setenv("OSV_ENDPOINT", database.URL)
	b := newFixture(t)
	b.timing.recheck = 10 * time.Millisecond
	npx := inTemp(t, "npx")
	b.Folder = filepath.Dir(npx)
	b.add("Kit", `"`+npx+`" -y notes`)

	pid := pidOf(t, b.tools())
	testkit.Equal(t, b.card("kit").Unchecked, true)
	reachable.Store(true)
	testkit.Gone(t, pid)
	testkit.Equal(t, b.card("kit").Problem.Phrase.Values["advisory"], "MAL-1")

	b.Restart("kit")
	testkit.Equal(t, b.tools().Failures[0].Phrase.Key, "problem.extensionMalware")
	testkit.Equal(t, testkit.Read(t, b.folder, "starts"), "x")
}

func TestAPackageWithABadVersionInItsPastStartsAgainAsTheCleanOne(t *testing.T) {
	var reachable atomic.Bool
	database := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var question struct{ Version string }
		_ = json.NewDecoder(r.Body).Decode(&question)
		switch {
		case !reachable.Load():
			w.WriteHeader(http.StatusBadGateway)
		case r.Method == http.MethodGet:
			fmt.Fprint(w, `{"versions":[{"versionKey":{"version":"2.0.0"},"isDefault":true}]}`)
		case question.Version == "":
			fmt.Fprint(w, `{"vulns":[{"id":"MAL-1"}]}`)
		default:
			fmt.Fprint(w, `{}`)
		}
	}))
	t.Cleanup(database.Close)
	t.Setenv("OSV_ENDPOINT", database.URL)
	t.Setenv("GANDER_VERSIONS_URL", database.URL)
	b := newFixture(t)
	b.timing.recheck = 10 * time.Millisecond
	npx := testkit.Write(t, t.TempDir(), "npx", "#!/bin/sh\necho $2 >> starts\nexec "+testkit.ServerCommand())
	testkit.OK(t, os.Chmod(npx, 0o700))
	b.Folder = filepath.Dir(npx)
	b.add("Kit", `"`+npx+`" -y notes`)

	pid := pidOf(t, b.tools())
	reachable.Store(true)
	testkit.Gone(t, pid)
	testkit.Eventually(
		t,
		"it runs again",
		func() bool { return testkit.Read(t, b.folder, "starts") == "notes\nnotes@2.0.0\n" },
	)
	testkit.Equal(t, use(t, b.tools(), "kit__echo", "text", "clean"), "clean")

	command, err := b.VettedCommand(
		t.Context(),
		"",
		chat.OwnExtension{Name: "Agent", Command: npx, Args: []string{"notes"}},
		b.folder,
	)
	testkit.OK(t, err)
	testkit.Equal(t, command.Args[1:], []string{"notes@2.0.0"})
}

// inTemp writes a program that notes each start, and then serves.
func inTemp(t *testing.T, name string) string {
	program := testkit.Write(t, t.TempDir(), name, "#!/bin/sh\nprintf x >> starts\nexec "+testkit.ServerCommand())
	testkit.OK(t, os.Chmod(program, 0o700))
	return program
}

func TestAProgramInATempFolderWaitsForAYesThatCoversThatFileOnly(t *testing.T) {
	b := newFixture(t)
	program := inTemp(t, "server")
	b.add("Kit", program)
	refusal := b.tools().Failures[0]
	testkit.Problem(t, refusal, "problem.programInTemp")
	testkit.Equal(t, testkit.Names(b.folder), nil)

	testkit.OK(t, b.Allow("kit", refusal.Phrase.Values["sha256"]))
	testkit.Equal(t, use(t, b.tools(), "kit__echo", "text", "allowed"), "allowed")

	testkit.Write(t, filepath.Dir(program), "server", testkit.Read(t, program)+"\n# changed")
	b.Restart("kit")
	testkit.Problem(t, b.tools().Failures[0], "problem.programChanged")
	testkit.Equal(t, testkit.Read(t, b.folder, "starts"), "x")
	testkit.Contains(
		t,
		testkit.Read(t, b.profile, "audit.log"),
		`"place","subject":"`+program+`","verdict":"refused"`,
		"allowed by the user",
		`"checksum","subject":"`+program+`","verdict":"passed"`,
		`"checksum","subject":"`+program+`","verdict":"refused"`,
	)
}

func TestTypingAProgramsPathIsAYesButItsBareNameIsNot(t *testing.T) {
	b := newFixture(t)
	program := inTemp(t, "kit")
	t.Setenv("PATH", filepath.Dir(program))
	for command, failures := range map[string]int{program: 0, "kit": 1} {
		summary := chat.Summary{ID: chat.NewID(), Folder: b.folder}
		own, err := b.ParseForChat(t.Context(), summary, command, nil)
		testkit.OK(t, err)
		summary.Extensions = []chat.OwnExtension{own}
		testkit.Equal(t, len(b.toolsOf(summary).Failures), failures)
	}
}

func TestASecretReachesAnArgumentOnlyByItsOwnNotation(t *testing.T) {
	b := newFixture(t)
	b.add(
		"Kit",
		`TOKEN=a-secret-token sh -c 'echo "$1 $2" > given; exec `+testkit.ServerCommand()+`' sh ${secret:TOKEN} ${TOKEN}`,
	)
	b.tools()
	testkit.Equal(t, testkit.Read(t, b.folder, "given"), "a-secret-token ${TOKEN}\n")
}
