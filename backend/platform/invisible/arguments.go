package invisible

import (
	"encoding/json"
	"regexp"
	"strings"
)

// MarkerParts are what gives a marker away, also one that was copied wrongly.
var MarkerParts = []string{markerStart, "<U+", "invisible characters removed"}

var (
	jsonString  = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	wholeMarker = regexp.MustCompile(regexp.QuoteMeta(markerStart) + `[0-9A-F]{4,6}` + markerEnd)
)

// RestoreInJSON is [Restore] for each string in JSON, where a marker may be escaped and its character may have to be.
func RestoreInJSON(raw json.RawMessage) json.RawMessage {
	if !strings.Contains(string(raw), "U+") {
		return raw
	}
	return jsonString.ReplaceAllFunc(raw, func(quoted []byte) []byte {
		var value string
		if json.Unmarshal(quoted, &value) != nil {
			return quoted
		}
		// A string can always be encoded.
		restored, _ := json.Marshal(Restore(value))
		return restored
	})
}

// AsIn takes [Restore] back for the markers that a file itself spells out, unless it holds their characters too.
func AsIn(file, restored string) string {
	for _, spelled := range wholeMarker.FindAllString(file, -1) {
		if character := Restore(spelled); !strings.Contains(file, character) {
			restored = strings.ReplaceAll(restored, character, spelled)
		}
	}
	return restored
}
