package extension

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/desktop"
	"gander/backend/platform/invisible"
)

// elicit puts a server's form or link to the user. If nobody is there, the
// server gets an error, and never a refusal that the user did not make.
func (c *connection) elicit(ctx context.Context, params *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	ctx, call, done, err := c.calls.pauseForUser(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	if params.URL != "" && !desktop.IsLink(params.URL) {
		return nil, errors.New("only web links can be opened")
	}
	schema := tool.DecodeLoosely[formSchema](reencode(params.RequestedSchema))
	form := chat.Elicitation{
		Source:  c.server.entry.Title(),
		Message: invisible.Reveal(c.server.redact(params.Message)),
		Link:    params.URL,
		Inputs:  schema.inputs(),
	}
	answer, err := call.Ask(ctx, chat.Request{ChatID: call.ChatID, Elicitation: &form})
	switch {
	case err != nil:
		return nil, err
	case answer.Choice == chat.ChoiceNo:
		return &mcp.ElicitResult{Action: "decline"}, nil
	case form.Link != "":
		return &mcp.ElicitResult{Action: "accept"}, nil
	}
	content, err := schema.content(answer.Values)
	return &mcp.ElicitResult{Action: "accept", Content: content}, err
}

// showRequiredLinks shows the links that an older server wants visited before it will
// do a call, and returns what the model is to be told. It returns err if that is not the trouble.
func (c *connection) showRequiredLinks(ctx context.Context, err error) error {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || refusal.Code != mcp.CodeURLElicitationRequired {
		return err
	}
	wanted := tool.DecodeLoosely[struct{ Elicitations []mcp.ElicitParams }](refusal.Data)
	for _, params := range wanted.Elicitations {
		result, err := c.elicit(ctx, &params)
		if err != nil {
			return fmt.Errorf("the extension wants the user to visit a link first: %w", err)
		}
		if result.Action != "accept" {
			return errors.New("the extension wants the user to visit a link first, and they declined")
		}
	}
	return errors.New("the extension has sent the user to a link; call again once they have finished there")
}

// flattenForms is middleware that applies flattenField to each field of a form.
func flattenForms(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if params, ok := request.GetParams().(*mcp.ElicitParams); ok && params != nil {
			schema, _ := params.RequestedSchema.(map[string]any)
			properties, _ := schema["properties"].(map[string]any)
			for _, property := range properties {
				field, _ := property.(map[string]any)
				flattenField(field)
			}
		}
		return next(ctx, method, request)
	}
}

// flattenField rewrites Pydantic's "a type or null", which the SDK would refuse, to that type.
func flattenField(field map[string]any) {
	options, _ := field["anyOf"].([]any)
	for _, option := range options {
		alternative, _ := option.(map[string]any)
		if field["type"] == nil && alternative["type"] != "null" {
			maps.Copy(field, alternative)
			delete(field, "anyOf")
		}
	}
	if field["default"] == nil {
		delete(field, "default")
	}
}
