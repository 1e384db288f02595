package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"

	"gander/backend/chat"
	"gander/backend/platform/locale"
)

// An output prints a task in one of the formats.
type output interface {
	take(chat.Event)
	finish(chat.End)
}

func newOutput(format string, quiet, debug bool) output {
	if format != "text" {
		return &jsonOutput{stream: format == "stream-json"}
	}
	out := &textOutput{
		live:    term.IsTerminal(int(os.Stdout.Fd())),
		debug:   debug,
		notes:   os.Stderr,
		actions: map[string]chat.Action{},
	}
	if quiet {
		out.notes = io.Discard
	}
	return out
}

// textOutput prints the model's words to standard output, and all else to standard error.
type textOutput struct {
	// live prints words as they arrive. A pipe gets each reply whole, since half of one that is retried cannot be taken back.
	live           bool
	midLine, debug bool
	notes          io.Writer
	actions        map[string]chat.Action // by call id
	offered, final chat.Call              // a recipe's final output: the latest, and the latest that was accepted
}

func (o *textOutput) take(event chat.Event) {
	switch entry := event.Entry; {
	case event.Delta != nil && event.Delta.Wait != nil:
		o.endLine()
		wait := event.Delta.Wait
		seconds := strconv.Itoa(int(math.Ceil(time.Until(wait.Until).Seconds())))
		o.note(
			locale.Text(
				wait.Problem.Phrase,
			) + " " + locale.Text(
				chat.NewPhrase("terminal.retrying", "seconds", seconds),
			),
		)
	case event.Delta != nil && o.live:
		o.print(printable(event.Delta.Text))
	case entry == nil:
	case entry.Check != nil:
		o.actions[entry.Check.ID] = entry.Check.Action
	case entry.Reply != nil:
		if !o.live {
			o.print(entry.Reply.Text)
		}
		o.endLine()
		for _, call := range entry.Reply.Calls {
			o.actions[call.ID] = call.Action
			if call.Tool == chat.FinalTool {
				o.offered = call
			}
			if o.debug {
				o.note("  → " + call.Tool + " " + string(call.Arguments))
			}
		}
	case entry.Result != nil:
		if entry.Result.CallID == o.offered.ID && entry.Result.Outcome == chat.OutcomeDone {
			o.final = o.offered
		}
		if action, ours := o.actions[entry.Result.CallID]; ours {
			o.note("  " + locale.Step(action, *entry.Result))
			if o.debug {
				o.note(entry.Result.Text)
			}
		}
	case entry.Compaction != nil && entry.Compaction.Told != "":
		o.note(locale.Text(chat.NewPhrase("terminal.compacted")))
	case entry.Changed != nil:
		o.note(locale.Text(chat.NewPhrase("terminal.changed", "number", strconv.Itoa(entry.Changed.Count))))
	case entry.Notice != nil:
		o.note(explain(entry.Notice))
	}
}

// finish prints a recipe's final output as the last line, where scripts look for it.
func (o *textOutput) finish(end chat.End) {
	var line bytes.Buffer
	o.endLine()
	if end.Reason == chat.ReasonDone && json.Compact(&line, o.final.Arguments) == nil {
		fmt.Println(line.String())
	}
}

func (o *textOutput) print(text string) {
	if text != "" {
		fmt.Print(text)
		o.midLine = !strings.HasSuffix(text, "\n")
	}
}

func (o *textOutput) endLine() {
	if o.midLine {
		o.print("\n")
	}
}

func (o *textOutput) note(text string) { _, _ = fmt.Fprintln(o.notes, printable(text)) }

// printable spells out the characters with which text could take over a terminal, or reorder what it shows.
func printable(text string) string {
	var out strings.Builder
	for _, c := range strings.ReplaceAll(text, "\r\n", "\n") {
		if c != '\n' && c != '\t' && unicode.In(c, unicode.Cc, unicode.Bidi_Control) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}
