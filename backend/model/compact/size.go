package compact

import (
	"slices"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

const (
	// BytesPerToken is the guess by which sizes are measured here.
	BytesPerToken = provider.BytesPerToken
	imageTokens   = 1500
	messageBytes  = 40 // of framing, for each message, call and result
)

// Tokens guesses the size of a request. What the model last counted sets a floor.
func Tokens(request provider.Request) int {
	tokens := (len(request.System) + provider.SizeOf(request.Tools...)) / BytesPerToken
	for _, message := range request.Messages {
		bytes := messageBytes + len(
			message.Text,
		) + len(
			message.Context,
		) + len(
			message.Reply.Text,
		) + len(
			message.Images,
		)*imageTokens*BytesPerToken
		if message.Reply.Model == request.Model {
			tokens = max(tokens, message.Reply.Usage.Input)
		}
		for _, call := range message.Reply.Calls {
			bytes += messageBytes + len(call.Tool) + len(call.Arguments)
		}
		for _, result := range message.Results {
			bytes += messageBytes + len(result.Text) + len(result.Images)*imageTokens*BytesPerToken
		}
		tokens += bytes / BytesPerToken
	}
	return tokens
}

// WouldHelp reports whether a summary would make room, and not only take the place of the last one.
func WouldHelp(messages []chat.Message, window int) bool {
	return len(messages) > 1 && Tokens(provider.Request{Messages: messages[1:]}) > window/10
}

// Cached guesses how much of a request its provider has cached: all of the last, if that found or left anything there.
func Cached(request provider.Request) int {
	for _, message := range slices.Backward(request.Messages) {
		if used := message.Reply.Usage; message.Reply.Model == request.Model && used.Cached+used.Stored > 0 {
			return used.Input
		} else if message.Role == chat.RoleAssistant {
			break
		}
	}
	return 0
}
