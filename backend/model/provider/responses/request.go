package responses

import (
	"github.com/openai/openai-go/v3/packages/param"
	sdk "github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"

	"gander/backend/chat"
	"gander/backend/model/provider/wire"
)

// leastOutput is the lowest cap on a reply that the API takes.
const leastOutput = 16

func encode(a *wire.Attempt) sdk.ResponseNewParams {
	params := sdk.ResponseNewParams{Model: a.Model.Name, Store: param.NewOpt(false)}
	if a.System != "" {
		params.Instructions = param.NewOpt(a.System)
	}
	if a.MaxTokens > 0 {
		params.MaxOutputTokens = param.NewOpt(int64(max(a.MaxTokens, leastOutput)))
	}
	if temperature := a.TemperatureToSend(); temperature != nil {
		params.Temperature = param.NewOpt(*temperature)
	}
	params.Reasoning = reasoning(a)
	if a.Use(wire.Replay) {
		params.Include = []sdk.ResponseIncludable{sdk.ResponseIncludableReasoningEncryptedContent}
	}
	if a.Schema != nil {
		params.Text.Format.OfJSONSchema = &sdk.ResponseFormatTextJSONSchemaConfigParam{
			Name:   "answer",
			Schema: wire.DecodeSchema(a.Schema),
			Strict: param.NewOpt(false),
		}
	}
	for _, tool := range a.Tools {
		// Left strict, a tool's optional arguments would all be filled in.
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfFunction: &sdk.FunctionToolParam{
			Name:        tool.Name,
			Description: param.NewOpt(tool.Description),
			Parameters:  wire.DecodeSchema(tool.Schema),
			Strict:      param.NewOpt(false),
		}})
	}
	params.Input.OfInputItemList = items(a)
	return params
}

// reasoning asks for a summary of a reply's reasoning, and for the least effort that the model takes in a side request.
func reasoning(a *wire.Attempt) shared.ReasoningParam {
	switch {
	case a.Use(wire.Thinking):
		return shared.ReasoningParam{Summary: shared.ReasoningSummaryAuto}
	case a.Use(wire.NoThinking):
		return shared.ReasoningParam{Effort: shared.ReasoningEffortNone}
	case a.Use(wire.MinimalThinking):
		return shared.ReasoningParam{Effort: shared.ReasoningEffortMinimal}
	case a.Use(wire.LowThinking):
		return shared.ReasoningParam{Effort: shared.ReasoningEffortLow}
	default:
		return shared.ReasoningParam{}
	}
}

type item = sdk.ResponseInputItemUnionParam

func items(a *wire.Attempt) (all []item) {
	for i, message := range a.Messages {
		switch message.Role {
		case chat.RoleUser:
			all = append(all, userItem(a.UserContent(message)))
		case chat.RoleAssistant:
			all = append(all, replyItems(a, message.Reply)...)
		case chat.RoleTools:
			for _, result := range a.Results(i) {
				all = append(all, resultItem(result))
			}
		}
	}
	return all
}

func textMessage(text string, role sdk.EasyInputMessageRole) item {
	message := sdk.ResponseInputItemParamOfMessage(text, role)
	message.OfMessage.Type = sdk.EasyInputMessageTypeMessage
	return message
}

func userItem(text string, pictures []wire.Picture) item {
	message := textMessage(text, sdk.EasyInputMessageRoleUser)
	if pictures == nil {
		return message
	}
	parts := sdk.ResponseInputMessageContentListParam{{OfInputText: &sdk.ResponseInputTextParam{Text: text}}}
	for _, picture := range pictures {
		image := sdk.ResponseInputImageParam{
			ImageURL: param.NewOpt(picture.URL()),
			Detail:   sdk.ResponseInputImageDetailAuto,
		}
		parts = append(parts, sdk.ResponseInputContentUnionParam{OfInputImage: &image})
	}
	message.OfMessage.Content = sdk.EasyInputMessageContentUnionParam{OfInputItemContentList: parts}
	return message
}

func replyItems(a *wire.Attempt, reply chat.Reply) (all []item) {
	for _, part := range a.Parts(reply) {
		switch {
		case part.Call != nil:
			call := part.Call
			all = append(all, sdk.ResponseInputItemParamOfFunctionCall(string(call.Arguments), call.ID, call.Tool))
		case part.Thought != nil:
			all = append(all, item{OfReasoning: &sdk.ResponseReasoningItemParam{
				ID:               part.Thought.ID,
				EncryptedContent: param.NewOpt(part.Thought.Signature),
				Summary:          []sdk.ResponseReasoningItemSummaryParam{},
			}})
		default:
			message := textMessage(part.Text, sdk.EasyInputMessageRoleAssistant)
			message.OfMessage.Phase = sdk.EasyInputMessagePhase(a.ReplayStateOf(reply).Phase)
			all = append(all, message)
		}
	}
	return all
}

func resultItem(result wire.Result) item {
	output := sdk.ResponseInputItemFunctionCallOutputParam{CallID: param.NewOpt(result.Call.ID)}
	if result.Pictures == nil {
		output.Output.OfString = param.NewOpt(result.Text)
		return item{OfFunctionCallOutput: &output}
	}
	parts := sdk.ResponseFunctionCallOutputItemListParam{
		{OfInputText: &sdk.ResponseInputTextContentParam{Text: result.Text}},
	}
	for _, picture := range result.Pictures {
		image := sdk.ResponseInputImageContentParam{ImageURL: param.NewOpt(picture.URL())}
		parts = append(parts, sdk.ResponseFunctionCallOutputItemUnionParam{OfInputImage: &image})
	}
	output.Output.OfResponseFunctionCallOutputItemArray = parts
	return item{OfFunctionCallOutput: &output}
}
