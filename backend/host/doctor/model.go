package doctor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

const (
	checkTool       = "tool"
	checkSecondTurn = "secondTurn"
	checkPicture    = "picture"

	// A model on this computer may have to be loaded first.
	replyTimeout = 5 * time.Minute
	// A model that keeps calling costs no more than this many requests for one message.
	maxRequests = 3

	cardTool    = "read_card"
	cardWord    = "marzipan"
	pictureFile = "card.png"
	cardSchema  = `{"type":"object","properties":{"side":{"type":"string","enum":["front","back"]}},"required":["side"]}`

	systemPrompt = "This is a short test of the connection. " +
		"Use the tool when you are asked to, and answer briefly in English."
)

// A Model checks the model that a new chat would get.
type Model struct {
	Name string
	// Sees is nil if nobody has said whether it takes pictures.
	Sees *bool
	// Open returns its provider, which has to book each request and hold it to the limits.
	Open func(ctx context.Context) (provider.Provider, error)
}

// Step holds one conversation: a tool call, a second message, and a picture in a tool's result.
func (m Model) Step() Step { return Step{Doing: chat.NewPhrase("doctor.tryingModel"), Try: m.try} }

func (m Model) try(ctx context.Context) []Finding {
	c := &conversation{Model: m}
	first := c.tryTool(ctx)
	if first.Status != StatusWorks {
		return []Finding{
			first,
			skipped(checkSecondTurn, chat.NewPhrase("doctor.turnSkipped")),
			skipped(checkPicture, chat.NewPhrase("doctor.pictureSkipped")),
		}
	}
	second := c.trySecondTurn(ctx)
	if second.Status != StatusWorks {
		return []Finding{first, second, skipped(checkPicture, chat.NewPhrase("doctor.pictureSkipped"))}
	}
	return []Finding{first, second, c.tryPicture(ctx)}
}

// A conversation goes out as a chat's does, with the model's reasoning and its calls sent back to it.
type conversation struct {
	Model
	provider provider.Provider
	request  provider.Request
	// picturesRefused is set once the service has turned down a picture, and the request has gone without it.
	picturesRefused bool
}

func (c *conversation) open(ctx context.Context) (err error) {
	c.request = provider.Request{
		Model: chat.Model{Name: c.Name},
		// Only a reply is asked to think, and the thinking is what services are strict about.
		Purpose: chat.PurposeReply,
		System:  systemPrompt,
		Tools: []provider.Tool{
			{Name: cardTool, Description: "Shows one side of the card.", Schema: json.RawMessage(cardSchema)},
		},
		Warn: func(problem *chat.Problem) {
			c.picturesRefused = c.picturesRefused || chat.IsProblem(problem, "problem.picturesRefused")
		},
	}
	c.provider, err = c.Open(ctx)
	return err
}

func (c *conversation) tryTool(ctx context.Context) Finding {
	if err := c.open(ctx); err != nil {
		return unanswered(checkTool, err)
	}
	const message = "Call read_card for the front of the card, and tell me the word on it."
	answer, err := c.ask(ctx, message, chat.Result{Text: "The word is: " + cardWord})
	switch {
	case err != nil:
		return unanswered(checkTool, err)
	case !answer.called:
		return answer.wrong(checkTool, chat.NewPhrase("doctor.noCall", "model", c.Name))
	case !answer.has(cardWord):
		return answer.wrong(checkTool, chat.NewPhrase("doctor.resultUnused", "model", c.Name))
	default:
		return works(checkTool, chat.NewPhrase("doctor.tool", "model", c.Name))
	}
}

func (c *conversation) trySecondTurn(ctx context.Context) Finding {
	const message = "Tell me that word once more, without calling the tool."
	answer, err := c.ask(ctx, message, chat.Result{Text: "The card has been put away. Answer from memory."})
	switch {
	case err != nil:
		return unanswered(checkSecondTurn, err)
	case !answer.has(cardWord):
		return answer.wrong(checkSecondTurn, chat.NewPhrase("doctor.forgot", "model", c.Name))
	default:
		return works(checkSecondTurn, chat.NewPhrase("doctor.secondTurn", "model", c.Name))
	}
}

func (c *conversation) tryPicture(ctx context.Context) Finding {
	blind := note(checkPicture, chat.NewPhrase("doctor.blind", "model", c.Name))
	if !chat.TrueOrUnknown(c.Sees) {
		return blind
	}
	folder, remove, err := scratchFolder("")
	if err != nil {
		return failed(checkPicture, err)
	}
	defer remove()
	if err := writeFiles(map[string]string{filepath.Join(folder, pictureFile): cardPicture()}); err != nil {
		return failed(checkPicture, err)
	}
	c.request.Files = os.DirFS(folder)

	shown := chat.Result{
		Text:   "The back is a picture.",
		Images: []chat.Image{{File: pictureFile, MediaType: "image/png"}},
	}
	const message = "Call read_card for the back of the card, and name the two colours in its picture."
	answer, err := c.ask(ctx, message, shown)
	isSaidToSee := c.Sees != nil
	switch {
	case !isSaidToSee && refusesContent(err):
		blind.Detail = chat.AsProblem(err).Detail
		return blind
	case err != nil:
		return unanswered(checkPicture, err)
	case c.picturesRefused && !isSaidToSee:
		return blind
	case !answer.called:
		return answer.wrong(checkPicture, chat.NewPhrase("doctor.noCall", "model", c.Name))
	case answer.has("green") && answer.has("yellow"):
		return works(checkPicture, chat.NewPhrase("doctor.picture", "model", c.Name))
	case isSaidToSee:
		return answer.wrong(checkPicture, chat.NewPhrase("doctor.pictureMissed", "model", c.Name))
	default:
		blind.Detail = answer.text
		return blind
	}
}

// refusesContent reports whether a service has refused what a request holds. Only the picture is new in it.
func refusesContent(err error) bool {
	blame := provider.BlameOf(err)
	return blame == provider.BlamesPicture || blame == provider.BlamesUnknown
}

// cardPicture returns a PNG that is half green and half yellow.
// A model that cannot see is unlikely to guess that.
func cardPicture() string {
	const half = 128
	card := image.NewRGBA(image.Rect(0, 0, 2*half, 2*half))
	yellow := image.NewUniform(color.RGBA{R: 255, G: 255, A: 255})
	green := image.NewUniform(color.RGBA{G: 150, A: 255})
	draw.Draw(card, card.Bounds(), yellow, image.Point{}, draw.Src)
	draw.Draw(card, image.Rect(0, 0, half, 2*half), green, image.Point{}, draw.Src)
	var encoded bytes.Buffer
	// Writing to memory cannot fail.
	_ = png.Encode(&encoded, card)
	return encoded.String()
}

// An answer is what the model has made of one message.
type answer struct {
	text   string
	called bool
}

func (a answer) has(word string) bool { return strings.Contains(strings.ToLower(a.text), word) }

func (a answer) wrong(check string, phrase chat.Phrase) Finding {
	return failed(check, &chat.Problem{Phrase: phrase, Remedy: chat.RemedyModel, Detail: a.text})
}

// ask sends a message, and gives each call of the card's tool the same result.
func (c *conversation) ask(ctx context.Context, message string, result chat.Result) (answer, error) {
	c.add(chat.Message{Role: chat.RoleUser, Text: message})
	var got answer
	for range maxRequests {
		reply, err := c.reply(ctx)
		if err != nil {
			return answer{}, err
		}
		c.add(chat.Message{Role: chat.RoleAssistant, Reply: reply})
		if len(reply.Calls) == 0 {
			got.text = reply.Text
			break
		}
		var results []chat.Result
		for _, call := range reply.Calls {
			if call.Tool != cardTool || call.Flaw != "" {
				const advice = `Call read_card with a side, such as {"side": "front"}.`
				results = append(results, chat.Result{CallID: call.ID, Outcome: chat.OutcomeFailed, Text: advice})
				continue
			}
			got.called = true
			result.CallID = call.ID
			result.Outcome = chat.OutcomeDone
			results = append(results, result)
		}
		c.add(chat.Message{Role: chat.RoleTools, Results: results})
	}
	return got, nil
}

func (c *conversation) add(message chat.Message) {
	c.request.Messages = append(c.request.Messages, message)
}

func (c *conversation) reply(ctx context.Context) (chat.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	reply, err := c.provider.Reply(ctx, c.request, provider.DiscardDeltas)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return chat.Reply{}, chat.NewProblem("doctor.slow", "model", c.Name).Offer(chat.RemedyModel)
	}
	return reply, err
}

// unanswered tells a model that has failed from one that could not be asked.
func unanswered(check string, err error) Finding {
	problem := chat.AsProblem(err)
	switch {
	case problem.Remedy == chat.RemedyLimits:
		finding := skipped(check, chat.NewPhrase("doctor.limit"))
		finding.Remedy = chat.RemedyLimits
		return finding
	case chat.IsProblem(err, "problem.agentAside"):
		return skipped(check, chat.NewPhrase("doctor.agent", "name", problem.Phrase.Values["name"]))
	default:
		return failed(check, err)
	}
}
