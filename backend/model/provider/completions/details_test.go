package completions

import (
	"encoding/json"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestPiecesOfReasoningAreJoinedIntoTheirBlocks(t *testing.T) {
	// T and S stand for the types of a text and a summary, and E for that of an encrypted entry.
	expand := strings.NewReplacer(
		"T",
		`"type":"reasoning.text"`,
		"S",
		`"type":"reasoning.summary"`,
		"E",
		`"type":"reasoning.encrypted"`,
	).Replace
	for name, c := range map[string]struct{ pieces, want string }{
		"two indexes": {
			`[{T,"index":0,"text":"a"},{T,"index":1,"text":"x"},{T,"index":0,"text":"b"},{T,"index":0,"signature":"s"}]`,
			`[{"index":0,"signature":"s","text":"ab",T},{"index":1,"text":"x",T}]`,
		},
		"two signed blocks under one index": {
			`[{T,"text":"a"},{T,"signature":"s"},{T,"text":"b"},{T,"text":"","signature":"t"}]`,
			`[{"signature":"s","text":"a",T},{"signature":"t","text":"b",T}]`,
		},
		"summaries around encrypted entries": {
			`[{S,"summary":"a"},{S,"summary":"b"},{E,"data":"1"},{E,"data":"2"},{S,"summary":"c"}]`,
			`[{"summary":"ab",S},{"data":"1",E},{"data":"2",E},{"summary":"c",S}]`,
		},
		"thinking that is not shown": {`[{T,"signature":"s"}]`, `[{"signature":"s","text":"",T}]`},
		"cut off unsigned":           {`[{T,"format":"anthropic-claude-v1","text":"a"}]`, `null`},
		"no objects":                 {`[null,3,"a"]`, `null`},
	} {
		t.Run(name, func(t *testing.T) {
			var pieces []json.RawMessage
			testkit.OK(t, json.Unmarshal([]byte(expand(c.pieces)), &pieces))
			var details detailList
			for _, piece := range pieces {
				details.add(piece)
			}
			got, err := json.Marshal(details.joined())
			testkit.OK(t, err)
			testkit.Equal(t, string(got), expand(c.want))
		})
	}
}
