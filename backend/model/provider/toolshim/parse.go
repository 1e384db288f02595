package toolshim

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"gander/backend/chat"
	"gander/backend/model/arguments"
	"gander/backend/model/provider"
)

// maxOpenings bounds the work on one reply, since each possible start of a call is read to its end.
const maxOpenings = 200

var (
	// opening matches the start of a call: a <tool_call> tag, Kimi's marker with the tool's name, or JSON on a line
	// of its own, perhaps in a fence.
	opening = regexp.MustCompile(`(<tool_call>\s*(?:` + fence + `)?)|` +
		`(?:<\|tool_calls_section_begin\|>\s*)?(<\|tool_call_begin\|>)\s*` +
		`(?:functions\.)?([\w-]*)[^<]*(?:<\|tool_call_argument_begin\|>)?|` +
		`(?m:^)[ \t]*(?:` + fence + `)?([{\[])`)
	leadingName = regexp.MustCompile(`^[\[\s]*\{\s*["']?(?:name|tool)["']?\s*:\s*["']([\w-]+)`)
	strayMarker = regexp.MustCompile(`<\|tool_call\w*\|>|</?tool_result>\n?`)
	// mayOpen matches more readily than opening, since it has to decide before the rest has arrived.
	mayOpen = regexp.MustCompile("<tool_|<\\|tool|```|\n[ \t]*(\\{|\\[\\s*\\{)")
)

const fence = "```\\w*\\s*"

// These constants say where the groups of opening stand among the indexes of a match.
const (
	kimiMarkerStart = 4
	kimiNameStart   = 6
	kimiNameEnd     = 7
	bareJSONStart   = 8
)

// A parsedReply is a reply, taken apart into text and calls.
type parsedReply struct {
	// text is what stands before the first call. What follows a call is the model's guess at its result.
	text  string
	calls []chat.Call
	// garbled is a last call that is whole, but cannot be read.
	garbled string
}

// parse finds the calls in a reply. It takes JSON with no marker for a call only if it names one of the tools. cut says
// that the text ended early.
func parse(text string, tools []provider.Tool, cut bool) (found parsedReply) {
	isOffered := func(name string) bool {
		return slices.ContainsFunc(tools, func(tool provider.Tool) bool { return tool.Name == name })
	}
	found.text = text
	at := 0
	for range maxOpenings {
		rest := text[at:]
		match := opening.FindStringSubmatchIndex(rest)
		if match == nil || found.calls != nil && strings.Contains(rest[:match[0]], "<tool_result") {
			break
		}
		start := match[1]
		isMarked := match[bareJSONStart] < 0
		if isMarked && isQuoted(text[:at+match[0]]) {
			at += start
			continue
		}
		if !isMarked {
			start = match[bareJSONStart]
		}
		var value json.RawMessage
		decoder := json.NewDecoder(strings.NewReader(rest[start:]))
		err := decoder.Decode(&value)
		calls := callsIn(value)
		if match[kimiMarkerStart] >= 0 {
			calls = callOf(rest[match[kimiNameStart]:match[kimiNameEnd]], value)
		}
		name := leadingName.FindStringSubmatch(rest[start:])
		namesTool := name != nil && isOffered(name[1]) || calls != nil && isOffered(calls[0].Tool)
		if !isMarked && !namesTool {
			at += start + max(1, int(decoder.InputOffset()))
			continue
		}

		if found.calls == nil {
			found.text = strings.TrimSpace(text[:at+match[0]])
		}
		switch {
		case calls != nil:
			found.calls = append(found.calls, calls...)
			at += start + int(decoder.InputOffset())
			continue
		// Half a command can be a different, valid command, so nobody may guess at the rest.
		case cut, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), !looksClosed(rest[start:]):
			found.calls = append(found.calls, flawedCall(rest[start:], chat.FlawTruncated))
		default:
			found.garbled = rest[match[0]:]
		}
		break
	}
	found.text = strayMarker.ReplaceAllString(found.text, "")
	return found
}

// isQuoted reports whether text ends in a single backtick, so that the marker after it is only talked about.
func isQuoted(before string) bool {
	return strings.HasSuffix(before, "`") && !strings.HasSuffix(before, "``")
}

// looksClosed reports whether a call that cannot be read was at least written to its end.
func looksClosed(call string) bool {
	opened := strings.Count(call, "{") + strings.Count(call, "(")
	closed := strings.Count(call, "}") + strings.Count(call, ")")
	return strings.Contains(call, "</tool_call>") || strings.Contains(call, "<|tool_call_end|>") ||
		opened > 0 && closed >= opened
}

// callsIn reads one call or a list of them, and returns none unless all are whole.
func callsIn(value json.RawMessage) (calls []chat.Call) {
	if !bytes.HasPrefix(value, []byte("[")) {
		value = slices.Concat([]byte("["), value, []byte("]"))
	}
	var written []struct {
		Name, Tool            string
		Arguments, Parameters json.RawMessage
	}
	if json.Unmarshal(value, &written) != nil {
		return nil
	}
	for _, w := range written {
		call := callOf(w.Name+w.Tool, append(w.Arguments, w.Parameters...))
		if call == nil {
			return nil
		}
		calls = append(calls, call...)
	}
	return calls
}

func callOf(name string, written json.RawMessage) []chat.Call {
	object, isWhole := arguments.Parse(written)
	if name == "" || !isWhole {
		return nil
	}
	return []chat.Call{{ID: chat.NewCallID(), Tool: name, Arguments: object}}
}

// flawedCall returns a call that the gate refuses, and explains to the model.
func flawedCall(text string, flaw chat.Flaw) chat.Call {
	call := chat.Call{ID: chat.NewCallID(), Tool: "tool", Arguments: []byte("{}"), Flaw: flaw}
	if name := leadingName.FindStringSubmatch(text[max(0, strings.Index(text, "{")):]); name != nil {
		call.Tool = name[1]
	}
	return call
}

// withoutCalls returns a function that passes text on to show until a call may have begun. The whole reply then takes
// the place of what was shown.
func withoutCalls(show func(chat.Delta)) func(chat.Delta) {
	filter := newCallFilter()
	return func(delta chat.Delta) {
		// After a pause the reply begins again.
		if delta.Wait != nil {
			filter = newCallFilter()
		}
		delta.Text = filter.pass(delta.Text)
		if delta != (chat.Delta{}) {
			show(delta)
		}
	}
}

// A callFilter holds back the end of a streamed text, for as long as that may be the start of a call.
type callFilter struct {
	// held begins with a newline of the filter's own, so that JSON on the first line matches as on any other.
	held        string
	hasShown    bool
	hasSeenCall bool
}

func newCallFilter() callFilter { return callFilter{held: "\n"} }

// pass takes the next piece of text, and returns what can now be shown.
func (f *callFilter) pass(piece string) string {
	if f.hasSeenCall {
		return ""
	}
	f.held += piece
	const undecidedBytes = len("<tool_call")
	decided := f.held[:max(0, len(f.held)-undecidedBytes)]
	// White space is held too, since it may lead to a brace.
	safe := len(strings.TrimRight(decided, " \t\n["))
	if at := mayOpen.FindStringIndex(f.held); at != nil {
		safe = at[0]
		f.hasSeenCall = true
	}
	for safe > 0 && !utf8.RuneStart(f.held[safe]) {
		safe--
	}
	text := f.held[:safe]
	f.held = f.held[safe:]
	if !f.hasShown && text != "" {
		f.hasShown = true
		return text[1:]
	}
	return text
}
