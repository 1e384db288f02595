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

// Each is read to its end, so their number bounds the work.
const maxOpenings = 200

var (
	// An opening is a marker, which for Kimi's holds the name; or JSON on a line of its own, perhaps in a fence.
	opening = regexp.MustCompile(`(<tool_call>\s*(?:` + fence + `)?)|` +
		`(?:<\|tool_calls_section_begin\|>\s*)?(<\|tool_call_begin\|>)\s*(?:functions\.)?([\w-]*)[^<]*(?:<\|tool_call_argument_begin\|>)?|` +
		`(?m:^)[ \t]*(?:` + fence + `)?([{\[])`)
	leadingName = regexp.MustCompile(`^[\[\s]*\{\s*["']?(?:name|tool)["']?\s*:\s*["']([\w-]+)`)
	strayMarker = regexp.MustCompile(`<\|tool_call\w*\|>|</?tool_result>\n?`)
	// mayOpen is quicker to say yes, since it has to decide before the rest has arrived.
	mayOpen = regexp.MustCompile("<tool_|<\\|tool|```|\n[ \t]*(\\{|\\[\\s*\\{)")
)

const fence = "```\\w*\\s*"

// A finding is a reply, taken apart.
type finding struct {
	// words are those before the first call. What follows one is the model's guess at its result.
	words string
	calls []chat.Call
	// garbled is a last call that is whole, but cannot be read.
	garbled string
}

// parse takes JSON with no marker for a call only if it names one of the tools. cut says that the text ended early.
func parse(text string, tools []provider.Tool, cut bool) (found finding) {
	isOffered := func(name string) bool {
		return slices.ContainsFunc(tools, func(tool provider.Tool) bool { return tool.Name == name })
	}
	found.words = text
	for at, tries := 0, 0; tries < maxOpenings; tries++ {
		rest := text[at:]
		match := opening.FindStringSubmatchIndex(rest)
		if match == nil || found.calls != nil && strings.Contains(rest[:match[0]], "<tool_result") {
			break
		}
		start := match[1]
		isMarked := match[8] < 0
		if isMarked && isQuoted(text[:at+match[0]]) {
			at += start
			continue
		}
		if !isMarked {
			start = match[8]
		}
		var value json.RawMessage
		decoder := json.NewDecoder(strings.NewReader(rest[start:]))
		err := decoder.Decode(&value)
		calls := callsIn(value)
		if match[4] >= 0 {
			calls = callOf(rest[match[6]:match[7]], value)
		}
		if name := leadingName.FindStringSubmatch(
			rest[start:],
		); !isMarked && (name == nil || !isOffered(name[1])) &&
			(calls == nil || !isOffered(calls[0].Tool)) {
			at += start + max(1, int(decoder.InputOffset()))
			continue
		}

		if found.calls == nil {
			found.words = strings.TrimSpace(text[:at+match[0]])
		}
		switch {
		case calls != nil:
			found.calls = append(found.calls, calls...)
			at = at + start + int(decoder.InputOffset())
			continue
		// Half a command can be a different, valid command, so nobody may guess at the rest.
		case cut, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), !looksClosed(rest[start:]):
			found.calls = append(found.calls, flawed(rest[start:], chat.FlawTruncated))
		default:
			found.garbled = rest[match[0]:]
		}
		break
	}
	found.words = strayMarker.ReplaceAllString(found.words, "")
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

// flawed returns a call that the gate refuses, and explains to the model.
func flawed(text string, flaw chat.Flaw) chat.Call {
	call := chat.Call{ID: chat.NewCallID(), Tool: "tool", Arguments: []byte("{}"), Flaw: flaw}
	if name := leadingName.FindStringSubmatch(text[max(0, strings.Index(text, "{")):]); name != nil {
		call.Tool = name[1]
	}
	return call
}

// withoutCalls shows words until a call may have begun. The whole reply then takes their place.
func withoutCalls(show func(chat.Delta)) func(chat.Delta) {
	const undecided = len("<tool_call")
	held := "\n"
	first := true
	closed := false
	return func(delta chat.Delta) {
		if delta.Wait != nil {
			held = "\n"
			first = true
			closed = false
		}
		held = held + delta.Text
		delta.Text = ""
		if closed {
			held = ""
		} else {
			// White space is held too, since it may lead to a brace.
			safe := len(strings.TrimRight(held[:max(0, len(held)-undecided)], " \t\n["))
			if at := mayOpen.FindStringIndex(held); at != nil {
				safe = at[0]
				closed = true
			}
			for safe > 0 && !utf8.RuneStart(held[safe]) {
				safe--
			}
			delta.Text = held[:safe]
			held = held[safe:]
			if first && safe > 0 {
				delta.Text = delta.Text[1:]
				first = false
			}
		}
		if delta != (chat.Delta{}) {
			show(delta)
		}
	}
}
