package chat

import (
	"regexp"
	"slices"
	"strings"
)

// A Message is one turn of the conversation as a model sees it.
type Message struct {
	Role    Role
	Text    string   // of the user
	Reply   Reply    // of the assistant
	Results []Result // of the tools, in the order of the calls
	Context string   // goes out at the end of a user's or the tools' message
}

// A Role is who speaks a message.
type Role string

const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTools     Role = "tools"
)

const (
	interruptedText = "Interrupted, result unknown: Gander was closed while this call was waiting or running. " +
		"Check what it did before you repeat it."
	noReplyText = "(No reply: the task ended here.)"
	goOnText    = "Go on from where you stopped."
)

// Messages derives what model is shown from a history. Whatever the history,
// the result is one that strict providers accept: speakers take turns, no
// message is empty, and each call is followed by exactly one result.
//
// A longer history yields the same messages and then more, which keeps the
// provider's prompt cache warm.
func Messages(entries []Entry, model Model) []Message {
	entries = Live(entries)
	results := resultsByCall(entries)
	news := "" // of what the user has undone since the model last spoke
	retracted := retractedSeqs(entries)
	var messages []Message
	lastIs := func(role Role) bool { return len(messages) > 0 && messages[len(messages)-1].Role == role }

	for _, entry := range entries {
		switch {
		case entry.Prompt != "":
			if lastIs(RoleUser) || lastIs(RoleTools) {
				messages = append(messages, Message{Role: RoleAssistant, Reply: Reply{Text: noReplyText}})
			}
			messages = append(messages, Message{Role: RoleUser, Text: entry.Prompt})

		case entry.Context != "":
			if len(messages) == 0 || lastIs(RoleAssistant) {
				messages = append(messages, Message{Role: RoleUser, Text: goOnText})
			}
			// An earlier context here went out with a request that got no answer.
			messages[len(messages)-1].Context = news + entry.Context

		case entry.Undo != nil:
			news += entry.Undo.Told + "\n"

		case entry.Rewind != nil && entry.Rewind.Told != "":
			news += entry.Rewind.Told + "\n"

		case entry.Reply != nil && !entry.Reply.Empty() && !retracted[entry.Seq]:
			if len(messages) == 0 || lastIs(RoleAssistant) {
				messages = append(messages, Message{Role: RoleUser, Text: goOnText})
			}
			news = ""
			messages = append(messages, Message{Role: RoleAssistant, Reply: replyFor(*entry.Reply, model)})
			if len(entry.Reply.Calls) > 0 {
				messages = append(messages, Message{Role: RoleTools, Results: answer(entry.Reply.Calls, results)})
			}
		}
	}
	return messages
}

// Interruption returns the entries that close a task whose process died.
func Interruption(entries []Entry) []Entry {
	results := resultsByCall(entries)
	var closing []Entry
	for _, entry := range entries {
		if entry.Reply == nil {
			continue
		}
		for _, call := range entry.Reply.Calls {
			if results[call.ID] == nil {
				closing = append(closing, Entry{Result: new(interrupted(call))})
			}
		}
	}
	return append(closing, Entry{End: &End{Reason: ReasonInterrupted}})
}

// Retractable returns the Seq of the reply that "Retry" replaces, or 0. Only
// closing words qualify: the model must never lose sight of calls that ran.
func Retractable(entries []Entry) int {
	for _, entry := range slices.Backward(Live(entries)) {
		switch {
		case entry.Reply != nil && len(entry.Reply.Calls) == 0:
			return entry.Seq
		case entry.Reply != nil, entry.Prompt != "", entry.Resume != nil && entry.Resume.Retract == 0:
			return 0
		}
	}
	return 0
}

// MaxToolName is the longest tool name that every provider takes.
const MaxToolName = 64

var illegalInName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// LegalToolName bends name into the form that every provider takes.
func LegalToolName(name string) string {
	name = illegalInName.ReplaceAllString(name, "_")
	if name == "" || strings.ContainsRune("0123456789_-", rune(name[0])) {
		name = "t" + name
	}
	return name[:min(len(name), MaxToolName)]
}

// replyFor strips what only the model that made the reply may see.
func replyFor(reply Reply, model Model) Reply {
	foreign := reply.Model != model
	if foreign {
		reply.Reasoning, reply.Replay = "", nil
	}
	reply.Calls = slices.Clone(reply.Calls)
	for i := range reply.Calls {
		reply.Calls[i].Tool = LegalToolName(reply.Calls[i].Tool)
		if foreign {
			reply.Calls[i].Replay = nil
		}
	}
	return reply
}

func answer(calls []Call, results map[string]*Result) []Result {
	answers := make([]Result, len(calls))
	for i, call := range calls {
		if result := results[call.ID]; result != nil {
			answers[i] = *result
		} else {
			answers[i] = interrupted(call)
		}
	}
	return answers
}

func interrupted(call Call) Result {
	return Result{CallID: call.ID, Outcome: OutcomeInterrupted, Text: interruptedText}
}

func resultsByCall(entries []Entry) map[string]*Result {
	results := map[string]*Result{}
	for _, entry := range entries {
		if entry.Result != nil && results[entry.Result.CallID] == nil {
			results[entry.Result.CallID] = entry.Result
		}
	}
	return results
}

// retractedSeqs leaves out a reply whose retry ended without another, which the user still has.
func retractedSeqs(entries []Entry) map[int]bool {
	retracted := map[int]bool{}
	unreplaced := 0
	for _, entry := range entries {
		switch {
		case entry.Resume != nil && entry.Resume.Retract != 0:
			unreplaced, retracted[entry.Resume.Retract] = entry.Resume.Retract, true
		case entry.Reply != nil:
			unreplaced = 0
		case entry.End != nil:
			delete(retracted, unreplaced)
		}
	}
	return retracted
}
