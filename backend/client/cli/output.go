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
	// live prints words as they arrive.
	// A pipe gets each reply whole, since half of one that is retried cannot be taken back.
	live bool
	// midLine is set while the last line on standard output has not ended.
	midLine bool
	debug   bool
	notes   io.Writer
	// actions holds each call's action by the call's id.
	actions map[string]chat.Action
	// offered is the latest call with a recipe's final output, and final the latest that was accepted.
	offered, final chat.Call
}

func (o *textOutput) take(event chat.Event) {
	switch entry := event.Entry; {
	case event.Delta != nil && event.Delta.Wait != nil:
		o.showWait(*event.Delta.Wait)
	case event.Delta != nil && o.live:
		o.print(printable(event.Delta.Text))
	case entry == nil:
	case entry.Check != nil:
		o.actions[entry.Check.ID] = entry.Check.Action
	case entry.Reply != nil:
		o.showReply(*entry.Reply)
	case entry.Result != nil:
		o.showResult(*entry.Result)
	case entry.Compaction != nil && entry.Compaction.Told != "":
		o.note(locale.Text(chat.NewPhrase("terminal.compacted")))
	case entry.Changed != nil:
		o.note(locale.Text(chat.NewPhrase("terminal.changed", "number", strconv.Itoa(entry.Changed.Count))))
	case entry.Notice != nil:
		o.note(explain(entry.Notice))
	}
}

func (o *textOutput) showWait(wait chat.Wait) {
	o.endLine()
	seconds := int(math.Ceil(time.Until(wait.Until).Seconds()))
	retrying := chat.NewPhrase("terminal.retrying", "seconds", strconv.Itoa(seconds))
	o.note(locale.Text(wait.Problem.Phrase) + " " + locale.Text(retrying))
}

func (o *textOutput) showReply(reply chat.Reply) {
	if !o.live {
		o.print(reply.Text)
	}
	o.endLine()
	for _, call := range reply.Calls {
		o.actions[call.ID] = call.Action
		if call.Tool == chat.FinalTool {
			o.offered = call
		}
		if o.debug {
			o.note("  → " + call.Tool + " " + string(call.Arguments))
		}
	}
}

func (o *textOutput) showResult(result chat.Result) {
	if result.CallID == o.offered.ID && result.Outcome == chat.OutcomeDone {
		o.final = o.offered
	}
	action, isKnown := o.actions[result.CallID]
	if !isKnown {
		return
	}
	o.note("  " + locale.Step(action, result))
	if o.debug {
		o.note(result.Text)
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

// note prints a line beside the model's words. If standard error has gone, there is nowhere to report that.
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
