package chat

import (
	"slices"
	"strings"
)

const (
	maxImages = 20
	// maxImageBytes, once in base64, stays below the 20 MB that Gemini takes.
	maxImageBytes = 12 << 20
	// imagesAtOnce is how many old images are left out together, since each change breaks the provider's prompt cache.
	imagesAtOnce = 10
	noImageText  = "\n(An image was here. It is left out to make room for newer ones.)"
)

// leaveOutOldImages puts a note in the place of the oldest images, if there are more than a request can take.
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
	// The number of images to leave out is rounded up to a whole batch.
	surplus := (len(all) - kept + imagesAtOnce - 1) / imagesAtOnce * imagesAtOnce
	each(func(text *string, images *[]Image) {
		if old := min(surplus, len(*images)); old > 0 {
			*text += strings.Repeat(noImageText, old)
			*images = (*images)[old:]
			surplus -= old
		}
	})
}
