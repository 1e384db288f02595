package host

import (
	"image/png"
	"net/http"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func (c *client) putReceipt(name string) string {
	testkit.NeedOCR(c.t)
	var data strings.Builder
	testkit.OK(c.t, png.Encode(&data, testkit.Printed(c.t, "Rye bread\t3.15")))
	return testkit.Write(c.t, c.folder, name, data.String())
}

func TestOnlyAModelThatCannotSeeGetsAPicturesText(t *testing.T) {
	for _, sees := range []bool{true, false} {
		reads := testkit.Use(testkit.Tool("read_file", "path", "a.png"), testkit.Tool("read_file", "path", "*.png"))
		c := newClient(t, reads, done)
		testkit.OK(t, c.Models.Correct(scripted, settings.Corrections{Sees: &sees}))
		message := tasks.UserMessage{Prompt: "Read it", Files: []string{c.putReceipt("a.png")}}
		c.ends(c.startWith(session.ChatOptions{Folder: c.folder}, message).ID, chat.ReasonDone)
		for _, text := range append(c.results(), c.model.Last().Messages[1].Raw) {
			testkit.Contains(t, text, "PNG image, 900x160 pixels")
			testkit.Equal(t, strings.Contains(text, "read by OCR"), !sees)
			testkit.Equal(t, strings.Contains(text, "Rye bread | 3.15"), !sees)
		}
	}
}

func TestAModelWhoseServerRefusesAPictureGetsItsTextNextTime(t *testing.T) {
	read := testkit.Use(testkit.Tool("read_file", "path", "a.png"))
	refusal := testkit.Reply{Status: http.StatusBadRequest, Text: "image input is not supported"}
	c := newClient(t, read, refusal, read, done)
	c.putReceipt("a.png")
	c.finished(chat.ModeSmart)
	testkit.Contains(t, c.results()[0], "read its file again")
	testkit.Contains(t, c.results()[1], "Rye bread | 3.15")
}
