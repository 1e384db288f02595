package ooxml

import (
	"encoding/binary"
	"errors"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"gander/backend/office/compound"
	"gander/backend/office/markdown"
	"gander/backend/office/reading"
)

// A controlState is what an ActiveX control shows.
type controlState struct {
	value, caption string
	// isMasked is set for a field that shows dots in place of a password.
	isMasked bool
}

// The class IDs of the controls of Microsoft Forms differ in their first group.
const (
	textBoxClass      = "{8BD21D10"
	listBoxClass      = "{8BD21D20"
	comboBoxClass     = "{8BD21D30"
	checkBoxClass     = "{8BD21D40"
	radioButtonClass  = "{8BD21D50"
	toggleButtonClass = "{8BD21D60"
)

// Control returns the ActiveX control that a control element names: a box, a radio button, a list or a text field.
func (g *Graphics) Control(from Part, e *Element) string {
	label := strings.TrimSuffix("A control, "+e.Attr("name"), ", ")
	part, err := g.Archive.Part(from.Link(e, "id").Target)
	if err != nil {
		return unreadable(label, err)
	}
	class, _, _ := strings.Cut(strings.ToUpper(part.Root.Attr("classid")), "-")
	switch class {
	case textBoxClass, listBoxClass, comboBoxClass, checkBoxClass, radioButtonClass, toggleButtonClass:
	default:
		return markdown.Mark("Control", e.Attr("name"))
	}
	state, err := g.controlState(part)
	switch {
	case err != nil:
		return unreadable(label, err)
	case class == checkBoxClass || class == toggleButtonClass:
		return strings.TrimSpace(markdown.Box(state.value == "1") + " " + state.caption)
	case class == radioButtonClass:
		return strings.TrimSpace(markdown.RadioButton(state.value == "1") + " " + state.caption)
	case state.value == "":
		return "[Empty field]"
	case state.isMasked:
		return "[Password field]"
	case class == textBoxClass:
		return markdown.Mark("Field", state.value)
	}
	return markdown.Mark("Chosen", state.value)
}

// controlState reads a control's properties, which are in its XML or in a binary part.
func (g *Graphics) controlState(part Part) (controlState, error) {
	name := part.Target("activeXControlBinary")
	if name == "" {
		values := map[string]string{}
		for _, property := range part.Root.All("ocxPr") {
			values[property.Attr("name")] = property.Attr("value")
		}
		isMasked := strings.Trim(values["PasswordChar"], "0") != ""
		return controlState{value: values["Value"], caption: values["Caption"], isMasked: isMasked}, nil
	}
	data, err := g.Archive.ReadAll(name)
	if err != nil {
		return controlState{}, err
	}
	if part.Root.Attr("persistence") != "persistStorage" {
		const classIDBytes = 16
		return parseMorphData(data[min(classIDBytes, len(data)):])
	}
	storage, err := compound.Open(data)
	if err != nil {
		return controlState{}, err
	}
	return parseMorphData(storage.Stream("contents"))
}

var errControl = reading.Damaged(errors.New("its properties are cut short"))

// morphDataSizes gives, for each bit of a control's mask, how many bytes that property has in the data block.
var morphDataSizes = [...]int{
	4, 4, 4, 4, 1, 1, 1, 1, 0, 2, 4, 2, 2, 2, 2, 2, 1, 1, 1, 0, 1, 1, 4, 4, 4, 4, 4, 2, 2, 2, 0, 0, 4,
}

// parseMorphData reads the MorphDataControl structure of [MS-OFORMS]: a mask of the properties that are there, their
// numbers, each aligned to its size, and then the control's size and its strings.
func parseMorphData(data []byte) (controlState, error) {
	const (
		maskOffset, headerBytes                    = 4, 12
		sizeBit, passwordBit, valueBit, captionBit = 8, 9, 22, 23
		sizeBytes                                  = 8
		// oneBytePerLetter is the top bit of a string's length.
		oneBytePerLetter = 1 << 31
	)
	if len(data) < headerBytes {
		return controlState{}, errControl
	}
	mask := binary.LittleEndian.Uint64(data[maskOffset:])
	offset := headerBytes
	// take returns the next bytes, or nil if there are too few.
	take := func(count, alignment int) []byte {
		start := (offset + alignment - 1) / alignment * alignment
		if count > len(data)-start {
			return nil
		}
		offset = start + count
		return data[start:offset]
	}
	var numbers [len(morphDataSizes)]uint32
	for bit, size := range morphDataSizes {
		if mask>>bit&1 == 0 || size == 0 {
			continue
		}
		var number [4]byte
		if copy(number[:], take(size, size)) < size {
			return controlState{}, errControl
		}
		numbers[bit] = binary.LittleEndian.Uint32(number[:])
	}
	if mask>>sizeBit&1 == 1 && take(sizeBytes, 4) == nil {
		return controlState{}, errControl
	}
	var texts []string
	for _, length := range []uint32{numbers[valueBit], numbers[captionBit]} {
		count := int(length &^ oneBytePerLetter)
		encoded := take(count, 4)
		decoder := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
		if length&oneBytePerLetter != 0 {
			decoder = charmap.Windows1252.NewDecoder()
		}
		text, err := decoder.Bytes(encoded)
		if err != nil || len(encoded) < count {
			return controlState{}, errControl
		}
		texts = append(texts, string(text))
	}
	return controlState{value: texts[0], caption: texts[1], isMasked: numbers[passwordBit] != 0}, nil
}
