package anthropic

import (
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"gander/backend/chat"
	"gander/backend/model/provider/wire"
)

// thinkingBudget is in tokens. The API takes no less than a quarter of it.
const thinkingBudget = 4096

func encode(a *wire.Attempt) (sdk.MessageNewParams, []option.RequestOption) {
	a.FlattenCallsIfNoTools()
	params := sdk.MessageNewParams{Model: a.Model.Name, MaxTokens: int64(a.MaxTokensToSend()), Messages: messages(a)}
	if a.System != "" {
		params.System = []sdk.TextBlockParam{{Text: a.System}}
	}
	for _, tool := range a.Tools {
		definition := sdk.ToolParam{Name: tool.Name, InputSchema: param.Override[sdk.ToolInputSchemaParam](tool.Schema)}
		if tool.Description != "" {
			definition.Description = sdk.String(tool.Description)
		}
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: &definition})
	}
	if a.Schema != nil {
		params.OutputConfig.Format.Schema = wire.DecodeSchema(a.Schema)
	}
	if a.Use(wire.Caching) {
		markForCache(&params)
	}
	if kind := a.ThinkingOff(); kind != "" {
		params.Thinking = param.Override[sdk.ThinkingConfigParamUnion](map[string]string{"type": kind})
	}
	// A model that takes a temperature takes none while it thinks.
	if temperature := a.TemperatureToSend(); temperature != nil {
		return params, []option.RequestOption{option.WithJSONSet("temperature", *temperature)}
	}
	return params, enableThinking(a, &params)
}

// markForCache sets three breakpoints: after the tools and the system prompt, which chats share; at the end;
// and where the last request ended, since the API looks back only twenty blocks from a breakpoint.
func markForCache(params *sdk.MessageNewParams) {
	if len(params.System) > 0 {
		params.System[0].CacheControl = sdk.NewCacheControlEphemeralParam()
	}
	for _, message := range params.Messages[max(len(params.Messages)-3, 0):] {
		if user := message.OfUser; user != nil {
			*user.Content[len(user.Content)-1].GetCacheControl() = sdk.NewCacheControlEphemeralParam()
		}
	}
}

// enableThinking asks for adaptive thinking, or else for a budget, and returns the options that the request then needs.
func enableThinking(a *wire.Attempt, params *sdk.MessageNewParams) []option.RequestOption {
	switch {
	case a.Use(wire.Thinking):
		params.Thinking.OfAdaptive = &sdk.ThinkingConfigAdaptiveParam{
			Display: sdk.ThinkingConfigAdaptiveDisplaySummarized,
		}
	case params.MaxTokens > thinkingBudget && turnBeganWithThinking(a) && a.Use(wire.ThinkingBudget):
		params.Thinking = sdk.ThinkingConfigParamOfEnabled(thinkingBudget)
		return nil
	default:
		return nil
	}
	if !a.Use(wire.ThinkingBinding) {
		return nil
	}
	// A signature holds for one prompt only. Without this, another tool or mode would fail the request.
	return []option.RequestOption{
		option.WithHeaderAdd("anthropic-beta", sdk.AnthropicBetaThinkingBindingControls2026_08_01),
		option.WithJSONSet("thinking.block_binding.prefix_mismatch_behavior", "drop_block"),
	}
}

// turnBeganWithThinking reports whether the current turn is new or began with a thought. A budget demands that, and it
// does not hold when another model began the turn.
func turnBeganWithThinking(a *wire.Attempt) bool {
	for i, message := range slices.Backward(a.Messages) {
		if message.Role == chat.RoleUser {
			return i == len(a.Messages)-1 || a.Parts(a.Messages[i+1].Reply)[0].Thought != nil
		}
	}
	return false
}

func messages(a *wire.Attempt) (all []sdk.MessageParam) {
	for i, message := range a.Messages {
		switch message.Role {
		case chat.RoleUser:
			all = append(all, sdk.NewUserMessage(userBlocks(a.UserContent(message))...))
		case chat.RoleAssistant:
			all = append(all, sdk.NewAssistantMessage(replyBlocks(a.Parts(message.Reply))...))
		case chat.RoleTools:
			all = append(all, sdk.NewUserMessage(resultBlocks(a.Results(i))...))
		}
	}
	return all
}

func userBlocks(text string, pictures []wire.Picture) []sdk.ContentBlockParamUnion {
	blocks := []sdk.ContentBlockParamUnion{sdk.NewTextBlock(text)}
	for _, picture := range pictures {
		blocks = append(blocks, sdk.NewImageBlockBase64(picture.MediaType, picture.Base64()))
	}
	return blocks
}

func replyBlocks(parts []wire.Part) (blocks []sdk.ContentBlockParamUnion) {
	for _, part := range parts {
		switch {
		case part.Call != nil:
			blocks = append(blocks, sdk.NewToolUseBlock(part.Call.ID, part.Call.Arguments, part.Call.Tool))
		case part.Thought == nil:
			blocks = append(blocks, sdk.NewTextBlock(part.Text))
		case part.Thought.Redacted:
			blocks = append(blocks, sdk.NewRedactedThinkingBlock(part.Thought.Signature))
		default:
			blocks = append(blocks, sdk.NewThinkingBlock(part.Thought.Signature, part.Thought.Text))
		}
	}
	return blocks
}

func resultBlocks(results []wire.Result) (blocks []sdk.ContentBlockParamUnion) {
	for _, result := range results {
		// An error may hold only text.
		block := sdk.NewToolResultBlock(result.Call.ID, result.Text, result.Failed && result.Pictures == nil)
		for _, picture := range result.Pictures {
			image := sdk.NewImageBlockBase64(picture.MediaType, picture.Base64()).OfImage
			content := sdk.ToolResultBlockParamContentUnion{OfImage: image}
			block.OfToolResult.Content = append(block.OfToolResult.Content, content)
		}
		blocks = append(blocks, block)
	}
	return blocks
}
