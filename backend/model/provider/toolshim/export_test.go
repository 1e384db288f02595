package toolshim

import (
	"gander/backend/chat"
	"gander/backend/model/provider"
)

// The interpreter's tests are outside the package, because the real model's client imports it.
var (
	CallsIn       = callsIn
	AnsweredCalls = answeredCalls
)

func IsGarbled(text string, tools []provider.Tool) bool {
	return parse(text, tools, false).garbled != ""
}

func Saying(text string) provider.Provider { return &fakeModel{reply: chat.Reply{Text: text}} }
