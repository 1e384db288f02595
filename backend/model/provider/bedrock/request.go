package bedrock

import (
	"cmp"
	"encoding/base64"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	smithydocument "github.com/aws/smithy-go/document"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/wire"
)

func encode(a *wire.Attempt) *sdk.ConverseStreamInput {
	a.FlattenCallsIfNoTools()
	input := &sdk.ConverseStreamInput{
		ModelId:         &a.Model.Name,
		Messages:        messages(a),
		InferenceConfig: &types.InferenceConfiguration{MaxTokens: new(int32(a.MaxTokensToSend()))},
	}
	if a.System != "" {
		input.System = []types.SystemContentBlock{&types.SystemContentBlockMemberText{Value: a.System}}
	}
	for _, tool := range a.Tools {
		input.ToolConfig = cmp.Or(input.ToolConfig, &types.ToolConfiguration{})
		input.ToolConfig.Tools = append(input.ToolConfig.Tools, toolSpec(tool))
	}
	if a.Schema != nil {
		structure := &types.OutputFormatStructureMemberJsonSchema{
			Value: types.JsonSchemaDefinition{Schema: new(string(a.Schema))},
		}
		input.OutputConfig = &types.OutputConfig{
			TextFormat: &types.OutputFormat{Type: types.OutputFormatTypeJsonSchema, Structure: structure},
		}
	}
	if temperature := a.TemperatureToSend(); temperature != nil {
		input.InferenceConfig.Temperature = new(float32(*temperature))
	}
	// Other makers' models refuse thinking and caching as a matter of access, which cannot be told from a real lack of
	// it.
	if strings.Contains(a.Model.Name, "claude") {
		tuneForClaude(a, input)
	}
	return input
}

func toolSpec(tool provider.Tool) types.Tool {
	schema := document.NewLazyDocument(wire.DecodeSchema(tool.Schema))
	return &types.ToolMemberToolSpec{Value: types.ToolSpecification{
		Name:        &tool.Name,
		Description: new(cmp.Or(tool.Description, tool.Name)),
		InputSchema: &types.ToolInputSchemaMemberJson{Value: schema},
	}}
}

// tuneForClaude sets thinking and the cache points, which only Claude takes.
func tuneForClaude(a *wire.Attempt, input *sdk.ConverseStreamInput) {
	var thinking map[string]string
	if kind := a.ThinkingOff(); kind != "" {
		thinking = map[string]string{"type": kind}
	} else if input.InferenceConfig.Temperature == nil && a.Use(wire.Thinking) {
		// Newer models show none of their thinking unless they are asked to.
		thinking = map[string]string{"type": "adaptive", "display": "summarized"}
	}
	if thinking != nil {
		input.AdditionalModelRequestFields = document.NewLazyDocument(
			map[string]map[string]string{"thinking": thinking},
		)
	}
	if !a.Use(wire.Caching) {
		return
	}
	point := types.CachePointBlock{Type: types.CachePointTypeDefault}
	if input.System != nil {
		input.System = append(input.System, &types.SystemContentBlockMemberCachePoint{Value: point})
	}
	for i := len(input.Messages) - 1; i >= max(len(input.Messages)-3, 0); i -= 2 {
		input.Messages[i].Content = append(input.Messages[i].Content, &types.ContentBlockMemberCachePoint{Value: point})
	}
}

func messages(a *wire.Attempt) (all []types.Message) {
	for i, message := range a.Messages {
		next := types.Message{Role: types.ConversationRoleUser}
		switch message.Role {
		case chat.RoleUser:
			text, pictures := a.UserContent(message)
			next.Content = []types.ContentBlock{&types.ContentBlockMemberText{Value: text}}
			for _, picture := range pictures {
				next.Content = append(next.Content, &types.ContentBlockMemberImage{Value: imageOf(picture)})
			}
		case chat.RoleAssistant:
			next.Role = types.ConversationRoleAssistant
			for _, part := range a.Parts(message.Reply) {
				next.Content = append(next.Content, replyBlock(part))
			}
		case chat.RoleTools:
			for _, result := range a.Results(i) {
				next.Content = append(next.Content, resultBlock(result))
			}
		}
		all = append(all, next)
	}
	return all
}

func replyBlock(part wire.Part) types.ContentBlock {
	switch {
	case part.Call != nil:
		return &types.ContentBlockMemberToolUse{Value: types.ToolUseBlock{
			ToolUseId: &part.Call.ID,
			Name:      &part.Call.Tool,
			Input:     document.NewLazyDocument(wire.DecodeArguments(part.Call.Arguments, exactNumber)),
		}}
	case part.Thought == nil:
		return &types.ContentBlockMemberText{Value: part.Text}
	case part.Thought.Redacted:
		// The server refuses a damaged signature, and the next attempt then leaves the reasoning out.
		data, _ := base64.StdEncoding.DecodeString(part.Thought.Signature)
		return &types.ContentBlockMemberReasoningContent{
			Value: &types.ReasoningContentBlockMemberRedactedContent{Value: data},
		}
	default:
		signed := types.ReasoningTextBlock{Text: &part.Thought.Text, Signature: &part.Thought.Signature}
		return &types.ContentBlockMemberReasoningContent{
			Value: &types.ReasoningContentBlockMemberReasoningText{Value: signed},
		}
	}
}

// resultBlock encodes a result. It sets no status, which only some models take. The text says if the call has failed.
func resultBlock(result wire.Result) types.ContentBlock {
	content := []types.ToolResultContentBlock{&types.ToolResultContentBlockMemberText{Value: result.Text}}
	for _, picture := range result.Pictures {
		content = append(content, &types.ToolResultContentBlockMemberImage{Value: imageOf(picture)})
	}
	return &types.ContentBlockMemberToolResult{
		Value: types.ToolResultBlock{ToolUseId: &result.Call.ID, Content: content},
	}
}

func imageOf(picture wire.Picture) types.ImageBlock {
	return types.ImageBlock{
		Format: types.ImageFormat(strings.TrimPrefix(picture.MediaType, "image/")),
		Source: &types.ImageSourceMemberBytes{Value: picture.Data},
	}
}

// exactNumber has the SDK send a number as it was written.
func exactNumber(written string) any { return smithydocument.Number(written) }
