package wire

import (
	"cmp"
	"encoding/base64"
	"io/fs"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

// A Result is the result of a call, as it goes out.
type Result struct {
	Call chat.Call
	// Text is never blank.
	Text     string
	Failed   bool
	Pictures []Picture
}

// A Picture is an image with its bytes.
type Picture struct {
	MediaType string
	Data      []byte
}

// Base64 returns the bytes as text.
func (p Picture) Base64() string { return base64.StdEncoding.EncodeToString(p.Data) }

// URL returns the picture as a data URL.
func (p Picture) URL() string { return "data:" + p.MediaType + ";base64," + p.Base64() }

// Results returns the results in the message at index i. The message's context goes into the last result, since text of
// its own would count as a new turn of the user.
func (a *Attempt) Results(i int) []Result {
	message := a.Messages[i]
	results := make([]Result, len(message.Results))
	for n, stored := range message.Results {
		result := Result{Call: a.Messages[i-1].Reply.Calls[n], Failed: stored.Outcome != chat.OutcomeDone}
		if strings.TrimSpace(stored.Text) != "" {
			result.Text = stored.Text
		}
		for _, image := range stored.Images {
			result.Text = JoinParagraphs(result.Text, a.attach(&result.Pictures, image))
		}
		result.Text = cmp.Or(result.Text, "(no output)")
		if n == len(results)-1 {
			result.Text = JoinParagraphs(result.Text, message.Context)
		}
		results[n] = result
	}
	return results
}

// UserContent returns the text and pictures of a message of the user, as they go out.
func (a *Attempt) UserContent(message chat.Message) (text string, pictures []Picture) {
	text = message.Text
	for _, image := range message.Images {
		text = JoinParagraphs(text, a.attach(&pictures, image))
	}
	return JoinParagraphs(text, message.Context), pictures
}

// attach adds an image to pictures if it can be sent, and returns the note that marks its place in the text.
func (a *Attempt) attach(pictures *[]Picture, image chat.Image) (note string) {
	if !a.Use(Images) {
		return provider.ImageLeftOut
	}
	data, err := fs.ReadFile(a.Files, image.File)
	if err != nil {
		return "(An image was here, but its file is gone.)"
	}
	*pictures = append(*pictures, Picture{MediaType: image.MediaType, Data: data})
	return "(An image follows.)"
}

// JoinParagraphs joins two texts with a blank line, unless one is empty.
func JoinParagraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}

// MaxTokensToSend returns the length limit of the reply, for the protocols that demand one.
func (a *Attempt) MaxTokensToSend() int {
	const (
		// Every model takes safeLimit.
		safeLimit = 4096
		// More than longLimit would only count against rate limits.
		longLimit = 32_000
	)
	most := safeLimit
	if a.Use(LongReply) {
		most = min(cmp.Or(a.Traits.MaxOutput, longLimit), longLimit)
	}
	return min(cmp.Or(a.MaxTokens, most), most)
}
