// Package codepage decodes text by the number that Windows gives its encoding.
package codepage

import (
	"fmt"

	"golang.org/x/text/encoding/htmlindex"

	"gander/backend/platform/text"
)

// Western is the code page of a file that names none.
const Western = 1252

var names = map[int]string{
	866: "ibm866", 932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 10000: "macintosh",
	10007: "x-mac-cyrillic", 20866: "koi8-r", 21866: "koi8-u", 50220: "iso-2022-jp", 50221: "iso-2022-jp",
	51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030", 65001: "utf-8",
}

func nameOf(page int) string {
	const beforeISO, lastISO = 28590, 28606
	if name, isNamed := names[page]; isNamed {
		return name
	}
	if beforeISO < page && page <= lastISO {
		return fmt.Sprintf("iso-8859-%d", page-beforeISO)
	}
	return fmt.Sprintf("windows-%d", page)
}

// Decode guesses the encoding if the code page is unknown.
func Decode(raw []byte, page int) string {
	// The encodings of Japanese mail use only the bytes of ASCII.
	if text.IsASCII(raw) && page/10 != 5022 {
		return string(raw)
	}
	return DecodeNamed(raw, nameOf(page))
}

// DecodeNamed takes the name of a charset, and guesses if it is unknown. What is no text at all stays as it is.
func DecodeNamed(raw []byte, charset string) string {
	if encoding, err := htmlindex.Get(charset); err == nil {
		if decoded, err := encoding.NewDecoder().Bytes(raw); err == nil {
			return string(decoded)
		}
	}
	if file, err := text.Decode(raw); err == nil {
		return file.Text
	}
	return string(raw)
}
