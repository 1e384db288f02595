package transcript

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"io"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gander/backend/chat"
	"gander/backend/testkit"
)

// story gives a line for each entry.
func story(c Chat) (lines []string) {
	tools := map[string]string{}
	for _, entry := range c.Entries {
		switch {
		case entry.Prompt != "":
			lines = append(lines, "user: "+entry.Prompt)
		case entry.Reply != nil:
			line := "model: " + entry.Reply.Reasoning + entry.Reply.Text
			for _, call := range entry.Reply.Calls {
				tools[call.ID] = call.Tool
				line = fmt.Sprintf("%s [%s %s]", line, call.Action.Verb, call.Arguments)
			}
			lines = append(lines, line)
		case entry.Result != nil:
			lines = append(
				lines,
				fmt.Sprintf("%s %s: %.13s", tools[entry.Result.CallID], entry.Result.Outcome, entry.Result.Text),
			)
		case entry.Compaction != nil:
			lines = append(lines, "summary: "+entry.Compaction.Summary)
		case entry.End != nil:
			lines = append(lines, "end")
		}
	}
	return append(lines, fmt.Sprintf("%s, %q, %d unknown", c.Origin(), c.Title, c.Unknown))
}

func read(t *testing.T, content string, files Files) Chat {
	t.Helper()
	c, err := Read(t.Context(), strings.NewReader(content), files)
	testkit.OK(t, err)
	return c
}

func TestEachAgentsTranscriptIsRead(t *testing.T) {
	for name, want := range map[string][]string{
		"claude.jsonl": {
			"user: Count the café’s letters\nplease", `model: Hm. [run {"command":"ls"}] [use {"file_path":"a"}]`, "Read failed: gone", "Bash done: a b",
			"model: Two.", "summary: There are two.", "end", `Claude Code/a1/2026-03-14T09:00:00Z, "Counting letters", 1 unknown`,
		},
		"codex.jsonl": {
			"user: Count the café’s letters\nplease", `model: Hm. [run {"cmd":"ls"}]`, "exec_command done: a b", `model:  [use {"input":"*** Begin"}]`,
			"apply_patch interrupted: The other app", "end", `Codex/c1/2026-03-14T09:00:00Z, "Count the café’s letters", 1 unknown`,
		},
		"pi.jsonl": {
			"user: Count the café’s letters", `model:  [run {"command":"ls"}]`, "bash done: a b", "summary: There are two.", "end",
			"user: And now?", `model:  [run {"command":"false"}]`, "bash failed: no", "end", `Pi/p1/2026-03-14T09:00:00Z, "Count the café’s letters", 1 unknown`,
		},
	} {
		content := testkit.Read(t, "testdata", name)
		onWindows, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).
			NewEncoder().
			String(strings.ReplaceAll(content, "\n", "\r\n\r\n"))
		testkit.OK(t, err)
		for _, form := range []string{content, "\ufeff" + content, onWindows} {
			testkit.Equal(t, story(read(t, form, Discard)), want)
		}
		start, err := Peek(t.Context(), strings.NewReader(content))
		testkit.OK(t, err)
		testkit.Equal(t, start.Origin(), read(t, content, Discard).Origin())
	}
}

func TestGoosesExportIsReadWithItsSummary(t *testing.T) {
	c, err := FromGooseExport([]byte(testkit.Read(t, "testdata", "goose.json")), Discard)
	testkit.OK(t, err)
	testkit.Equal(t, story(c), []string{
		"user: Count the café’s letters",
		`model:  [run {"command":"ls"}] [use {}]`,
		"developer__shell done: a b",
		"unreadable_call failed: bad",
		"summary: There are two.",
		"end",
		"user: Thanks",
		"model: Welcome.",
		"end",
		`goose/20260314_2/2026-03-14T09:00:00Z, "Counting", 1 unknown`,
	})
	testkit.Equal(t, c.Entries[2].Time.Unix(), 1773478802)
	testkit.Contains(t, chat.Messages(c.Entries, chat.Model{})[0].Text, "There are two.", "Thanks")
}

func TestOtherFilesAreRefused(t *testing.T) {
	for _, content := range []string{"", "[]", "words", `{"kind":"gander-chat"}`, strings.Repeat("[", 100_000)} {
		_, err := Read(t.Context(), strings.NewReader(content), Discard)
		_, gooseErr := FromGooseExport([]byte(content), Discard)
		testkit.Equal(t, []error{err, gooseErr}, []error{ErrNotTranscript, ErrNotGoose})
	}
}

const piStart = `{"type":"session","id":"p"}` + "\n"

func piLine(message string) string { return `{"type":"message","message":` + message + "}\n" }

func TestHiddenCharactersShowAndResultsAreAStrangers(t *testing.T) {
	const hidden = `\udb40\udc41`
	c := read(t, piStart+piLine(`{"role":"user","content":"a`+hidden+`"}`)+
		piLine(
			`{"role":"assistant","content":[{"type":"toolCall","id":"1","name":"x","arguments":{"a":"b`+hidden+`"}}]}`,
		)+
		piLine(`{"role":"toolResult","toolCallId":"1","content":"c`+hidden+`"}`), Discard)
	for _, text := range []string{c.Title, c.Entries[0].Prompt, string(c.Entries[1].Reply.Calls[0].Arguments), c.Entries[2].Result.Text} {
		testkit.Contains(t, text, "E0041")
	}
	testkit.Equal(t, c.Entries[2].Result.Untrusted && c.Entries[2].Result.Private, true)
}

func TestImagesAndLongResultsBecomeFiles(t *testing.T) {
	var picture bytes.Buffer
	testkit.OK(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	kept := map[string]string{}
	long := strings.Repeat("word ", 20_000)
	c := read(t, piStart+
		piLine(
			`{"role":"user","content":[{"type":"image","data":"`+base64.StdEncoding.EncodeToString(
				picture.Bytes(),
			)+`"},{"type":"image","data":"bm8="}]}`,
		)+
		piLine(`{"role":"bashExecution","command":"cat","output":"`+long+`"}`),
		func(name string, data []byte) (string, error) {
			kept[name] = string(data)
			return "/kept/" + name, nil
		})
	testkit.Equal(t, []int{len(kept), c.Unknown}, []int{2, 1})
	testkit.Equal(t, kept[c.Entries[0].Files[0].Images[0].File], picture.String())
	_, name, _ := strings.Cut(c.Entries[2].Result.Text, "/kept/")
	testkit.Equal(t, kept[strings.Fields(name)[0]], long)
}

// A gauge is a reader that notes how much memory is in use when it is reached.
type gauge struct{ inUse *uint64 }

func (g gauge) Read([]byte) (int, error) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	*g.inUse = stats.HeapAlloc
	return 0, io.EOF
}

func TestALargeTranscriptIsNotHeldWhole(t *testing.T) {
	var before, after uint64
	line := piLine(`{"role":"bashExecution","command":"cat","output":"` + strings.Repeat("x", 1<<20) + `"}`)
	parts := []io.Reader{gauge{&before}, strings.NewReader(piStart)}
	for range 16 {
		parts = append(parts, strings.NewReader(line))
	}
	c, err := Read(t.Context(), io.MultiReader(append(parts, gauge{&after})...), Discard)
	testkit.OK(t, err)
	if len(c.Entries) != 34 || after > before+8<<20 {
		t.Errorf("%d entries took the heap from %d to %d bytes", len(c.Entries), before, after)
	}
}

func TestASlashCommandKeepsItsWordsAndWhatItStandsFor(t *testing.T) {
	claude := read(
		t,
		`{"type":"user","sessionId":"a","message":{"content":"<command-message>fix</command-message><command-name>/fix</command-name><command-args>the door</command-args>"}}
{"type":"user","sessionId":"a","isMeta":true,"message":{"content":[{"type":"text","text":"Mend it."}]}}`,
		Discard,
	)
	goose, err := FromGooseExport([]byte(`{"working_dir":"/","conversation":[
{"role":"user","content":[{"type":"text","text":"/fix the door"}],"metadata":{"agentVisible":false}},
{"role":"user","content":[{"type":"text","text":"Mend it."}],"metadata":{"userVisible":false}}]}`), Discard)
	testkit.OK(t, err)
	for _, one := range []Chat{claude, goose} {
		testkit.Equal(t, story(one)[:2], []string{"user: /fix the door\n\nMend it.", "end"})
	}
}
