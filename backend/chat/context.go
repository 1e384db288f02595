package chat

import (
	"slices"
	"strings"
)

// A Compaction takes the place of all before it, for the model. One with no summary starts afresh.
type Compaction struct {
	Summary string `json:"summary,omitzero"`
	// Told opens the model's next message.
	Told  string `json:"told,omitzero"`
	Usage Usage  `json:"usage,omitzero"`
	// Again marks a fresh start in the middle of a task, after a check has failed.
	Again bool `json:"again,omitzero"`
}

// LatestRequest returns the user's last message, with what they added while it was worked on and the model has seen.
func LatestRequest(entries []Entry) string {
	var parts []string
	seen := false
	for _, entry := range slices.Backward(WithoutRewound(entries)) {
		switch {
		case entry.Prompt != "":
			return strings.Join(append([]string{entry.Written()}, parts...), "\n\n")
		case entry.Context != "":
			seen = true
		case entry.Steer != "" && seen:
			parts = slices.Insert(parts, 0, entry.Written())
		}
	}
	return ""
}

// HasUnsentInput reports whether the user has written since the model was last asked.
func HasUnsentInput(entries []Entry) bool {
	for _, entry := range slices.Backward(entries) {
		if entry.Steer != "" || entry.Context != "" {
			return entry.Steer != ""
		}
	}
	return false
}

const (
	maxImages = 20
	// In base64 that stays below the 20 MB which Gemini takes.
	maxImageBytes = 12 << 20
	// They go in batches, since each change breaks the provider's prompt cache.
	imagesAtOnce = 10
	noImageText  = "\n(An image was here. It is left out to make room for newer ones.)"
)

func leaveOutOldImages(messages []Message) {
	each := func(visit func(text *string, images *[]Image)) {
		for i := range messages {
			visit(&messages[i].Text, &messages[i].Images)
			for n := range messages[i].Results {
				visit(&messages[i].Results[n].Text, &messages[i].Results[n].Images)
			}
		}
	}
	var all []Image
	each(func(_ *string, images *[]Image) { all = append(all, *images...) })
	kept, bytes := 0, 0
	for _, image := range slices.Backward(all) {
		bytes += image.Bytes
		if kept == maxImages || bytes > maxImageBytes {
			break
		}
		kept++
	}
	surplus := (len(all) - kept + imagesAtOnce - 1) / imagesAtOnce * imagesAtOnce
	each(func(text *string, images *[]Image) {
		if old := min(surplus, len(*images)); old > 0 {
			*text = *text + strings.Repeat(noImageText, old)
			*images = (*images)[old:]
			surplus = surplus - old
		}
	})
}
