package completions

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// textField names the field that arrives in pieces, by the type of a detail. The other types arrive whole.
var textField = map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}

// A detail is one entry of OpenRouter's reasoning_details.
type detail struct {
	fields map[string]json.RawMessage
	text   strings.Builder
}

func (d *detail) get(name string) string { return gjson.ParseBytes(d.fields[name]).String() }

// A detailList joins the pieces in which a block of reasoning is streamed, because its signature holds only for the
// whole.
type detailList []*detail

func (l *detailList) add(raw json.RawMessage) {
	piece := &detail{}
	if json.Unmarshal(raw, &piece.fields) != nil || piece.fields == nil {
		return
	}
	text := piece.get(textField[piece.get("type")])
	block := l.continuedBy(piece, text)
	if block == nil {
		block = piece
		*l = append(*l, piece)
	}
	block.text.WriteString(text)
	for name, value := range piece.fields {
		if piece.get(name) != "" {
			block.fields[name] = value
		}
	}
}

// continuedBy returns the block that a piece belongs to, or nil if it begins one.
func (l detailList) continuedBy(piece *detail, text string) *detail {
	if textField[piece.get("type")] == "" {
		return nil
	}
	for i, block := range slices.Backward(l) {
		if block.get("type") != piece.get("type") || block.get("index") != piece.get("index") {
			continue
		}
		// Some models give every block the index 0, so a signature, another id or an entry in between ends one too.
		hasEntryBetween := i < len(l)-1 && l[len(l)-1].get("index") == piece.get("index")
		hasEnded := block.get("signature") != "" || hasEntryBetween
		isAnother := differIn("id", block, piece) || differIn("signature", block, piece)
		if text != "" && hasEnded || isAnother {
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
		isClaudes := block.get("type") == "reasoning.text" && strings.HasPrefix(block.get("format"), "anthropic")
		if isClaudes && block.get("signature") == "" {
			continue
		}
		fields := maps.Clone(block.fields)
		if name := textField[block.get("type")]; name != "" {
			fields[name] = jsonString(block.text.String())
		}
		entries = append(entries, jsonObject(fields))
	}
	return entries
}

// withID returns an entry that names another call.
func withID(entry json.RawMessage, id string) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(entry, &fields) != nil {
		return entry
	}
	fields["id"] = jsonString(id)
	return jsonObject(fields)
}

func jsonString(text string) json.RawMessage {
	// Encoding a string cannot fail.
	encoded, _ := json.Marshal(text)
	return encoded
}

func jsonObject(fields map[string]json.RawMessage) json.RawMessage {
	// The values were read as JSON, so encoding them cannot fail.
	encoded, _ := json.Marshal(fields)
	return encoded
}
