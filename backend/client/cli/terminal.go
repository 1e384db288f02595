package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/term"

	"gander/backend/chat"
	"gander/backend/platform/locale"
)

// A terminal puts the router's requests to the person at the keyboard.
type terminal struct {
	answer func(id string, answer chat.Answer) bool
	// keepsNoChat is set under --no-session, which leaves nothing to undo from.
	keepsNoChat bool
	// beforeRaw is the mode to go back to, while a password is being typed.
	beforeRaw atomic.Pointer[term.State]

	// mu keeps to one question at a time.
	mu    sync.Mutex
	input *bufio.Reader
}

func newTerminal(answer func(string, chat.Answer) bool) *terminal {
	return &terminal{answer: answer, input: bufio.NewReader(os.Stdin)}
}

func (t *terminal) ask(request chat.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.answer(request.ID, t.prompt(request))
}

// prompt shows a request and reads its answer. What a terminal cannot show is declined, so that no task waits for it.
func (t *terminal) prompt(request chat.Request) chat.Answer {
	//exhaustive:enforce
	switch request.Kind() {
	case chat.RequestApproval:
		return t.approve(*request.Approval)
	case chat.RequestQuestion:
		return t.choose(*request.Question)
	case chat.RequestSampling:
		t.say("\n" + locale.Text(chat.NewPhrase("dialog.sampling", "name", request.Sampling.Source)))
		t.quote(request.Sampling.Text)
		return t.confirm("terminal.allow")
	case chat.RequestElicitation:
		return t.fill(*request.Elicitation)
	case chat.RequestPassword:
		return t.askPassword(*request.Password)
	case chat.RequestClientAction, chat.RequestSuggestion:
		// Only the window is given the tools that ask these.
	}
	return chat.Answer{Choice: chat.ChoiceNo}
}

func (t *terminal) approve(approval chat.Approval) chat.Answer {
	for i, preview := range approval.Previews {
		if i == 0 || approval.Action == nil {
			t.say("\n" + locale.Action(*cmp.Or(approval.Action, &preview.Action), "ask"))
		}
		t.show(preview)
	}
	for _, folder := range approval.Folders {
		t.say(locale.Text(chat.NewPhrase("dialog.otherFolder", "path", folder)))
	}
	if approval.Changed != "" {
		t.say(locale.Text(chat.NewPhrase("dialog.toolChanged")))
		t.quote(approval.Changed)
	}
	undoPromises := []string{"effect.canUndo", "effect.undoFilesOnly", "effect.undoBriefly"}
	if t.keepsNoChat && slices.Contains(undoPromises, approval.Undo.Phrase.Key) {
		approval.Undo.Phrase = chat.NewPhrase("effect.toBin")
	}
	for _, effect := range append(approval.Warnings, approval.Undo) {
		t.say(locale.Text(effect.Phrase))
	}
	always := approval.PermanentOffer()
	prompt := "terminal.approveOnce"
	if always >= 0 {
		prompt = "terminal.approve"
	}
	switch line := t.readLine(prompt); strings.ToLower(line) {
	case "y", "yes":
		return chat.Answer{Choice: chat.ChoiceYes}
	case "a", "always":
		return chat.Answer{Choice: chat.ChoiceAlways, Offer: always}
	case "n", "no":
		return chat.Answer{Choice: chat.ChoiceNo}
	default:
		return chat.Answer{Choice: chat.ChoiceNo, Text: line}
	}
}

func (t *terminal) show(preview chat.Preview) {
	for _, threat := range preview.Threats {
		t.quote("! " + locale.Text(threat.Phrase))
	}
	for _, effect := range preview.Effects {
		t.quote(locale.Text(effect.Phrase))
		for _, move := range effect.Moves {
			t.quote("  " + move.Line())
		}
	}
	for _, destination := range preview.Destinations {
		t.quote(strings.TrimSpace("→ " + destination.Name + " " + strings.Join(destination.What, ", ")))
	}
	t.quote(preview.Place)
	t.quote(preview.Command)
	t.quote(preview.Diff)
	for _, move := range preview.Moves {
		t.quote(move.Line())
	}
	for _, line := range preview.FieldLines() {
		t.quote(line)
	}
}

func (t *terminal) choose(question chat.Question) chat.Answer {
	t.say("\n" + question.Text)
	for i, choice := range question.Choices {
		t.quote(fmt.Sprintf("%d. %s", i+1, choice))
	}
	line := t.readLine("terminal.answer")
	if n, err := strconv.Atoi(line); err == nil && n >= 1 && n <= len(question.Choices) {
		line = question.Choices[n-1]
	}
	if line == "" {
		return chat.Answer{Choice: chat.ChoiceNo}
	}
	return chat.Answer{Choice: chat.ChoiceYes, Text: line}
}

func (t *terminal) confirm(promptKey string) chat.Answer {
	if line := strings.ToLower(t.readLine(promptKey)); line == "y" || line == "yes" {
		return chat.Answer{Choice: chat.ChoiceYes}
	}
	return chat.Answer{Choice: chat.ChoiceNo}
}

func (t *terminal) fill(form chat.Elicitation) chat.Answer {
	t.say("\n" + locale.Text(chat.NewPhrase("dialog.elicitation", "name", form.Source)))
	if form.SignIn {
		form.Message = locale.Text(chat.NewPhrase("dialog.signIn"))
	}
	t.quote(form.Message)
	t.quote(form.Link)
	if form.Link != "" {
		return t.confirm("terminal.visited")
	}
	answer := t.confirm("terminal.fill")
	answer.Values = map[string][]string{}
	for _, input := range form.Inputs {
		if answer.Choice == chat.ChoiceYes {
			answer.Values[input.Name] = t.fillInput(input)
		}
	}
	return answer
}

// fillInput takes choices by number. An empty line stands for the default.
func (t *terminal) fillInput(input chat.Input) []string {
	t.say(input.Label)
	t.quote(input.Hint)
	if input.Kind == chat.InputSwitch {
		return []string{strconv.FormatBool(t.confirm("terminal.yesOrNo").Choice == chat.ChoiceYes)}
	}
	for i, choice := range input.Choices {
		t.quote(fmt.Sprintf("%d. %s", i+1, choice.Label))
	}
	line := t.readLine("terminal.value")
	if line == "" {
		return input.Default
	}
	if len(input.Choices) == 0 {
		return []string{line}
	}
	var picked []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(line, ",", " ")) {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 || n > len(input.Choices) {
			return t.fillInput(input)
		}
		picked = append(picked, input.Choices[n-1].Value)
	}
	return picked
}

// nextMessage returns "" at the end of input, and when ctx ends, which cannot cancel the reading itself.
func (t *terminal) nextMessage(ctx context.Context) string {
	line := make(chan string, 1)
	go func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		line <- t.readLine("terminal.nextMessage")
	}()
	select {
	case text := <-line:
		return text
	case <-ctx.Done():
		return ""
	}
}

// readLine returns "" at the end of input, which counts as a no.
func (t *terminal) readLine(promptKey string) string {
	fmt.Fprint(os.Stderr, locale.Text(chat.NewPhrase(promptKey))+" ")
	// After an error, what has been typed so far is the line.
	line, _ := t.input.ReadString('\n')
	return strings.TrimSpace(line)
}

func (t *terminal) say(text string) { fmt.Fprintln(os.Stderr, printable(text)) }

// quote prints text indented, to set it apart from Gander's own words.
func (t *terminal) quote(text string) {
	for line := range strings.Lines(text) {
		t.say("    " + strings.TrimRight(line, "\r\n"))
	}
}
