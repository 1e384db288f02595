package mailfile

import (
	"gander/backend/office/compound"
)

// presetRTF is what the window of the compression holds at the start.
const presetRTF = `{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript \fdecor ` +
	`MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0` + "\r\n" +
	`\par \pard\plain\f0\fs20\b\i\u\tab\tx`

// decompressRTF follows [MS-OXRTFCP]. The result is at most nine times as large.
func decompressRTF(data compound.Bytes) ([]byte, error) {
	const headerSize, windowSize = 16, 4096
	if string(data.Slice(8, 4)) == "MELA" {
		return data.From(headerSize), nil
	}
	out := []byte(presetRTF)
	for at := headerSize; at < len(data); {
		// Each bit says whether a byte follows, or a reference to earlier ones.
		references := data[at]
		at++
		for bit := 0; bit < 8 && at < len(data); bit++ {
			if references&(1<<bit) == 0 {
				out = append(out, data[at])
				at++
				continue
			}
			reference := data.Uint8(at)<<8 | data.Uint8(at+1)
			at += 2
			distance := (len(out) - reference>>4) & (windowSize - 1)
			if distance == 0 {
				return out[len(presetRTF):], nil
			}
			for range reference&0xF + 2 {
				out = append(out, byte(compound.Bytes(out).Uint8(len(out)-distance)))
			}
		}
	}
	if len(out)-len(presetRTF) < data.Uint32(4) {
		return nil, compound.CutShort("compressed text")
	}
	return out[len(presetRTF):], nil
}
