package wire

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

// A Feature is an optional part of a request, which some servers demand or welcome and others refuse.
// No server says which it is, so an attempt sends them, and the next leaves out what a refusal names.
type Feature uint32

const (
	// StreamUsage asks for the token counts at the end of a stream.
	StreamUsage Feature = 1 << iota
	// Images sends the pictures of messages and results.
	Images
	// MaxTokens sends the reply's length limit under its older name, max_tokens.
	MaxTokens
	// Replay sends the model's earlier reasoning back to it.
	Replay
	// Thinking lets the model think as much as it sees fit, and asks to see its thoughts.
	Thinking
	// ThinkingBudget gives a fixed budget to a model that has no other way to think.
	ThinkingBudget
	// ThinkingBinding lets Claude's server drop thinking that a changed prompt has made invalid.
	ThinkingBinding
	// Caching asks the server to cache the prompt.
	Caching
	// Format sends the schema that the reply has to fit.
	Format
	// LongReply allows a longer reply than every model can give.
	LongReply
	// Temperature sends the request's temperature.
	Temperature
	// CallIDs sends calls back under the ids that the server gave them.
	CallIDs
	// NestedImages puts pictures inside the result that they belong to, and not after it.
	NestedImages
	// MissingReasoning sends earlier replies that have no reasoning as they are, with no placeholder.
	MissingReasoning
	// NoThinking keeps a model from thinking unasked.
	NoThinking
	// BetweenTools does the same for the Claude models that refuse NoThinking.
	BetweenTools
	// MinimalThinking and LowThinking are the lowest levels of a model that cannot stop thinking.
	MinimalThinking
	LowThinking
	// SmallBudget is the least thinking of a model that cannot stop, and has no levels.
	SmallBudget
)

// lessThinking holds all the ways to ask for less thinking than a model would do unasked.
const lessThinking = NoThinking | BetweenTools | MinimalThinking | LowThinking | SmallBudget

// omissions holds the features and tools that a server has refused.
type omissions struct {
	features Feature
	tools    []string
}

// addBlamed leaves out one more thing that a refusal may be about, and reports whether there was any.
func (o *omissions) addBlamed(refusal *Refusal, attempt *Attempt) bool {
	if refusal.Problem.Remedy == chat.RemedyAccount {
		return false
	}
	// The caller searches for the one passage or picture that was refused, so that the others can stay.
	blame := provider.BlameOf(refusal)
	if blame == provider.BlamesText || blame == provider.BlamesPicture && attempt.Purpose == chat.PurposeReply {
		return false
	}
	if name := blamedTool(refusal, attempt.Tools); name != "" {
		o.tools = append(o.tools, name)
		return true
	}
	for _, feature := range blamedFeatures(refusal) {
		if attempt.used&feature != 0 {
			o.features |= feature
			return true
		}
	}
	return false
}

// isBadRequest reports whether the status says that the request itself is at fault.
func (r *Refusal) isBadRequest() bool {
	return r.Status == http.StatusBadRequest || r.Status == http.StatusUnprocessableEntity
}

// A clue ties a feature to the phrases, in lower case, by which a refusal may name it.
type clue struct {
	feature Feature
	phrases []string
}

// clues are in order of likelihood, so that the most specific phrase decides what is left out first.
var clues = []clue{
	{feature: Temperature, phrases: []string{"temperature"}},
	{feature: NestedImages, phrases: []string{"multimodal function", "function_response.parts", `name \"parts\"`}},
	{feature: Images, phrases: []string{"image", "multimodal", "vision"}},
	{feature: CallIDs, phrases: []string{`name \"id\"`, "call id", "call_id", "tool_use.id"}},
	{
		feature: MissingReasoning,
		phrases: []string{"missing a thought_signature", "reasoning_content is missing", "must be passed back"},
	},
	{feature: Replay, phrases: []string{"signature", "encrypted", "'rs_"}},
	{feature: ThinkingBinding, phrases: []string{"block_binding", "anthropic-beta"}},
	{feature: StreamUsage, phrases: []string{"stream_options", "include_usage"}},
	{feature: MaxTokens, phrases: []string{"max_completion_tokens"}},
	{feature: Caching, phrases: []string{"cache_control", "cachepoint"}},
	{feature: NoThinking, phrases: []string{"between_tools"}},
	{feature: lessThinking, phrases: []string{"unsupported parameter: 'reasoning"}},
	{
		feature: MinimalThinking | LowThinking,
		phrases: []string{"thinking level is not supported", "thinking_level is not supported"},
	},
	{feature: NoThinking | BetweenTools, phrases: []string{"think", "reasoning", "value: 'none'"}},
	{feature: MinimalThinking, phrases: []string{"think", "reasoning", "value: 'minimal'"}},
	{feature: LowThinking, phrases: []string{"think", "reasoning", "value: 'low'"}},
	{feature: SmallBudget, phrases: []string{"think"}},
	{feature: Thinking, phrases: []string{"think", "reasoning"}},
	{feature: ThinkingBudget, phrases: []string{"think"}},
	{feature: Replay, phrases: []string{"think", "reasoning"}},
	{feature: Format, phrases: []string{"format", "outputconfig", "schema"}},
	{feature: LongReply, phrases: []string{"max_tokens", "maxtokens", "maximum tokens"}},
}

// blamedFeatures returns the features that a refusal may be about, the likeliest first.
func blamedFeatures(refusal *Refusal) (blamed []Feature) {
	switch {
	case refusal.Status == http.StatusRequestEntityTooLarge:
		return []Feature{Images}
	case refusal.Status == http.StatusTooManyRequests, refusal.Status > http.StatusNotImplemented:
		// A busy server may name the model, and a model's name may hold any of the clues.
		return nil
	}
	body := strings.ToLower(refusal.body)
	isNamed := func(phrase string) bool { return strings.Contains(body, phrase) }
	for _, clue := range clues {
		// llama.cpp refuses images with 500, and OpenRouter with 404.
		statusFits := refusal.isBadRequest() || clue.feature == Images
		if statusFits && slices.ContainsFunc(clue.phrases, isNamed) {
			blamed = append(blamed, clue.feature)
		}
	}
	return blamed
}

var (
	toolByIndex = regexp.MustCompile(
		`(?i)(?:function_?declarations|\btools)[.\[](\d+)\]?\.(?:custom\.|function\.|toolSpec\.)?(?:parameters|input_?schema)`,
	)
	toolByName = regexp.MustCompile(`(?i)schema for function '([\w-]+)'|'?([\w-]+)'? functionDeclaration `)
)

// blamedTool returns the tool whose schema was refused, if that is the trouble.
func blamedTool(refusal *Refusal, tools []provider.Tool) string {
	if !refusal.isBadRequest() {
		return ""
	}
	if match := toolByIndex.FindStringSubmatch(refusal.body); match != nil {
		if i, err := strconv.Atoi(match[1]); err == nil && i < len(tools) {
			return tools[i].Name
		}
	}
	match := toolByName.FindStringSubmatch(strings.ReplaceAll(refusal.body, "`", "'"))
	if match == nil {
		return ""
	}
	name := match[1] + match[2]
	if !slices.ContainsFunc(tools, func(tool provider.Tool) bool { return tool.Name == name }) {
		return ""
	}
	return name
}

// TemperatureToSend returns the temperature to send, or nil.
func (a *Attempt) TemperatureToSend() *float64 {
	if a.Temperature != nil && a.Use(Temperature) {
		return a.Temperature
	}
	return nil
}

// ThinkingOff returns the value of thinking.type that keeps Claude from thinking, or "". From version 5 on, Claude
// thinks unless it is told not to.
func (a *Attempt) ThinkingOff() string {
	switch {
	case a.Use(NoThinking):
		return "disabled"
	case a.Use(BetweenTools):
		return "between_tools"
	default:
		return ""
	}
}
