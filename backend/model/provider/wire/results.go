package wire

import (
	"cmp"
	"encoding/base64"
	"io/fs"
	"strings"

	"gander/backend/chat"
)

// A Result is a call's, as it goes out.
type Result struct {
	Call     chat.Call
	Text     string // is never blank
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

// Results returns those of the message at i. Its context goes into the last,
// since words of their own would count as a new turn of the user.
func (a *Attempt) Results(i int) []Result {
	message := a.Messages[i]
	results := make([]Result, len(message.Results))
	for n, stored := range message.Results {
		result := Result{Call: a.Messages[i-1].Reply.Calls[n], Failed: stored.Outcome != chat.OutcomeDone}
		if strings.TrimSpace(stored.Text) != "" {
			result.Text = stored.Text
		}
		for _, image := range stored.Images {
			result.Text = Join(result.Text, a.attach(&result.Pictures, image))
		}
		result.Text = cmp.Or(result.Text, "(no output)")
		if n == len(results)-1 {
			result.Text = Join(result.Text, message.Context)
		}
		results[n] = result
	}
	return results
}

// Written returns a message of the user.
func (a *Attempt) Written(message chat.Message) (text string, pictures []Picture) {
	text = message.Text
	for _, image := range message.Images {
		text = Join(text, a.attach(&pictures, image))
	}
	return Join(text, message.Context), pictures
}

func (a *Attempt) attach(pictures *[]Picture, image chat.Image) (note string) {
	if !a.Use(Images) {
		return "(An image is left out here, because you cannot be shown it.)"
	}
	data, err := fs.ReadFile(a.Files, image.File)
	if err != nil {
		return "(An image was here, but its file is gone.)"
	}
	*pictures = append(*pictures, Picture{image.MediaType, data})
	return "(An image follows.)"
}

// Join makes two paragraphs of two texts.
func Join(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}

// Cap returns the length limit of the reply, for the protocols that demand one.
func (a *Attempt) Cap() int {
	// Every model takes the first. More than the second would only count against rate limits.
	const modest, ample = 4096, 32_000
	most := modest
	if a.Use(LongReply) {
		most = min(cmp.Or(a.Traits.MaxOutput, ample), ample)
	}
	return min(cmp.Or(a.MaxTokens, most), most)
}
