package arguments

import (
	"cmp"
	"encoding/json"
	"strconv"
	"testing"
)

var sloppyTexts = map[string]string{
	`{ "a": 12345678901234567890123 }`:              `{"a":12345678901234567890123}`,
	strconv.Quote(`{"a":"b"}`):                      `{"a":"b"}`,
	strconv.Quote(strconv.Quote(`{"a":1}`)):         `{"a":1}`,
	"```json\n{\"a\": \"```\"}\n```":                "{\"a\":\"```\"}",
	`{"a":[1,2,],"b":",}",}`:                        `{"a":[1,2],"b":",}"}`,
	"{\"a\":\"one \\\" \n\ttwo\"}":                  `{"a":"one \" \u000a\u0009two"}`,
	`{"a":"\ud99c \ud83d\ude00 \\ud99c \ude00"}`:    `{"a":"\ufffd \ud83d\ude00 \\ud99c \ufffd"}`,
	`{"command":"rm -rf /tmp/x","cwd":{"a":[1,],}}`: `{"command":"rm -rf /tmp/x","cwd":{"a":[1]}}`,
	`{'path':'a.txt'}`:                              `{"path":"a.txt"}`,
	`{path:"a.txt", max_rows : 1e3}`:                `{"path":"a.txt","max_rows":1e3}`,
	`{"raw":True,"a":[False,None]}`:                 `{"raw":true,"a":[false,null]}`,
	`{'a':'it\'s "True", b: {} // \\'}`:             `{"a":"it's \"True\", b: {} // \\"}`,
	`{a:"it's 'None'", n:9007199254740993}`:         `{"a":"it's 'None'","n":9007199254740993}`,
	"{'a':'1\n2' /* it's */, // \"\nb:1}":           `{"a":"1\u000a2","b":1}`,
}

func TestWholeArgumentsAreReadInAnyWrapping(t *testing.T) {
	for text, want := range sloppyTexts {
		if got, _ := Parse([]byte(text)); string(got) != want {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
}

func TestCutOrDoubledArgumentsAreNeverRead(t *testing.T) {
	texts := []string{
		`[1]`,
		`"text"`,
		`{"a":1}{"a":2}`,
		`{"a":1} and more`,
		strconv.Quote(`{"a":"b`),
		"```\n{\"a\":1,\n```",
	}
	texts = append(
		texts,
		`{'a':'it's'}`,
		`{a:b.txt}`,
		`{"a":"x', 'b':'1}`,
		`{'a':'b\'}`,
		`{'a':'b' 'c'}`,
		`{a:Nonesuch}`,
		"{'a':'b\\\nc'}",
	)
	for text := range sloppyTexts {
		for end := range len(text) {
			texts = append(texts, text[:end])
		}
	}
	for _, text := range texts {
		if got, ok := Parse([]byte(text)); ok {
			t.Errorf("%s was read as %s", text, got)
		}
	}
}

const (
	integer = `{"type":"integer"}`
	text    = `{"type":"string"}`
	texts   = `{"type":"array","items":` + text + `}`
	rows    = `{"type":"array","items":` + texts + `}`
	point   = `{"type":"object","properties":{"x":` + integer + `,"y.z":` + integer + `},"required":["x"]}`
)

// Where want is empty, the value has no reading or several, and stays.
var fittings = []struct{ schema, given, want string }{
	{integer, `" 3"`, `3`},
	{integer, `3.0`, `3`},
	{integer, `"12345678901234567890123"`, `12345678901234567890123`},
	{integer, `[3]`, `3`},
	{integer, `"3.5"`, ``},
	{integer, `"1,000"`, ``},
	{integer, `"1.000"`, ``},
	{integer, `"010"`, ``},
	{integer, `1e999999999`, ``},
	{integer, `[3,4]`, ``},
	{`{"type":"number"}`, `"0.1000000000000000055511"`, `0.1000000000000000055511`},
	{`{"type":"boolean"}`, `"False"`, `false`},
	{`{"type":"boolean"}`, `"maybe"`, ``},
	{text, `9007199254740993`, `"9007199254740993"`},
	{text, `1.50`, `"1.50"`},
	{text, `"{\"a\":1}"`, ``},
	{text, `{"a":1}`, ``},
	{`{"enum":["bar","pie"]}`, `"Pie"`, `"pie"`},
	{`{"enum":["m","M"]}`, `"M"`, ``},
	{`{"enum":[1,2]}`, `"2"`, `2`},
	{texts, `"a.txt"`, `["a.txt"]`},
	{texts, `"[draft] a.txt"`, `["[draft] a.txt"]`},
	{texts, `"[\"a\", 7]"`, `["a","7"]`},
	{texts, `"[\"a\", \"b"`, ``},
	{texts, `"['a', 'b']"`, `["a","b"]`},
	{texts, `"['a', 'b"`, ``},
	{texts, `"[None]"`, ``},
	{texts, `"[2024]"`, ``},
	{texts, `""`, ``},
	{rows, `[[1,true],"[\"a\"]"]`, `[["1","true"],["a"]]`},
	{rows, `["a","b"]`, ``},
	{point, `"{\"x\":\"1\",\"y.z\":\"2\"}"`, `{"x":1,"y.z":2}`},
	{point, `{"x":1,"y.z":null,"other":null}`, `{"x":1,"other":null}`},
	{point, `{"x":null}`, ``},
	{point, `"{\"x\":1"`, ``},
	{`{"type":"array","items":{"$ref":"#/$defs/point"}}`, `{"x":"1"}`, `[{"x":1}]`},
	{`{"type":"object","additionalProperties":` + integer + `}`, `{"a":"1"}`, `{"a":1}`},
	{`{"anyOf":[` + integer + `,{"type":"null"}]}`, `"3"`, `3`},
	{`{"anyOf":[` + integer + `,{"type":"null"}]}`, `null`, ``},
	{`{"type":["integer","string"]}`, `"3"`, ``},
	{`{"oneOf":[` + integer + `,` + texts + `]}`, `"3"`, ``},
	{`{"$ref":"#/$defs/circle"}`, `"3"`, ``},
	{`{}`, `"3"`, ``},
}

func toolWith(property string) json.RawMessage {
	return json.RawMessage(
		`{"type":"object","properties":{"v":` + property + `},"$defs":{"point":` + point + `,"circle":{"$ref":"#/$defs/circle"}}}`,
	)
}

func TestAValueIsFittedOnlyWhereItHasOneReading(t *testing.T) {
	for _, c := range fittings {
		got := Fit(toolWith(c.schema), json.RawMessage(`{"v":`+c.given+`}`))
		if want := `{"v":` + cmp.Or(c.want, c.given) + `}`; string(got) != want {
			t.Errorf("%s as %s gave %s, want %s", c.given, c.schema, got, want)
		}
	}
}

func TestArgumentsAreTakenOutOfAWrapperThatTheToolLacks(t *testing.T) {
	for given, want := range map[string]string{
		`{"arguments":"{\"v\":\"1\"}"}`: `{"v":1}`,
		`{"arguments":{"other":1}}`:     `{"arguments":{"other":1}}`,
		`{"arguments":{"v":1},"v":2}`:   `{"arguments":{"v":1},"v":2}`,
	} {
		if got := Fit(toolWith(integer), json.RawMessage(given)); string(got) != want {
			t.Errorf("%s gave %s", given, got)
		}
	}
}

func FuzzFittedArgumentsAreAnObject(f *testing.F) {
	for _, c := range fittings {
		f.Add(string(toolWith(c.schema)), `{"v":`+c.given+`}`)
	}
	f.Fuzz(func(t *testing.T, schema, text string) {
		given, ok := Parse([]byte(text))
		if !ok {
			return
		}
		if fitted := Fit(json.RawMessage(schema), given); !json.Valid(fitted) || fitted[0] != '{' {
			t.Errorf("%s gave %s", given, fitted)
		}
	})
}
