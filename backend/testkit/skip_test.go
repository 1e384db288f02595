package testkit

import (
	"fmt"
	"testing"
)

// An outcomeRecorder notes how a helper would have ended the test.
type outcomeRecorder struct {
	testing.TB
	outcome string
}

func (r *outcomeRecorder) Fatalf(format string, args ...any) {
	r.outcome += "failed: " + fmt.Sprintf(format, args...)
}

func (r *outcomeRecorder) Skipf(format string, args ...any) {
	r.outcome += "skipped: " + fmt.Sprintf(format, args...)
}

func (r *outcomeRecorder) Skip(args ...any) {
	r.outcome += "skipped: " + fmt.Sprint(args...)
}

func TestAMissingProgramSkipsTheTestUnlessSkipsMustFail(t *testing.T) {
	for value, want := range map[string]string{
		"":  "skipped: needs the program no-such-program",
		"1": "failed: FAIL_ON_SKIP is set, and this test needs the program no-such-program",
	} {
		t.Setenv(failOnSkip, value)
		recorder := &outcomeRecorder{TB: t}
		NeedProgram(recorder, "no-such-program")
		Equal(t, recorder.outcome, want)
	}
}

func TestATestThatDoesNotApplyIsSkippedEvenWhenSkipsMustFail(t *testing.T) {
	t.Setenv(failOnSkip, "1")
	recorder := &outcomeRecorder{TB: t}
	NotApplicable(recorder, "it is for Windows")
	Equal(t, recorder.outcome, "skipped: it is for Windows")
}
