package xls

import (
	"bytes"
	"fmt"
	"strings"

	"gander/backend/office/compound"
	"gander/backend/office/markdown"
)

// These are the types of objects that are told apart.
const (
	objectChart    = 0x05
	objectPicture  = 0x08
	objectCheckBox = 0x0B
	objectRadio    = 0x0C
	objectList     = 0x12
	objectNote     = 0x19
)

// An object floats above the cells.
type object struct {
	kind, id  int
	isChecked bool
	text      string
}

func readObject(data compound.Bytes) object {
	// Excel keeps a box's state in the later of these parts, and LibreOffice in the earlier.
	const box, boxData = 0x0A, 0x12
	found := object{kind: data.Uint16(4), id: data.Uint16(6)}
	for at := 0; at < len(data); at += 4 + data.Uint16(at+2) {
		if part := data.Uint16(at); part == box || part == boxData {
			found.isChecked = data.Uint16(at+4) == 1
		}
	}
	return found
}

// extras describes the objects other than notes, and what else is not converted.
func (s *sheet) extras() (extras []string) {
	counts := map[int]int{}
	for _, o := range s.objects {
		counts[o.kind]++
		text := markdown.OneLine(o.text)
		switch {
		case o.kind == objectCheckBox:
			extras = append(extras, markdown.Box(o.isChecked)+" "+text)
		case o.kind == objectRadio:
			extras = append(extras, markdown.RadioButton(o.isChecked)+" "+text)
		case o.kind != objectNote && text != "":
			extras = append(extras, "Text box: "+text)
		}
	}
	for _, unread := range []struct {
		kind int
		name string
	}{{objectChart, "Charts"}, {objectPicture, "Pictures"}, {objectList, "List boxes"}} {
		if counts[unread.kind] > 0 {
			extras = append(extras, fmt.Sprintf("%s that are not shown: %d", unread.name, counts[unread.kind]))
		}
	}
	if s.hasConditionalFormats {
		extras = append(extras, "Colours that depend on a condition are not shown")
	}
	return extras
}

// A link leads from an area of cells to a web address.
type link struct {
	area    compound.Bytes
	address string
}

// urlMoniker is the class ID that stands before a web address.
var urlMoniker = []byte("\xE0\xC9\xEA\x79\xF9\xBA\xCE\x11\x8C\x82\x00\xAA\x00\x4B\xA9\x0B")

// linkAddress returns "" for a link to a file or to a place in the workbook.
func linkAddress(data compound.Bytes) string {
	_, after, _ := bytes.Cut(data, urlMoniker)
	moniker := compound.Bytes(after)
	address, _, _ := strings.Cut(moniker.Slice(4, moniker.Uint32(0)).UTF16(), "\x00")
	return address
}
