package completions

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gander/backend/model/provider/wire"
	"gander/backend/testkit"
)

// Every field is changed in turn, so that one which the comparison forgets is noticed.
func TestAUsedEncoderWritesWhatANewOneWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var used cachingEncoder
	request := wireRequest{Model: "m", Messages: []wireMessage{{}}}
	for step := range 400 {
		text := fmt.Sprint(step)
		request.Messages = slices.Clone(request.Messages)
		field := reflect.ValueOf(&request.Messages[random.IntN(len(request.Messages))]).Elem()
		field = field.Field(step % field.NumField())
		switch field.Interface().(type) {
		case []wireCall:
			calls := []wireCall{
				{},
				{ID: text},
				{Type: text},
				{Function: wireInvocation{Arguments: text}},
				{Extra: []byte(text)},
			}
			field.Set(reflect.ValueOf(calls[random.IntN(len(calls)):][:1]))
		case []json.RawMessage:
			field.Set(reflect.ValueOf([]json.RawMessage{[]byte(text)}))
		default:
			field.Set(reflect.ValueOf(text))
		}
		if step%10 == 0 {
			request.Messages = append(request.Messages, make([]wireMessage, 2)...)[:1+random.IntN(len(request.Messages)+2)]
			request.Tools = slices.Repeat([]wire.Function{{Type: text}}, random.IntN(3))
		}

		got, err := used.encode(request)
		testkit.OK(t, err)
		want, err := new(cachingEncoder).encode(request)
		testkit.OK(t, err)
		testkit.Equal(t, string(got), string(want))
		testkit.Equal(t, json.Valid(got), true)
	}
}
