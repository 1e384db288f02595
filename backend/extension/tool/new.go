package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/platform/invisible"
	"gander/backend/safety/fence"
)

// An Input is a struct that defines one built-in tool, and holds the arguments of one call.
//
// Its exported fields are the arguments, from which the schema is derived. A field's json tag gives its name, and
// makes it optional with omitempty. Its jsonschema tag explains it to the model. Unexported fields hold what the tool
// needs from the host, such as a store.
type Input interface {
	// Spec names the tool, and says how the gate is to treat it.
	Spec() Spec
	// Action puts the call into words for its row in the chat. It is also called for arguments that are not valid.
	Action(folder string) chat.Action
	// Plan says what the call would do, and changes nothing. The gate judges the plan and shows it to the user.
	Plan(within *fence.Fence) Plan
	// Run does what the plan says. It is never called if the plan has an error.
	Run(ctx context.Context, call Invocation) (Output, error)
}

// A Spec holds what is the same for all calls of a built-in tool. Name and Reach must be given.
type Spec struct {
	// Name is what the model calls the tool. Its description is the file descriptions/NAME.md.
	Name  string
	Reach Reach
	// ReadOnly is set if the tool changes nothing.
	ReadOnly bool
	Approval Approval
	Offer    Offer
	Decoding Decoding
	// ForFiles holds endings, such as ".zip". A tool that is offered on demand is offered from the start in a chat whose
	// folder or attachments have such a file.
	ForFiles []string

	// Variables holds the text for each {{name}} in the description.
	Variables map[string]string
	// EditSchema adds to the derived schema what tags cannot say, such as a list of choices. It may be nil.
	EditSchema func(schema *jsonschema.Schema)
	// Normalize rewrites the arguments before they are held to the schema. It may be nil.
	Normalize func(arguments json.RawMessage) json.RawMessage
}

// A Decoding says how exact a call's arguments have to be.
type Decoding int

const (
	// DecodeStrict refuses a call that does not fit the schema. It also turns the markers that the model is shown in
	// place of invisible characters back into those characters, so that the model can name any file or passage.
	DecodeStrict Decoding = iota
	// DecodeTyped refuses only an argument of the wrong type. It ignores an unknown one, and leaves a missing one zero.
	DecodeTyped
	// DecodeLenient refuses nothing. It is like DecodeTyped, but takes an argument of the wrong type for missing.
	DecodeLenient
)

// New returns the built-in tool that an [Input] defines. Each call's arguments are decoded into a copy of base, so the
// caller sets only its unexported fields.
//
// New panics if the description is missing or no schema can be derived. Both are mistakes in the program, which any
// test that builds the tool meets.
func New[In Input](descriptions fs.FS, base In) Tool {
	spec := base.Spec()
	description, err := readDescription(descriptions, spec)
	if err != nil {
		panic(fmt.Sprintf("tool %s: add descriptions/%s.md to its package: %v", spec.Name, spec.Name, err))
	}
	schema, encoded, err := deriveSchema[In](spec)
	if err != nil {
		panic(fmt.Sprintf("tool %s: no schema can be derived from %T: %v", spec.Name, base, err))
	}
	typed := typedTool[In]{
		base: base,
		spec: spec,
		// Resolving is put off, so that it does not slow down the program's start.
		resolve: sync.OnceValues(func() (*jsonschema.Resolved, error) { return schema.Resolve(nil) }),
	}
	return Tool{
		Tool:      provider.Tool{Name: spec.Name, Description: description, Schema: encoded},
		Presenter: Presenter{Describe: typed.describe, Plan: typed.plan},
		Reach:     spec.Reach,
		ReadOnly:  spec.ReadOnly,
		Approval:  spec.Approval,
		Offer:     spec.Offer,
		ForFiles:  spec.ForFiles,
		Call:      typed.call,
	}
}

func readDescription(descriptions fs.FS, spec Spec) (string, error) {
	data, err := fs.ReadFile(descriptions, "descriptions/"+spec.Name+".md")
	if err != nil {
		return "", err
	}
	var pairs []string
	for name, value := range spec.Variables {
		pairs = append(pairs, "{{"+name+"}}", value)
	}
	return strings.NewReplacer(pairs...).Replace(strings.TrimSpace(string(data))), nil
}

// A typedTool adapts an [Input] to the functions of a [Tool], which take JSON.
type typedTool[In Input] struct {
	base    In
	spec    Spec
	resolve func() (*jsonschema.Resolved, error)
}

func (t typedTool[In]) describe(folder string, arguments json.RawMessage) chat.Action {
	// A call that is refused has a row too, which shows as much as could be decoded.
	input, _ := t.decode(arguments)
	return input.Action(folder)
}

func (t typedTool[In]) plan(within *fence.Fence, arguments json.RawMessage) Plan {
	if err := t.validate(arguments); err != nil {
		return Plan{Err: err}
	}
	input, err := t.decode(arguments)
	if err != nil {
		return Plan{Err: err}
	}
	return input.Plan(within)
}

// call refuses a failed plan for every caller, since such a plan has been neither approved nor prepared for undoing.
func (t typedTool[In]) call(ctx context.Context, call Invocation) (Output, error) {
	if call.Plan.Err != nil {
		return Output{}, call.Plan.Err
	}
	input, err := t.decode(call.Arguments)
	if err != nil {
		return Output{}, err
	}
	return input.Run(ctx, call)
}

// validate holds the arguments of a strict tool to its schema.
func (t typedTool[In]) validate(arguments json.RawMessage) error {
	if t.spec.Decoding != DecodeStrict {
		return nil
	}
	resolved, err := t.resolve()
	if err != nil {
		return err
	}
	if t.spec.Normalize != nil {
		arguments = t.spec.Normalize(arguments)
	}
	return resolved.Validate(DecodeLoosely[any](arguments))
}

// decode returns a copy of the base with all the arguments that fit their fields, even if it also returns an error.
func (t typedTool[In]) decode(arguments json.RawMessage) (In, error) {
	if t.spec.Decoding == DecodeStrict {
		arguments = invisible.RestoreInJSON(arguments)
	}
	input := t.base
	err := json.Unmarshal(arguments, &input)
	if t.spec.Decoding == DecodeTyped {
		return input, err
	}
	// A strict tool leaves wrong types to validate, whose message names the argument, and a lenient one ignores them.
	return input, nil
}

// DecodeLoosely decodes as much of some JSON as fits T, and leaves the rest zero.
// It is for JSON from outside that is only shown or probed. A built-in tool gets its arguments through [New].
func DecodeLoosely[T any](data json.RawMessage) T {
	var decoded T
	// Leaving out what does not fit is this function's purpose.
	_ = json.Unmarshal(data, &decoded)
	return decoded
}
