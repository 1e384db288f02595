package gemini

import (
	"encoding/base64"
	"slices"
	"strconv"

	sdk "google.golang.org/genai"

	"gander/backend/chat"
	"gander/backend/model/provider/wire"
)

func configure(a *wire.Attempt) *sdk.GenerateContentConfig {
	config := &sdk.GenerateContentConfig{MaxOutputTokens: int32(min(a.MaxTokens, 1<<20))}
	if a.System != "" {
		config.SystemInstruction = &sdk.Content{Parts: []*sdk.Part{{Text: a.System}}}
	}
	if temperature := a.TemperatureToSend(); temperature != nil {
		config.Temperature = new(float32(*temperature))
	}
	config.ThinkingConfig = thinkingConfig(a)
	if a.Schema != nil {
		config.ResponseMIMEType = "application/json"
		config.ResponseJsonSchema = simplifySchema(a.Schema)
	}
	var functions []*sdk.FunctionDeclaration
	for _, tool := range a.Tools {
		functions = append(functions, &sdk.FunctionDeclaration{
			Name:                 tool.Name,
			Description:          tool.Description,
			ParametersJsonSchema: simplifySchema(tool.Schema),
		})
	}
	if functions != nil {
		config.Tools = []*sdk.Tool{{FunctionDeclarations: functions}}
	}
	return config
}

// thinkingConfig asks to see a reply's thoughts, and for the least thinking in a side request. Gemini 3 has levels, and
// Gemini 2.5 a budget. Levels come first, because a refusal of one names it, while Gemini 3 may refuse a budget without
// a reason.
func thinkingConfig(a *wire.Attempt) *sdk.ThinkingConfig {
	// Gemini 2.5 Pro takes no smaller budget.
	const leastBudget int32 = 128
	switch {
	case a.Use(wire.Thinking):
		return &sdk.ThinkingConfig{IncludeThoughts: true}
	case a.Use(wire.MinimalThinking):
		return &sdk.ThinkingConfig{ThinkingLevel: sdk.ThinkingLevelMinimal}
	case a.Use(wire.LowThinking):
		return &sdk.ThinkingConfig{ThinkingLevel: sdk.ThinkingLevelLow}
	case a.Use(wire.NoThinking):
		return &sdk.ThinkingConfig{ThinkingBudget: new(int32(0))}
	case a.Use(wire.SmallBudget):
		return &sdk.ThinkingConfig{ThinkingBudget: new(leastBudget)}
	default:
		return nil
	}
}

func contents(a *wire.Attempt) (all []*sdk.Content) {
	for i, message := range a.Messages {
		switch message.Role {
		case chat.RoleUser:
			all = append(all, user(a.UserContent(message)))
		case chat.RoleAssistant:
			parts := replyParts(a.Parts(message.Reply), callIDs(a, message.Reply))
			all = append(all, sdk.NewContentFromParts(parts, sdk.RoleModel))
		case chat.RoleTools:
			all = append(all, results(a, a.Results(i), callIDs(a, a.Messages[i-1].Reply))...)
		}
	}
	return all
}

func user(text string, pictures []wire.Picture) *sdk.Content {
	content := sdk.NewContentFromText(text, sdk.RoleUser)
	for _, picture := range pictures {
		content.Parts = append(content.Parts, sdk.NewPartFromBytes(picture.Data, picture.MediaType))
	}
	return content
}

// replyParts puts each signature on the part that it came with.
func replyParts(stored []wire.Part, ids map[string]string) (parts []*sdk.Part) {
	var signature []byte
	for _, part := range stored {
		if part.Thought != nil {
			// A signature that is not base64 is another protocol's, and counts as none.
			signature, _ = base64.StdEncoding.DecodeString(part.Thought.Signature)
			continue
		}
		next := &sdk.Part{Text: part.Text, ThoughtSignature: signature}
		signature = nil
		if part.Call != nil {
			next.FunctionCall = &sdk.FunctionCall{
				ID:   ids[part.Call.ID],
				Name: part.Call.Tool,
				Args: wire.DecodeArguments(part.Call.Arguments, exactNumber),
			}
		}
		parts = append(parts, next)
	}
	// After a reply of only text, the signature comes in an empty part of its own.
	if last := parts[len(parts)-1]; last.ThoughtSignature == nil {
		last.ThoughtSignature = signature
	}
	firstCall := slices.IndexFunc(parts, func(part *sdk.Part) bool { return part.FunctionCall != nil })
	if firstCall >= 0 && len(parts[firstCall].ThoughtSignature) == 0 {
		parts[firstCall].ThoughtSignature = []byte(wire.PlaceholderSignature)
	}
	return parts
}

// results puts each image inside its response, or else the model may leak its thoughts.
// The models before Gemini 3 refuse that, and get the images in a turn of their own.
func results(a *wire.Attempt, results []wire.Result, ids map[string]string) []*sdk.Content {
	var responses, images []*sdk.Part
	for _, result := range results {
		key := "output"
		if result.Failed {
			key = "error"
		}
		response := &sdk.FunctionResponse{
			ID:       ids[result.Call.ID],
			Name:     result.Call.Tool,
			Response: map[string]any{key: result.Text},
		}
		for _, picture := range result.Pictures {
			if a.Use(wire.NestedImages) {
				image := sdk.NewFunctionResponsePartFromBytes(picture.Data, picture.MediaType)
				response.Parts = append(response.Parts, image)
			} else {
				caption := sdk.NewPartFromText("Image from " + result.Call.Tool + ":")
				images = append(images, caption, sdk.NewPartFromBytes(picture.Data, picture.MediaType))
			}
		}
		responses = append(responses, &sdk.Part{FunctionResponse: response})
	}
	turns := []*sdk.Content{sdk.NewContentFromParts(responses, sdk.RoleUser)}
	if images != nil {
		turns = append(turns, sdk.NewContentFromParts(images, sdk.RoleUser))
	}
	return turns
}

// callIDs returns the ids for a reply's calls and their responses. Only Google's own go out, since some endpoints
// refuse the field.
func callIDs(a *wire.Attempt, reply chat.Reply) map[string]string {
	if ids := wire.ServerIDs(reply); len(ids) > 0 && a.Use(wire.CallIDs) {
		return ids
	}
	return nil
}

// exactNumber sends a number as text if it is too long for a float, which is the only number that the protocol has.
func exactNumber(written string) any {
	const largestExact = 1<<53 - 1
	number, err := strconv.ParseFloat(written, 64)
	if err != nil || max(number, -number) > largestExact {
		return written
	}
	return number
}
