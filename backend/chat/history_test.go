package chat

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	modelA = Model{"a", "one"}
	modelB = Model{"b", "two"}

	legalID   = regexp.MustCompile(`^[A-Za-z0-9]{9}$`)
	legalName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)
)

func numbered(entries ...Entry) []Entry {
	for i := range entries {
		entries[i].Seq = i + 1
	}
	return entries
}

func said(text string, callIDs ...string) Entry {
	reply := &Reply{Model: modelA, Text: text}
	for _, id := range callIDs {
		reply.Calls = append(reply.Calls, Call{ID: id, Tool: "read"})
	}
	return Entry{Reply: reply}
}

func done(callID string) Entry { return Entry{Result: &Result{CallID: callID, Outcome: OutcomeDone}} }

// sketch writes messages on one line.
func sketch(messages []Message) string {
	var parts []string
	for _, m := range messages {
		part := string(m.Role) + ":" + m.Text + m.Reply.Text
		for _, result := range m.Results {
			part += "(" + result.CallID + " " + string(result.Outcome) + ")"
		}
		parts = append(parts, part+m.Context)
	}
	return strings.Join(parts, " | ")
}

func TestMessagesRepairTheHistory(t *testing.T) {
	ask := Entry{Prompt: "ask"}
	hi := Entry{Prompt: "hi"}
	for name, tc := range map[string]struct {
		entries []Entry
		want    string
	}{
		"a call cut off by a crash gets a result": {
			numbered(ask, said("", "x", "y"), done("x"), hi),
			"user:ask | assistant: | tools:(x done)(y interrupted) | assistant:" + noReplyText + " | user:hi"},
		"results follow the order of the calls, once each": {
			numbered(ask, said("", "x", "y"), done("y"), done("x"), Entry{Result: &Result{CallID: "x", Outcome: OutcomeFailed}}),
			"user:ask | assistant: | tools:(x done)(y done)"},
		"a result without a call is dropped": {numbered(ask, done("x")), "user:ask"},
		"a blank reply is dropped":           {numbered(ask, said(" \n")), "user:ask"},
		"going on after words needs a user": {
			numbered(ask, said("half"), Entry{Resume: &Resume{}}, Entry{Context: "<2>"}),
			"user:ask | assistant:half | user:" + goOnText + "<2>"},
		"a retracted reply and its context are replaced": {
			numbered(ask, Entry{Context: "<1>"}, said("bad"), Entry{Resume: &Resume{Retract: 3}}, Entry{Context: "<2>"}, said("good")),
			"user:ask<2> | assistant:good"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := sketch(Messages(tc.entries, modelA)); got != tc.want {
				t.Errorf("got  %s\nwant %s", got, tc.want)
			}
		})
	}
}

// A historyMaker plays out a chat as the loop would record it, with every way in which a task can end.
type historyMaker struct {
	*rand.Rand
	model   Model
	entries []Entry
}

func randomHistory(seed uint64) []Entry {
	m := historyMaker{Rand: rand.New(rand.NewPCG(seed, 0)), model: modelA}
	m.add(Entry{Prompt: "first"})
	for range 6 {
		m.task()
		m.add(
			[]Entry{{Prompt: "more"}, {Resume: &Resume{}}, {Resume: &Resume{Retract: Retractable(m.entries)}}}[m.IntN(3)],
		)
	}
	return m.entries
}

func (m *historyMaker) add(entries ...Entry) { m.entries = numbered(append(m.entries, entries...)...) }

func (m *historyMaker) task() {
	for m.IntN(6) > 0 {
		if m.IntN(4) == 0 {
			m.model = []Model{modelA, modelB}[m.IntN(2)]
			m.add(Entry{Change: &SettingsChange{Model: new(m.model)}})
		}
		if m.IntN(8) == 0 {
			m.add(Entry{Compaction: &Compaction{Told: []string{"", "notes"}[m.IntN(2)]}})
		}
		m.steer()
		m.add(Entry{Context: fmt.Sprint("context ", len(m.entries))})
		m.steer()
		if m.IntN(6) == 0 {
			// The request failed, or was stopped before its first word.
			break
		}
		reply := m.reply()
		m.add(Entry{Reply: &reply})
		for _, i := range m.Perm(len(reply.Calls)) {
			if m.IntN(8) == 0 {
				m.add(Interruption(m.entries)...)
				return
			}
			m.steer()
			m.add(done(reply.Calls[i].ID))
		}
		if len(reply.Calls) == 0 {
			break
		}
	}
	m.add(Entry{End: &End{Reason: ReasonStopped}})
}

func (m *historyMaker) steer() {
	if m.IntN(8) == 0 {
		m.add(Entry{Steer: fmt.Sprintf("<steer %d>", len(m.entries))})
	}
}

// reply signs what only its own model may see with that model's name.
func (m *historyMaker) reply() Reply {
	signature := json.RawMessage(m.model.Name)
	reply := Reply{
		Model:     m.model,
		Text:      []string{"", " ", "words"}[m.IntN(3)],
		Reasoning: m.model.Name,
		Replay:    signature,
	}
	for range m.IntN(4) {
		tool := []string{"read", "", "functions.read:0", "9天", strings.Repeat("long", 30)}[m.IntN(5)]
		reply.Calls = append(reply.Calls, Call{ID: NewCallID(), Tool: tool, Replay: signature})
	}
	return reply
}

// objection returns why a strict provider would refuse the messages, or "".
func objection(messages []Message, model Model) string {
	var open []string
	used := map[string]bool{}
	foreign := func(signature string) bool { return signature != "" && signature != model.Name }
	for i, m := range messages {
		var answered []string
		for _, result := range m.Results {
			answered = append(answered, result.CallID)
		}
		switch {
		case (m.Role == RoleAssistant) != (i%2 == 1):
			return "speakers do not take turns"
		case !slices.Equal(answered, open):
			return "calls and results do not match"
		case strings.TrimSpace(m.Text) == "" && m.Reply.Empty() && len(m.Results) == 0:
			return "a message is empty"
		case foreign(m.Reply.Reasoning), foreign(string(m.Reply.Replay)):
			return "reasoning is another model's"
		}
		open = nil
		for _, call := range m.Reply.Calls {
			if used[call.ID] || !legalID.MatchString(call.ID) || !legalName.MatchString(call.Tool) ||
				foreign(string(call.Replay)) {
				return fmt.Sprintf("the call %+v is illegal", call)
			}
			used[call.ID] = true
			open = append(open, call.ID)
		}
	}
	if len(messages)%2 == 0 {
		return "there is nothing to answer"
	}
	return ""
}

func TestAnyHistoryCutAnywhereIsAccepted(t *testing.T) {
	for seed := range uint64(20) {
		history := randomHistory(seed)
		for cut := 1; cut <= len(history); cut++ {
			past := history[:cut]
			for _, next := range [][]Entry{
				{{Prompt: "hi"}},
				append(Interruption(past), Entry{Resume: &Resume{}}),
				{{Resume: &Resume{Retract: Retractable(past)}}},
			} {
				entries := numbered(slices.Concat(past, next, []Entry{{Context: "now"}})...)
				for _, model := range []Model{modelA, modelB} {
					messages := Messages(entries, model)
					if why := objection(messages, model); why != "" {
						t.Fatalf("seed %d, cut %d: %s\n%s", seed, cut, why, sketch(messages))
					}
				}
			}
		}
	}
}

func TestEachAnsweredRequestIsThePrefixOfTheNext(t *testing.T) {
	for seed := range uint64(50) {
		history := randomHistory(seed)
		var cached []Message
		for i, entry := range history {
			request := Messages(history[:i+1], modelA)
			switch {
			case entry.Compaction != nil:
				cached = nil
			case entry.Reply != nil && !entry.Reply.Empty():
				cached = Messages(history[:i], modelA)
			case entry.Resume != nil && entry.Resume.Retract != 0 && len(cached) > 0:
				// The last message goes out again, with a fresh context.
				cached = cached[:len(cached)-1]
			case entry.Context != "" && len(cached) > 0:
				if len(request) < len(cached) || !reflect.DeepEqual(request[:len(cached)], cached) {
					t.Fatalf("seed %d, entry %d:\n%s\ndoes not extend\n%s", seed, i, sketch(request), sketch(cached))
				}
			}
		}
	}
}

func TestReasoningSurvivesASwitchAwayAndBack(t *testing.T) {
	reply := Reply{
		Model:     modelA,
		Reasoning: "hm",
		Replay:    []byte("1"),
		Calls:     []Call{{ID: "x", Tool: "read", Replay: []byte("2")}},
	}
	entries := numbered(Entry{Prompt: "ask"}, Entry{Reply: &reply})
	Messages(entries, modelB)
	if got := Messages(entries, modelA)[1].Reply; got.Reasoning+string(
		got.Replay,
	)+string(
		got.Calls[0].Replay,
	) != "hm12" {
		t.Errorf("reply = %+v", got)
	}
}

func TestInterruptionAnswersOnlyTheOpenCalls(t *testing.T) {
	closing := Interruption(numbered(Entry{Prompt: "ask"}, said("", "x", "y"), done("x")))
	want := []Entry{{Result: new(interrupted(nil, Call{ID: "y"}))}, {End: &End{Reason: ReasonInterrupted}}}
	if !reflect.DeepEqual(closing, want) {
		t.Errorf("closing = %+v", closing)
	}
}

func TestOnlyTheClosingWordsOfTheLastTaskAreRetractable(t *testing.T) {
	ask := Entry{Prompt: "ask"}
	end := Entry{End: &End{}}
	for name, tc := range map[string]struct {
		entries []Entry
		want    int
	}{
		"closing words":       {numbered(ask, said("", "x"), done("x"), said("done"), end), 4},
		"calls that ran":      {numbered(ask, said("words", "x"), done("x"), end), 0},
		"an earlier task's":   {numbered(ask, said("done"), end, ask, end), 0},
		"before a going on":   {numbered(ask, said("half"), end, Entry{Resume: &Resume{}}, end), 0},
		"an empty transcript": {nil, 0},
	} {
		if got := Retractable(tc.entries); got != tc.want {
			t.Errorf("%s: got %d, want %d", name, got, tc.want)
		}
	}
}

func TestWhatTheUserWritesMeanwhileIsHeardExactlyOnce(t *testing.T) {
	for seed := range uint64(50) {
		history := slices.DeleteFunc(randomHistory(seed), func(entry Entry) bool { return entry.Compaction != nil })
		seen := fmt.Sprint(Messages(append(history, Entry{Context: "now"}), modelA))
		for _, entry := range history {
			if entry.Steer != "" && strings.Count(seen, entry.Steer) != 1 {
				t.Fatalf("seed %d: %s is not there once", seed, entry.Steer)
			}
		}
	}
}

func TestOldImagesGoTenAtATime(t *testing.T) {
	entries := []Entry{{Prompt: "look"}}
	for count := 1; count <= 31; count++ {
		id := fmt.Sprint(count)
		entries = append(
			entries,
			said("", id),
			Entry{Result: &Result{CallID: id, Images: []Image{{File: "image " + id}}}},
		)
		seen := fmt.Sprint(Messages(numbered(entries...), modelA))
		gone := map[int]int{20: 0, 21: 10, 30: 10, 31: 20}
		if want, checked := gone[count]; checked &&
			(strings.Count(seen, noImageText) != want || !strings.Contains(seen, fmt.Sprintf("{image %d ", want+1))) {
			t.Errorf("of %d images, not the first %d are left out", count, want)
		}
	}
}

func TestLargeImagesGoSooner(t *testing.T) {
	for count, want := range map[int]int{12: 12, 13: 3} {
		files := []Attachment{{Images: slices.Repeat([]Image{{Bytes: 1 << 20}}, count)}}
		if got := len(Messages([]Entry{{Prompt: "look", Files: files}}, modelA)[0].Images); got != want {
			t.Errorf("%d of %d are kept", got, count)
		}
	}
}
