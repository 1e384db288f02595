// Package officeart reads the drawings in .doc and .ppt files, as [MS-ODRAW] describes them.
// A .ppt file is made of the same kind of records throughout.
package officeart

import (
	"errors"
	"strconv"
	"strings"

	"gander/backend/office/compound"
	"gander/backend/office/richtext"
)

// These are the types of the records that are read.
const (
	TypePictureStore  = 0xF001
	TypeDrawing       = 0xF002
	TypeGroup         = 0xF003
	TypeShape         = 0xF004
	TypeStoredPicture = 0xF007
	TypeShapeID       = 0xF00A
	TypeClientText    = 0xF00D
	TypeChildAnchor   = 0xF00F
	TypeClientData    = 0xF011

	typeProperties     = 0xF00B
	typeMoreProperties = 0xF122
)

// MaxNesting is how deep groups of shapes are followed.
const MaxNesting = 50

// HeaderSize is the size of what stands before a record's data.
const HeaderSize = 8

// A Record holds either data or other records. The zero value is empty, so that look-ups can be chained.
type Record struct {
	Type, Instance int
	Data           compound.Bytes
}

// At returns the record at an offset.
func At(data compound.Bytes, offset int) Record {
	return Record{
		Type:     data.Uint16(offset + 2),
		Instance: data.Uint16(offset) >> 4,
		Data:     data.Slice(offset+HeaderSize, data.Uint32(offset+4)),
	}
}

// Children returns the records within a record.
func (r Record) Children() (children []Record) {
	for at := 0; at+HeaderSize <= len(r.Data); {
		child := At(r.Data, at)
		children = append(children, child)
		at += HeaderSize + len(child.Data)
	}
	return children
}

// All returns the children of a type.
func (r Record) All(recordType int) (found []Record) {
	for _, child := range r.Children() {
		if child.Type == recordType {
			found = append(found, child)
		}
	}
	return found
}

// Child follows a path of types, and takes the first child of each.
func (r Record) Child(path ...int) Record {
	for _, recordType := range path {
		found := r.All(recordType)
		if len(found) == 0 {
			return Record{}
		}
		r = found[0]
	}
	return r
}

// Shapes returns the record itself if it is a shape, or else all shapes in the group that it is.
func (r Record) Shapes() []Record { return r.shapes(MaxNesting) }

func (r Record) shapes(levels int) (found []Record) {
	if r.Type == TypeShape {
		return []Record{r}
	}
	if r.Type == TypeGroup && levels > 0 {
		for _, child := range r.Children() {
			found = append(found, child.shapes(levels-1)...)
		}
	}
	return found
}

// These are the IDs of the properties of a shape that are read.
const (
	PropertyWordArt = 0x0C0
	PropertyIsTable = 0x39F

	propertyPicture     = 0x104
	propertyDescription = 0x381
	propertyGroupFlags  = 0x3BF
)

// Property returns a shape's property as a number, and its data if it has any.
func (r Record) Property(id int) (int, compound.Bytes) {
	const entrySize, hasData, idBits = 6, 0x8000, 0x3FFF
	for _, table := range append(r.All(typeProperties), r.All(typeMoreProperties)...) {
		dataAt := table.Instance * entrySize
		for at := 0; at < min(table.Instance*entrySize, len(table.Data)); at += entrySize {
			key, value := table.Data.Uint16(at), table.Data.Uint32(at+2)
			var data compound.Bytes
			if key&hasData != 0 {
				data = table.Data.Slice(dataAt, value)
				dataAt += value
			}
			if key&idBits == id {
				return value, data
			}
		}
	}
	return 0, nil
}

// TextProperty returns a shape's property that is text.
func (r Record) TextProperty(id int) string {
	_, data := r.Property(id)
	return strings.TrimRight(data.UTF16(), "\x00")
}

// IsHidden reports whether a shape is switched off.
func (r Record) IsHidden() bool {
	const hiddenAndSaidSo = 0x20002
	flags, _ := r.Property(propertyGroupFlags)
	return flags&hiddenAndSaidSo == hiddenAndSaidSo
}

// Description returns the text that describes a shape to those who cannot see it.
func (r Record) Description() string { return r.TextProperty(propertyDescription) }

// A Store holds the pictures of a document.
type Store struct {
	// Entries are records of [TypeStoredPicture].
	Entries []Record
	// Stream holds the pictures that are not within their entries.
	Stream compound.Bytes
}

// Mark returns the mark of the picture that a shape shows, or "" if it shows none.
func (s Store) Mark(document *richtext.Document, shape Record) string {
	number, _ := shape.Property(propertyPicture)
	if number < 1 || number > len(s.Entries) {
		return ""
	}
	load := func() ([]byte, error) { return s.Load(s.Entries[number-1]) }
	return document.Picture(strconv.Itoa(number), shape.Description(), load)
}

// Load returns the bytes of an entry's picture.
func (s Store) Load(entry Record) ([]byte, error) {
	const entrySize, idSize = 36, 16
	const jpeg, png, tiff, otherJPEG = 0xF01D, 0xF01E, 0xF029, 0xF02A
	picture := At(entry.Data, entrySize+entry.Data.Uint8(33))
	if picture.Type == 0 {
		picture = At(s.Stream, entry.Data.Uint32(28))
	}
	switch picture.Type {
	case jpeg, png, tiff, otherJPEG:
		// One or two IDs and a tag stand before the picture.
		return picture.Data.From(idSize*(1+picture.Instance&1) + 1), nil
	}
	return nil, errors.New("it is a drawing in a format of Windows, such as WMF")
}
