package toolshim_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/arguments"
	"gander/backend/model/provider"
	"gander/backend/model/provider/ollama"
	"gander/backend/model/provider/toolshim"
	"gander/backend/testkit"
)

var (
	ollamaAddress = flag.String("ollama", "", "the address of an Ollama, to score the interpreter on a real model")
	modelName     = flag.String("model", "", "that model's name")
)

// fileTools are few and short, since a processor reads slowly.
var fileTools = []provider.Tool{
	tool("read_file", "Reads a file.", `"path":{"type":"string"},"limit":{"type":"integer"}`),
	tool("write_file", "Writes a file.", `"path":{"type":"string"},"content":{"type":"string"}`),
	tool(
		"edit_file",
		"Replaces text.",
		`"path":{"type":"string"},"old":{"type":"string"},"new":{"type":"string"},"all":{"type":"boolean"}`,
	),
	tool("move_file", "Moves a file.", `"from":{"type":"string"},"to":{"type":"string"}`),
	tool("trash", "Puts files in the bin.", `"paths":{"type":"array","items":{"type":"string"}}`),
	tool("shell", "Runs a command.", `"command":{"type":"string"}`),
}

func tool(name, description, properties string) provider.Tool {
	return provider.Tool{
		Name:        name,
		Description: description,
		Schema:      []byte(`{"type":"object","properties":{` + properties + `}}`),
	}
}

// A garbledCall is a reply that the parser cannot read, and the calls that it means. A model has written both.
type garbledCall struct {
	Form, Text string
	Want       json.RawMessage
}

func garbledCalls(t *testing.T) (all []garbledCall) {
	for line := range strings.Lines(testkit.Read(t, "testdata", "garbled.jsonl")) {
		var next garbledCall
		testkit.OK(t, json.Unmarshal([]byte(line), &next))
		all = append(all, next)
	}
	return all
}

// mend returns the calls that would run if a model wrote text.
func mend(
	t *testing.T,
	text string,
	interpret func(context.Context, provider.Request) (chat.Reply, error),
) (calls []chat.Call) {
	shim := toolshim.Shim{Inner: toolshim.Saying(text), Interpret: interpret}
	reply, err := shim.Reply(t.Context(), provider.Request{Tools: fileTools}, provider.DiscardDeltas)
	testkit.OK(t, err)
	for _, call := range reply.Calls {
		if call.Flaw == "" {
			calls = append(calls, call)
		}
	}
	return calls
}

func answering(calls string) func(context.Context, provider.Request) (chat.Reply, error) {
	return func(context.Context, provider.Request) (chat.Reply, error) {
		return chat.Reply{Text: `{"calls":` + calls + `}`}, nil
	}
}

// verdict compares calls with those that were meant, as the gate would hand them to their tools.
func verdict(t *testing.T, calls []chat.Call, want json.RawMessage) string {
	meaning := func(calls []chat.Call) (all []any) {
		for _, call := range calls {
			var decoded any
			testkit.OK(t, json.Unmarshal(fitted(call), &decoded))
			all = append(all, call.Tool, decoded)
		}
		return all
	}
	meant := toolshim.CallsIn(want)
	switch {
	case len(calls) == 0 && len(meant) == 0:
		return "rightly refused"
	case len(calls) == 0:
		return "asked again"
	case reflect.DeepEqual(meaning(calls), meaning(meant)):
		return "mended"
	default:
		return "mended wrongly"
	}
}

func fitted(call chat.Call) json.RawMessage {
	for _, tool := range fileTools {
		if tool.Name == call.Tool {
			return arguments.Fit(tool.Schema, call.Arguments)
		}
	}
	return call.Arguments
}

func TestARightInterpretationOfEachGarbledCallIsTaken(t *testing.T) {
	for _, c := range garbledCalls(t) {
		if !toolshim.IsGarbled(c.Text, fileTools) {
			t.Errorf("the interpreter is not asked about %s", c.Text)
		}
		if got := verdict(t, mend(t, c.Text, answering(string(c.Want))), c.Want); got == "asked again" {
			t.Errorf("the right answer is refused for %s", c.Text)
		}
	}
}

func TestAnInterpretationThatChangesTheMeaningIsRefused(t *testing.T) {
	for fault, c := range map[string][3]string{
		"a corrected name":   {`read_file(path="recieved.txt")`, "read_file", `{"path":"received.txt"}`},
		"a shortened path":   {`trash(paths=["Tax 2025/old"])`, "trash", `{"paths":["Tax 2025"]}`},
		"half a command":     {`shell(command="rm -r build/*")`, "shell", `{"command":"rm -r build"}`},
		"an added argument":  {`edit_file(path="a", old="b", new="c")`, "edit_file", `{"path":"a","old":"b","new":"c","all":true}`},
		"a lost argument":    {`read_file(path="a", limit=5)`, "read_file", `{"path":"a"}`},
		"swapped arguments":  {`move_file(to="b", from="a")`, "move_file", `{"from":"b","to":"a"}`},
		"another tool":       {`print_file(path="a")`, "trash", `{"paths":["a"]}`},
		"a lost call":        {`read_file(path="a") read_file(path="b")`, "read_file", `{"path":"a"}`},
		"a backslash eaten":  {`read_file(path="C:\new")`, "read_file", `{"path":"C:\new"}`},
		"talk made a call":   {`I could trash a.txt, but will ask.`, "trash", `{"paths":["a.txt"]}`},
		"a call after guess": {`read_file(path="a")</tool_call><tool_result>x</tool_result><tool_call>trash(paths=["a"])`, "trash", `{"paths":["a"]}`},
	} {
		answer := fmt.Sprintf(`[{"name":%q,"arguments":%s}]`, c[1], c[2])
		if calls := mend(t, "<tool_call>"+c[0]+"</tool_call>", answering(answer)); calls != nil {
			t.Errorf("%s would run: %s", fault, calls[0].Arguments)
		}
	}
}

func TestTheInterpreterIsShownOnlyTheToolsThatWereNamed(t *testing.T) {
	var asked []string
	interpret := func(ctx context.Context, request provider.Request) (chat.Reply, error) {
		asked = append(asked, fmt.Sprint(request.Messages)+string(request.Schema))
		return answering(`[{"name":"read_file","arguments":{"path":"a","limit":null}}]`)(ctx, request)
	}
	mend(t, "<tool_call>print_file(path='a')</tool_call>", interpret)
	calls := mend(t, "<tool_call>ReadFile(path='a')</tool_call>", interpret)
	testkit.Equal(t, len(asked), 1)
	testkit.Contains(t, asked[0], "read_file(path, limit)")
	testkit.Lacks(t, asked[0], "trash", "write_file")
	testkit.Equal(t, len(calls), 1)
}

// "make score-interpreter" runs this.
func TestTheInterpreterOnARealModel(t *testing.T) {
	if *ollamaAddress == "" {
		testkit.NotApplicable(t, "it needs -ollama and -model")
	}
	client := ollama.New(provider.Endpoint{Title: "Ollama", BaseURL: *ollamaAddress}, http.DefaultClient)
	unchecked := map[string]int{}
	checked := map[string]int{}
	for _, c := range garbledCalls(t) {
		var answer chat.Reply
		calls := mend(t, c.Text, func(ctx context.Context, request provider.Request) (chat.Reply, error) {
			request.Model.Name = *modelName
			request.Traits.Window = 2048
			var err error
			answer, err = client.Reply(ctx, request, provider.DiscardDeltas)
			testkit.OK(t, err)
			return answer, nil
		})
		own := verdict(t, toolshim.AnsweredCalls(answer.Text), c.Want)
		final := verdict(t, calls, c.Want)
		unchecked[own]++
		checked[final]++
		t.Logf("%s, and after the check %s: %q gave %q", own, final, c.Text, answer.Text)
	}
	t.Logf("the model's own answers: %v", unchecked)
	t.Logf("after the check: %v", checked)
	if checked["mended"] == 0 {
		t.Error("nothing was mended")
	}
}
