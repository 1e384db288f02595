// Package provider says what Gander needs from a language model, and how asking
// one can fail. Each wire format has its own package below this one.
package provider

import (
	"context"
	"encoding/json"
	"io/fs"

	"gander/backend/chat"
)

// A Provider answers requests. It makes one attempt; package retry makes more.
type Provider interface {
	// Reply streams the answer to show, piece by piece, and then returns it
	// whole. If ctx ends it returns the words so far; with any error, never a call.
	Reply(ctx context.Context, request Request, show func(chat.Delta)) (chat.Reply, error)
}

// A Client speaks one wire format to one endpoint.
type Client interface {
	Provider
	// Models lists what the endpoint offers. If it has no list, [HasNoList] holds for the error.
	Models(ctx context.Context) ([]Listing, error)
}

// BytesPerToken is about right for English. A provider's own count, or its refusal, corrects it.
const BytesPerToken = 4

// ImageLeftOut stands in the place of an image for a model that cannot be shown one.
const ImageLeftOut = "(An image is left out here, because you cannot be shown it. If you lack its text, read its file again.)"

// DiscardDeltas takes the pieces of a reply that nobody watches.
func DiscardDeltas(chat.Delta) {}

// A Request is everything that a model sees for one reply.
type Request struct {
	Model    chat.Model
	Traits   chat.Traits
	Purpose  chat.Purpose
	System   string
	Messages []chat.Message
	Tools    []Tool
	// MaxTokens caps the reply, unless it is 0.
	MaxTokens int
	// Temperature is nil for the model's default.
	Temperature *float64
	// Schema, if set, is the JSON schema that the reply's text has to fit.
	Schema json.RawMessage
	// Files holds the images that the messages name.
	Files fs.FS
	// Warn, if set, is called with each warning for the user, such as that the model was not shown a picture.
	Warn func(*chat.Problem)
	// Relayed, if set, is called with the address to which a gateway says that it has passed the request on.
	Relayed func(address string)
}

// Question returns a request of one message.
func Question(purpose chat.Purpose, system, text string) Request {
	return Request{Purpose: purpose, System: system, Messages: []chat.Message{{Role: chat.RoleUser, Text: text}}}
}

// A Tool is offered to the model.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage
}

// SizeOf returns about how many bytes tools take in a request.
func SizeOf(tools ...Tool) (bytes int) {
	const framingBytes = 60
	for _, tool := range tools {
		bytes += framingBytes + len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	return bytes
}

// A Listing is one model that a provider says it has.
type Listing struct {
	Name string
	chat.Traits
}

// GuessOutput returns about how many tokens a reply has.
func GuessOutput(reply chat.Reply) int {
	bytes := len(reply.Text) + len(reply.Reasoning)
	for _, call := range reply.Calls {
		bytes += len(call.Tool) + len(call.Arguments)
	}
	return bytes / BytesPerToken
}
