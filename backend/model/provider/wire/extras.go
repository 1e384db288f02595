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

// An Extra is a part of a request that some servers demand or welcome and others refuse.
// No server says which it is, so an attempt sends them, and the next leaves out what a refusal names.
type Extra uint32

const (
	Usage     Extra = 1 << iota
	Images          // in results
	MaxTokens       // under its older name
	Replay          // of earlier reasoning
	Thinking        // as much as the model sees fit
	Budget          // for thinking, where a model has no other way
	Binding         // leave to drop thinking that a changed prompt has voided
	Caching
	Format // the reply's schema
	LongReply
	Temperature
	CallIDs      // as the server gave them
	Nested       // pictures inside the result that they belong to, and not after it
	Gaps         // earlier replies that have no reasoning, with no stand-in for it
	NoThinking   // the switch that keeps a model from thinking unasked
	BetweenTools // the same, as the models name it that have no plain one
	// MinimalThinking and LowThinking are the lowest levels of a model that cannot stop thinking.
	MinimalThinking
	LowThinking
	// SmallBudget is the least thinking of a model that cannot stop, and has no levels.
	SmallBudget
)

// lessThinking holds all the ways to ask for less thinking than a model would do unasked.
const lessThinking = NoThinking | BetweenTools | MinimalThinking | LowThinking | SmallBudget

// omissions is what a server has turned down.
type omissions struct {
	extras Extra
	tools  []string
}

// yield leaves out one more thing that a refusal may be about, and reports whether there was any.
func (o *omissions) yield(refusal *Refusal, attempt *Attempt) bool {
	if refusal.Problem.Remedy == chat.RemedyAccount {
		return false
	}
	// The host looks for the one passage or picture that is minded, so that the others can stay.
	blame := provider.BlameOf(refusal)
	if blame == provider.BlamesText || blame == provider.BlamesPicture && attempt.Purpose == chat.PurposeReply {
		return false
	}
	if name := blamedTool(refusal, attempt.Tools); name != "" {
		o.tools = append(o.tools, name)
		return true
	}
	for _, extra := range blamedExtras(refusal) {
		if attempt.used&extra != 0 {
			o.extras |= extra
			return true
		}
	}
	return false
}

func (r *Refusal) faultsRequest() bool {
	return r.Status == http.StatusBadRequest || r.Status == http.StatusUnprocessableEntity
}

// blamedExtras returns the likeliest first.
func blamedExtras(refusal *Refusal) (blamed []Extra) {
	switch {
	case refusal.Status == http.StatusRequestEntityTooLarge:
		return []Extra{Images}
	case refusal.Status == http.StatusTooManyRequests, refusal.Status > http.StatusNotImplemented:
		return nil // a busy server may name the model, and a model's name may hold any of these words
	}
	body := strings.ToLower(refusal.body)
	for _, clue := range []struct {
		extra Extra
		words string // any of them
	}{
		{Temperature, "temperature"},
		{Nested, `multimodal function|function_response.parts|name \"parts\"`},
		{Images, "image|multimodal|vision"},
		{CallIDs, `name \"id\"|call id|call_id|tool_use.id`},
		{Gaps, "missing a thought_signature|reasoning_content is missing|must be passed back"},
		{Replay, "signature|encrypted|'rs_"},
		{Binding, "block_binding|anthropic-beta"},
		{Usage, "stream_options|include_usage"},
		{MaxTokens, "max_completion_tokens"},
		{Caching, "cache_control|cachepoint"},
		{NoThinking, "between_tools"},
		{lessThinking, "unsupported parameter: 'reasoning"},
		{MinimalThinking | LowThinking, "thinking level is not supported|thinking_level is not supported"},
		{NoThinking | BetweenTools, "think|reasoning|value: 'none'"},
		{MinimalThinking, "think|reasoning|value: 'minimal'"},
		{LowThinking, "think|reasoning|value: 'low'"},
		{SmallBudget, "think"},
		{Thinking, "think|reasoning"},
		{Budget, "think"},
		{Replay, "think|reasoning"},
		{Format, "format|outputconfig|schema"},
		{LongReply, "max_tokens|maxtokens|maximum tokens"},
	} {
		named := func(word string) bool { return strings.Contains(body, word) }
		// llama.cpp refuses images with 500, and OpenRouter with 404.
		if (refusal.faultsRequest() || clue.extra == Images) &&
			slices.ContainsFunc(strings.Split(clue.words, "|"), named) {
			blamed = append(blamed, clue.extra)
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
	if !refusal.faultsRequest() {
		return ""
	}
	if match := toolByIndex.FindStringSubmatch(refusal.body); match != nil {
		if i, err := strconv.Atoi(match[1]); err == nil && i < len(tools) {
			return tools[i].Name
		}
	}
	match := toolByName.FindStringSubmatch(strings.ReplaceAll(refusal.body, "`", "'"))
	if match != nil &&
		slices.ContainsFunc(tools, func(tool provider.Tool) bool { return tool.Name == match[1]+match[2] }) {
		return match[1] + match[2]
	}
	return ""
}

// Heat returns the temperature to send, or nil.
func (a *Attempt) Heat() *float64 {
	if a.Temperature != nil && a.Use(Temperature) {
		return a.Temperature
	}
	return nil
}

// ThinkingOff returns the type of thinking that keeps Claude from it, or "". From version 5 on it thinks unless it is told not to.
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
