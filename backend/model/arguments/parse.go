// Package arguments takes a call's arguments in the sloppy forms that models write them in.
// It is lenient about form and strict about meaning: what could be read in two ways stays as it
// is, for the tool to refuse, and nothing that was cut short is ever completed.
package arguments

import (
	"bytes"
	"encoding/json"
	"regexp"

	"github.com/tailscale/hujson"
)

// maxEncodings is how often a value may have been put into a string.
const maxEncodings = 3

// fenced matches a code block of Markdown that is closed, with nothing around it.
var fenced = regexp.MustCompile("(?s)^```[A-Za-z0-9]*\\s*(.*?)\\s*```$")

// Parse returns the JSON object that text stands for, in the form in which the store keeps it.
// It reports false if text is not one whole object.
func Parse(text []byte) (json.RawMessage, bool) {
	value := decode(text)
	if !bytes.HasPrefix(value, []byte("{")) {
		return nil, false
	}
	return RepairUnicode(value), true
}

// decode returns the JSON value in text, out of any strings that it was encoded in, or nil.
func decode(text []byte) json.RawMessage {
	for range maxEncodings {
		value := parseLeniently(text)
		var inner string
		if !bytes.HasPrefix(value, []byte(`"`)) || json.Unmarshal(value, &inner) != nil {
			return value
		}
		text = []byte(inner)
	}
	return nil
}

// parseLeniently returns text as compact JSON, or nil. It forgives a fence, trailing commas, comments
// and what respell rewrites, none of which hides a missing end.
func parseLeniently(text []byte) json.RawMessage {
	if value := compact(text); value != nil {
		return value
	}
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if match := fenced.FindSubmatch(text); match != nil {
		text = match[1]
	}
	// The lenient parser recurses without a limit.
	const maxBrackets = 100_000
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return compact(text)
	}
	standard, err := hujson.Standardize(respell(text))
	if err != nil {
		return nil
	}
	return compact(standard)
}

// compact returns valid JSON as Marshal writes it, so that a request is the same after a restart. Otherwise it returns
// nil.
func compact(text []byte) json.RawMessage {
	if len(text) == 0 {
		return nil
	}
	value, err := json.Marshal(json.RawMessage(text))
	if err != nil {
		return nil
	}
	return value
}
