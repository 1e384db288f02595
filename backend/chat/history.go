package chat

import (
	"cmp"
	"slices"
	"strings"
)

// A Message is one turn of the conversation as a model sees it.
type Message struct {
	Role Role
	// Text and Images are set for RoleUser.
	Text   string
	Images []Image
	// Reply is set for RoleAssistant.
	Reply Reply
	// Results are set for RoleTools, in the order of the calls.
	Results []Result
	// Context goes out at the end of a message of the user or the tools.
	Context string
}

// A Role is who speaks a message.
type Role string

const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTools     Role = "tools"
)

const (
	noReplyText = "(No reply: the task ended here.)"
	steeredText = "(The user has written again.)"
	goOnText    = "Go on from where you stopped."
)

// Messages derives what model is shown from a history. Whatever the history,
// the result is one that strict providers accept: speakers take turns, no
// message is empty, and each call is followed by exactly one result.
//
// A longer history yields the same messages and then more, which keeps the
// provider's prompt cache warm, until it is compacted, digests take hold, a part is set aside, or its oldest images
// have to go.
func Messages(entries []Entry, model Model) []Message {
	entries = WithoutSetAside(entries, model)
	results := resultsByCall(entries)
	retracted := retractedSeqs(entries)
	digestedAt := applyDigests(entries, results)
	c := conversation{messages: make([]Message, 0, 2*len(results)+2)}
	for _, entry := range entries {
		switch {
		case entry.Prompt != "":
			c.nudge = ""
			c.queueInput(entry)
			c.flushInput(noReplyText)

		case entry.Steer != "":
			c.queueInput(entry)

		case entry.Nudge != "":
			c.nudge = entry.Nudge

		case entry.Context != "":
			if c.nudge != "" {
				c.unsent = slices.Insert(c.unsent, 0, c.nudge)
				c.nudge = ""
			}
			c.flushInput(steeredText)
			c.awaitReply()
			// An earlier context here went out with a request that got no answer.
			c.messages[len(c.messages)-1].Context = c.hints + entry.Context

		case entry.Hint != nil:
			c.hints += entry.Hint.Told + "\n"

		case entry.Undo != nil:
			c.hints += entry.Undo.Told + "\n"

		case entry.Rewind != nil && entry.Rewind.Told != "":
			c.hints += entry.Rewind.Told + "\n"

		case entry.Compaction != nil:
			c.messages = nil
			c.summary = entry.Compaction.Told
			if c.summary == "" {
				c = conversation{}
			}

		case entry.Reply != nil && !entry.Reply.Empty() && !retracted[entry.Seq]:
			c.awaitReply()
			c.hints = ""
			reply := replyFor(*entry.Reply, model)
			if entry.Seq < digestedAt {
				// Its usage counted results that have since been summarised.
				reply.Usage = Usage{}
			}
			c.messages = append(c.messages, Message{Role: RoleAssistant, Reply: reply})
			if len(entry.Reply.Calls) > 0 {
				c.messages = append(
					c.messages,
					Message{Role: RoleTools, Results: resultsOf(entry.Reply.Calls, results)},
				)
			}
		}
	}
	leaveOutOldImages(c.messages)
	return c.messages
}

// A conversation is the messages so far, and what waits to go into the next.
type conversation struct {
	messages []Message
	// summary stands for all that was compacted.
	summary string
	// unsent holds the user's texts that are in no message yet.
	unsent []string
	// images go with the unsent texts.
	images []Image
	// nudge is dropped if the user writes a new message first.
	nudge string
	// hints holds the hints, and the reports of what the user has undone, since the model last spoke.
	hints string
}

func (c *conversation) isUsersTurn() bool {
	return len(c.messages) == 0 || c.messages[len(c.messages)-1].Role == RoleAssistant
}

func (c *conversation) queueInput(entry Entry) {
	c.unsent = append(c.unsent, entry.Written())
	for _, file := range entry.Files {
		c.images = append(c.images, file.Images...)
	}
}

// flushInput adds what the user has written, after a stand-in for the model's turn if that is missing.
func (c *conversation) flushInput(standIn string) {
	if c.unsent == nil {
		return
	}
	if !c.isUsersTurn() {
		c.messages = append(c.messages, Message{Role: RoleAssistant, Reply: Reply{Text: standIn}})
	}
	if c.summary != "" {
		c.unsent = slices.Insert(c.unsent, 0, c.summary)
	}
	c.messages = append(c.messages, Message{Role: RoleUser, Text: strings.Join(c.unsent, "\n\n"), Images: c.images})
	c.summary = ""
	c.unsent = nil
	c.images = nil
}

// awaitReply gives the model something to answer.
func (c *conversation) awaitReply() {
	if c.isUsersTurn() {
		c.messages = append(c.messages, Message{Role: RoleUser, Text: cmp.Or(c.summary, goOnText)})
		c.summary = ""
	}
}

// replyFor strips what only the model that made the reply may see.
func replyFor(reply Reply, model Model) Reply {
	foreign := reply.Model != model
	if foreign {
		reply.Reasoning = ""
		reply.Replay = nil
	}
	if strings.TrimSpace(reply.Text) == "" {
		reply.Text = ""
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

// resultsOf returns one result for each call, in order. A call that has none counts as interrupted.
func resultsOf(calls []Call, results map[string]*Result) []Result {
	answers := make([]Result, len(calls))
	for i, call := range calls {
		if result := results[call.ID]; result != nil {
			answers[i] = *result
		} else {
			answers[i] = interrupted(nil, call)
		}
	}
	return answers
}

// resultsByCall returns each call's first result, by the call's id.
func resultsByCall(entries []Entry) map[string]*Result {
	results := map[string]*Result{}
	for _, entry := range entries {
		if entry.Result != nil && results[entry.Result.CallID] == nil {
			results[entry.Result.CallID] = entry.Result
		}
	}
	return results
}
