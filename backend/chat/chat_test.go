package chat

import (
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"
)

func TestSummaryFollowsTheEntries(t *testing.T) {
	now := time.Now()
	for name, tc := range map[string]struct {
		entry Entry
		want  Summary
	}{
		"prompt":  {Entry{Prompt: "hi"}, Summary{State: StateWorking, Updated: now}},
		"resume":  {Entry{Resume: &Resume{}}, Summary{State: StateWorking, Updated: now}},
		"stop":    {Entry{End: &End{Reason: ReasonStopped}}, Summary{State: StateIdle, Updated: now}},
		"failure": {Entry{End: &End{Reason: ReasonFailed}}, Summary{State: StateFailed, Updated: now}},
		"crash":   {Entry{End: &End{Reason: ReasonInterrupted}}, Summary{State: StateFailed, Updated: now}},
		"change":  {Entry{Change: &SettingsChange{&modelB, ModeAuto, "/f"}}, Summary{Model: modelB, Mode: ModeAuto, Folder: "/f"}},
		"reply":   {said("words"), Summary{}},
	} {
		var got Summary
		tc.entry.Time = now
		if changed := got.Apply(tc.entry); !reflect.DeepEqual(got, tc.want) || changed != (name != "reply") {
			t.Errorf("%s: got %+v, changed %v", name, got, changed)
		}
	}
}

func TestChangeDropsWhatTheChatHasAlready(t *testing.T) {
	got := SettingsChange{&modelA, ModeAuto, "/new"}.Against(Summary{Model: modelA, Mode: ModeAuto, Folder: "/old"})
	if got != (SettingsChange{Folder: "/new"}) {
		t.Errorf("got %+v", got)
	}
}

func TestModelNameDoesNotCarryOverToAnotherProvider(t *testing.T) {
	for override, want := range map[Model]Model{{}: modelA, {"a", ""}: modelA, {"", "x"}: {"a", "x"}, {"b", ""}: {"b", ""}} {
		if got := modelA.With(override); got != want {
			t.Errorf("With(%v) = %v, want %v", override, got, want)
		}
	}
}

func TestParseMode(t *testing.T) {
	for text, want := range map[string]Mode{"AUTO": ModeAuto, "smart_approve": ModeSmart, "yolo": "", "": ""} {
		if got, err := ParseMode(text); got != want || IsProblem(err, "problem.unknownMode") != (want == "") {
			t.Errorf("ParseMode(%q) = %q, %v", text, got, err)
		}
	}
}

func TestTextIsCutBetweenCharacters(t *testing.T) {
	for _, tc := range [][2]string{
		{Excerpt(" one\n two ", 7), "one two"},
		{Excerpt("one two", 4), "one…"},
		{Excerpt("天气很好", 2), "天气…"},
		{Head("a天", 3), "a"},
		{Tail("天a", 3), "a"},
		{Head("ab", 9) + Tail("cd", 9), "abcd"},
	} {
		if tc[0] != tc[1] {
			t.Errorf("got %q, want %q", tc[0], tc[1])
		}
	}
}

func TestAnyErrorBecomesAProblem(t *testing.T) {
	named := NewProblem("problem.key")
	if got := AsProblem(fmt.Errorf("wrapped: %w", named)); got != named {
		t.Errorf("a wrapped problem gave %v", got)
	}
	if got := AsProblem(errors.New("boom")); got.Phrase.Key != "problem.unexpected" || got.Detail != "boom" {
		t.Errorf("a plain error gave %v", got)
	}
}
