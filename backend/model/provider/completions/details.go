package completions

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// wordsField names the field that arrives in pieces, by the type of a detail. The other types arrive whole.
var wordsField = map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}

// A detail is one entry of OpenRouter's reasoning_details.
type detail struct {
	fields map[string]json.RawMessage
	words  strings.Builder
}

func (d *detail) get(name string) string { return gjson.ParseBytes(d.fields[name]).String() }

// A detailList joins the pieces in which a block of reasoning is streamed, because its signature holds only for the whole.
type detailList []*detail

func (l *detailList) add(raw json.RawMessage) {
	piece := &detail{}
	if json.Unmarshal(raw, &piece.fields) != nil || piece.fields == nil {
		return
	}
	words := piece.get(wordsField[piece.get("type")])
	block := l.continuedBy(piece, words)
	if block == nil {
		block = piece
		*l = append(*l, piece)
	}
	block.words.WriteString(words)
	for name, value := range piece.fields {
		if piece.get(name) != "" {
			block.fields[name] = value
		}
	}
}

// continuedBy returns the block that a piece belongs to, or nil if it begins one.
func (l detailList) continuedBy(piece *detail, words string) *detail {
	if wordsField[piece.get("type")] == "" {
		return nil
	}
	for i, block := range slices.Backward(l) {
		if block.get("type") != piece.get("type") || block.get("index") != piece.get("index") {
			continue
		}
		// Some models give every block the index 0, so a signature, another id or an entry in between ends one too.
		hasEnded := block.get("signature") != "" || i < len(l)-1 && l[len(l)-1].get("index") == piece.get("index")
		if words != "" && hasEnded || differIn("id", block, piece) || differIn("signature", block, piece) {
			return nil
		}
		return block
	}
	return nil
}

// differIn reports whether both have a field, with different values.
func differIn(name string, a, b *detail) bool {
	return a.get(name) != "" && b.get(name) != "" && a.get(name) != b.get(name)
}

// joined returns the entries as they go back.
func (l detailList) joined() (entries []json.RawMessage) {
	for _, block := range l {
		// Claude refuses thinking that was cut off before it was signed.
		if block.get("type") == "reasoning.text" && strings.HasPrefix(block.get("format"), "anthropic") &&
			block.get("signature") == "" {
			continue
		}
		fields := maps.Clone(block.fields)
		if name := wordsField[block.get("type")]; name != "" {
			fields[name], _ = json.Marshal(block.words.String()) // Any text can be written.
		}
		entry, _ := json.Marshal(fields) // They were read as JSON.
		entries = append(entries, entry)
	}
	return entries
}

// withID returns an entry that names another call.
func withID(entry json.RawMessage, id string) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(entry, &fields) != nil {
		return entry
	}
	fields["id"], _ = json.Marshal(id) // Any text can be written.
	renamed, _ := json.Marshal(fields) // They were read as JSON.
	return renamed
}
