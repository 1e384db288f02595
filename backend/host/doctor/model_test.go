package doctor

import (
	"context"
	"net/http"
	"slices"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/completions"
	"gander/backend/testkit"
)

// modelAt speaks to a scripted server through the real client.
func modelAt(server *testkit.Model, sees *bool) Model {
	return Model{Name: "scripted", Sees: sees, Open: func(context.Context) (provider.Provider, error) {
		return completions.New(provider.Endpoint{Title: "Test", BaseURL: server.URL}, http.DefaultClient), nil
	}}
}

func reads(side string) testkit.Reply { return testkit.Use(testkit.Tool(cardTool, "side", side)) }

// untilThePicture is what a good model says before it is shown the picture.
func untilThePicture(then ...testkit.Reply) []testkit.Reply {
	return append(
		[]testkit.Reply{reads("front"), testkit.Say("It is Marzipan."), testkit.Say("marzipan"), reads("back")},
		then...)
}

const (
	toolWorks      = "tool works doctor.tool"
	turnWorks      = "secondTurn works doctor.secondTurn"
	turnSkipped    = "secondTurn skipped doctor.turnSkipped"
	pictureSkipped = "picture skipped doctor.pictureSkipped"
	cannotSee      = "picture note doctor.blind"
)

func TestAModelIsJudgedByWhatItAnswers(t *testing.T) {
	refusal := func(status int, text string) testkit.Reply { return testkit.Reply{Status: status, Text: text} }
	for name, c := range map[string]struct {
		script []testkit.Reply
		sees   *bool
		want   []string
	}{
		"it does all": {
			script: untilThePicture(testkit.Say("Green and yellow.")),
			want:   []string{toolWorks, turnWorks, "picture works doctor.picture"},
		},
		"it mends a broken call": {
			script: slices.Concat([]testkit.Reply{testkit.Use(testkit.Call{Name: cardTool, Arguments: `{"side": `})}, untilThePicture(testkit.Say("yellow, green"))),
			want:   []string{toolWorks, turnWorks, "picture works doctor.picture"},
		},
		"it calls nothing": {
			script: []testkit.Reply{testkit.Say("marzipan")},
			want:   []string{"tool failed doctor.noCall", turnSkipped, pictureSkipped},
		},
		"it ignores the result": {
			script: []testkit.Reply{reads("front"), testkit.Say("Hello")},
			want:   []string{"tool failed doctor.resultUnused", turnSkipped, pictureSkipped},
		},
		"it never stops calling": {
			script: slices.Repeat([]testkit.Reply{reads("front")}, maxRequests),
			want:   []string{"tool failed doctor.resultUnused", turnSkipped, pictureSkipped},
		},
		"the result is refused": {
			script: []testkit.Reply{reads("front"), refusal(http.StatusBadRequest, "The call's id is missing.")},
			want:   []string{"tool failed problem.refused", turnSkipped, pictureSkipped},
		},
		"it forgets": {
			script: []testkit.Reply{reads("front"), testkit.Say("marzipan"), testkit.Say("Which word?")},
			want:   []string{toolWorks, "secondTurn failed doctor.forgot", pictureSkipped},
		},
		"it is known not to see": {
			script: untilThePicture()[:3], sees: new(false),
			want: []string{toolWorks, turnWorks, cannotSee},
		},
		"it guesses the colours": {
			script: untilThePicture(testkit.Say("Red and green.")),
			want:   []string{toolWorks, turnWorks, cannotSee},
		},
		"its server takes no pictures": {
			script: untilThePicture(refusal(http.StatusBadRequest, "This model does not support image input."), testkit.Say("Green and yellow, I guess.")),
			want:   []string{toolWorks, turnWorks, cannotSee},
		},
		"its server refuses the picture with no reason": {
			script: untilThePicture(refusal(http.StatusBadRequest, "content must be a string")),
			want:   []string{toolWorks, turnWorks, cannotSee},
		},
		"its server fails at the picture": {
			script: untilThePicture(refusal(http.StatusBadGateway, "Bad gateway")),
			want:   []string{toolWorks, turnWorks, "picture failed problem.server"},
		},
		"it should see, and does not": {
			script: untilThePicture(testkit.Say("I see no picture.")), sees: new(true),
			want: []string{toolWorks, turnWorks, "picture failed doctor.pictureMissed"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			server := testkit.NewModel(t, c.script...)
			expect(t, modelAt(server, c.sees).Step(), c.want...)
			testkit.Equal(t, len(server.Requests()), len(c.script))
		})
	}
}

func TestThePictureReallyGoesOutAndItsColoursAreNotGivenAway(t *testing.T) {
	server := testkit.NewModel(t)
	server.Script(untilThePicture()...)
	server.Refuse("data:image/png;base64,iVBOR", "Could not process image")
	findings := expect(t, modelAt(server, new(true)).Step(), toolWorks, turnWorks, "picture failed problem.refused")
	testkit.Contains(t, findings[2].Detail, "Could not process image")

	server = testkit.NewModel(t, untilThePicture(testkit.Say("Green and yellow."))...)
	server.Filter("yellow")
	expect(t, modelAt(server, new(true)).Step(), toolWorks, turnWorks, "picture works doctor.picture")
}

func TestAServicesOwnSentenceAndButtonAreKept(t *testing.T) {
	server := testkit.NewModel(t, testkit.Reply{Status: http.StatusUnauthorized, Text: "Incorrect API key"})
	finding := modelAt(server, nil).Step().Try(t.Context())[0]
	testkit.Equal(t, finding.Status, StatusFailed)
	testkit.Equal(t, finding.Remedy, chat.RemedyKey)
}
