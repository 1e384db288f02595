package testkit

import (
	"encoding/json"
	"strings"
	"testing"
)

// Every other test leans on the model's strictness.
func TestTheModelRefusesWhatProvidersRefuse(t *testing.T) {
	const (
		call   = `{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"ls","arguments":"{}"}}]}`
		result = `{"role":"tool","tool_call_id":"a","content":"ok"}`
		user   = `{"role":"user","content":"Hi"}`
		valid  = `{"model":"m","messages":[` + user + `,` + call + `,` + result + `],` +
			`"tools":[{"function":{"name":"offered","parameters":{"type":"object","properties":{}}}}]}`
	)
	check := func(text string) error {
		var request Request
		OK(t, json.Unmarshal([]byte(text), &request))
		return request.Check()
	}
	OK(t, check(valid))
	for _, c := range []struct{ old, broken, reason string }{
		{result, user, "unanswered"},
		{result, result + "," + result, "no waiting call"},
		{`"tool_call_id":"a"`, `"tool_call_id":"b"`, "no waiting call"},
		{result, result + "," + call + "," + result, "call id"},
		{`"id":"a"`, `"id":""`, "call id"},
		{`"ls"`, `"a.b"`, "called name"},
		{`"offered"`, `"9 lives"`, "tool name"},
		{`"{}"`, `"{\"a\":"`, "not a JSON object"},
		{`,"properties":{}`, "", "properties"},
		{`"Hi"`, `" "`, "empty"},
	} {
		if err := check(
			strings.Replace(valid, c.old, c.broken, 1),
		); err == nil ||
			!strings.Contains(err.Error(), c.reason) {
			t.Errorf("with %s the refusal is %v, want %q", c.broken, err, c.reason)
		}
	}
}
