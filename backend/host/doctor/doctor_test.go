package doctor

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// expect takes a step, and holds each finding to its check, status and key. The step must leave no temporary file.
func expect(t *testing.T, step Step, want ...string) []Finding {
	t.Helper()
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	findings := step.Try(t.Context())
	var got []string
	for _, finding := range findings {
		got = append(got, finding.Check+" "+string(finding.Status)+" "+finding.Phrase.Key)
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Fatalf("\n got %q\nwant %q\n%+v", got, want, findings)
	}
	testkit.Equal(t, testkit.Names(temp), nil)
	return findings
}

func TestAStepThatWasStoppedHasNotFailed(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stopping := Step{Try: func(ctx context.Context) []Finding {
		stop()
		return []Finding{failed("second", ctx.Err())}
	}}
	never := Step{Try: func(context.Context) []Finding {
		t.Error("a step was taken after Stop")
		return nil
	}}
	var shown []Progress
	report := Run(
		ctx,
		[]Step{Undo{t.TempDir()}.Step(), stopping, never},
		strings.Clone,
		func(p Progress) { shown = append(shown, p) },
	)
	testkit.Equal(t, report.Stopped, true)
	testkit.Equal(t, report.HasFailure(), false)
	testkit.Equal(t, len(report.Findings), 1)
	testkit.Equal(t, shown[0].Doing.Key, "doctor.tryingUndo")
	testkit.Equal(t, shown[1], Progress{Done: 1, Total: 3, Findings: report.Findings})
}

func TestASecretIsTakenOutBeforeADetailIsCut(t *testing.T) {
	const key = "the-secret-key"
	problem := chat.NewProblem("doctor.slow", "model", key).
		Because(errors.New(strings.Repeat("x", detailBytes-10) + key))
	step := Step{Try: func(context.Context) []Finding { return []Finding{failed(checkTool, problem)} }}
	report := Run(t.Context(), []Step{step}, strings.NewReplacer(key, "[hidden]").Replace, func(Progress) {})
	finding := report.Findings[0]
	testkit.Lacks(t, finding.Text+finding.Detail+finding.Phrase.Values["model"], key[:8])
	testkit.Contains(t, finding.Text, "[hidden] did not answer")
	testkit.Equal(t, report.HasFailure(), true)
}

// A keyring holds items in memory.
type keyring struct {
	items sync.Map
	// prompt holds up a write until it is closed.
	prompt   chan struct{}
	writeErr error
	forgets  bool
	ended    chan struct{}
}

func (k *keyring) WriteOther(service, account, value string) error {
	if k.prompt != nil {
		<-k.prompt
	}
	if k.writeErr == nil {
		k.items.Store(service+"/"+account, value)
	}
	return k.writeErr
}

func (k *keyring) ReadOther(service, account string) (string, error) {
	value, found := k.items.Load(service + "/" + account)
	if !found || k.forgets {
		return "", nil
	}
	return value.(string), nil
}

func (k *keyring) DeleteOther(service, account string) error {
	k.items.Delete(service + "/" + account)
	close(k.ended)
	return nil
}

func (k *keyring) names() (names []string) {
	for name := range k.items.Range {
		names = append(names, name.(string))
	}
	return names
}

func TestTheKeychainIsTriedWithAnItemOfItsOwn(t *testing.T) {
	for want, ring := range map[string]*keyring{
		"keychain works doctor.keychain":        {},
		"keychain failed doctor.keychainFailed": {forgets: true},
	} {
		ring.ended = make(chan struct{})
		ring.items.Store("Gander/secrets-key", "the user's")
		expect(t, Keychain{ring}.Step(), want)
		testkit.Equal(t, ring.names(), []string{"Gander/secrets-key"})
		key, _ := ring.items.Load("Gander/secrets-key")
		testkit.Equal(t, key, any("the user's"))
	}
	locked := expect(
		t,
		Keychain{&keyring{writeErr: errors.New("it is locked")}}.Step(),
		"keychain failed doctor.keychainFailed",
	)
	testkit.Equal(t, locked[0].Detail, "it is locked")
	expect(t, Keychain{}.Step(), "keychain failed doctor.keychainFailed")
}

func TestStopDoesNotWaitForTheKeychainsPromptAndTheItemStillGoes(t *testing.T) {
	ring := &keyring{prompt: make(chan struct{}), ended: make(chan struct{})}
	ctx, stop := context.WithCancel(t.Context())
	report := Run(ctx, []Step{Keychain{ring}.Step()}, strings.Clone, func(Progress) { stop() })
	testkit.Equal(t, report.Stopped, true)
	close(ring.prompt)
	testkit.Receive(t, ring.ended)
	testkit.Equal(t, ring.names(), nil)
}

func TestUndoIsTriedBesideTheUsersRecords(t *testing.T) {
	folder := t.TempDir()
	testkit.Write(t, folder, "1/record", "the user's")
	expect(t, Undo{folder}.Step(), "undo works doctor.undo")
	testkit.Equal(t, testkit.Names(folder), []string{"1"})
	testkit.Equal(t, testkit.Names(folder, "1"), []string{"record"})

	blocked := testkit.Write(t, t.TempDir(), "undo", "a file where the folder should be")
	findings := expect(t, Undo{blocked}.Step(), "undo failed doctor.undoFailed")
	testkit.Contains(t, findings[0].Detail, blocked)
}
