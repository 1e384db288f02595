package compact

import (
	"slices"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

const (
	// BytesPerToken is the guess by which sizes are measured here.
	BytesPerToken = provider.BytesPerToken
	// imageBytes stands for the 1,500 tokens of an image.
	imageBytes = 1500 * BytesPerToken
	// framingBytes is what a protocol adds to each message, call and result.
	framingBytes = 40
)

// Tokens guesses the size of a request. What the model last counted sets a floor.
func Tokens(request provider.Request) int {
	tokens := (len(request.System) + provider.SizeOf(request.Tools...)) / BytesPerToken
	for _, message := range request.Messages {
		if message.Reply.Model == request.Model {
			tokens = max(tokens, message.Reply.Usage.Input)
		}
		tokens += sizeOf(message) / BytesPerToken
	}
	return tokens
}

// sizeOf returns about how many bytes a message takes in a request.
func sizeOf(message chat.Message) int {
	bytes := framingBytes + len(message.Text) + len(message.Context) + len(message.Reply.Text)
	bytes += len(message.Images) * imageBytes
	for _, call := range message.Reply.Calls {
		bytes += framingBytes + len(call.Tool) + len(call.Arguments)
	}
	for _, result := range message.Results {
		bytes += framingBytes + len(result.Text) + len(result.Images)*imageBytes
	}
	return bytes
}

// WouldHelp reports whether a summary would make room, and not only take the place of the last one.
func WouldHelp(messages []chat.Message, window int) bool {
	return len(messages) > 1 && Tokens(provider.Request{Messages: messages[1:]}) > window/10
}

// Cached guesses how many tokens of a request its provider has cached. That is the whole of the last request, if that
// read from the cache or wrote to it.
func Cached(request provider.Request) int {
	for _, message := range slices.Backward(request.Messages) {
		used := message.Reply.Usage
		if message.Reply.Model == request.Model && used.Cached+used.Stored > 0 {
			return used.Input
		}
		if message.Role == chat.RoleAssistant {
			break
		}
	}
	return 0
}
