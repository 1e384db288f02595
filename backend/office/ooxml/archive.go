package ooxml

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gander/backend/office/reading"
)

// These limits are for a part that is held as a tree.
const (
	maxPartBytes = 64 << 20
	maxElements  = 2_000_000
	// MaxNesting is how deep the elements of a part may be nested.
	MaxNesting = 200
)

var (
	errUnpacked = fmt.Errorf("%w: it unpacks to more than %d MB", reading.ErrTooLarge, reading.MaxUnpacked>>20)
	errElements = fmt.Errorf(
		"%w: a part may have %d elements, nested %d deep",
		reading.ErrTooLarge,
		maxElements,
		MaxNesting,
	)
)

// An Archive is the parts of an Office file, by their names in lower case.
type Archive struct {
	files map[string]*zip.File
	// unpacked counts the bytes of every part that was opened, each time, since many slides can name one part.
	unpacked uint64
}

func openArchive(data []byte) (*Archive, error) {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("%w: it is cut short, or its list of parts is broken", reading.ErrDamaged)
	}
	a := &Archive{files: map[string]*zip.File{}}
	for _, file := range reader.File {
		a.files[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	return a, nil
}

// Has reports whether there is a part of this name, in any letter case.
func (a *Archive) Has(name string) bool {
	return a.files[strings.ToLower(name)] != nil
}

// CheckSize refuses an archive that unpacks to too much.
// It can go by the stated sizes, because archive/zip reads no further than those.
func (a *Archive) CheckSize() error {
	var total uint64
	for _, file := range a.files {
		total += min(file.UncompressedSize64, reading.MaxUnpacked+1)
		if total > reading.MaxUnpacked {
			return errUnpacked
		}
	}
	return nil
}

// Open returns a part that unpacks to at most limit bytes.
func (a *Archive) Open(name string, limit uint64) (io.ReadCloser, error) {
	file := a.files[strings.ToLower(name)]
	if file == nil {
		return nil, fmt.Errorf("%w: its part %q is missing", reading.ErrDamaged, name)
	}
	if file.UncompressedSize64 > limit {
		return nil, fmt.Errorf("%w: its part %q unpacks to more than %d MB", reading.ErrTooLarge, name, limit>>20)
	}
	a.unpacked += file.UncompressedSize64
	if a.unpacked > reading.MaxUnpacked {
		return nil, errUnpacked
	}
	part, err := file.Open()
	if err != nil {
		return nil, reading.Damaged(err)
	}
	return part, nil
}

// ReadAll returns the bytes of a part.
func (a *Archive) ReadAll(name string) ([]byte, error) {
	part, err := a.Open(name, maxPartBytes)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	data, err := io.ReadAll(part)
	if err != nil {
		return nil, reading.Damaged(err)
	}
	return data, nil
}

// Parse returns a part's top element.
func (a *Archive) Parse(name string) (*Element, error) {
	part, err := a.Open(name, maxPartBytes)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	return ParseXML(part)
}

// ParseXML returns the top element of some XML.
func ParseXML(part io.Reader) (*Element, error) {
	// The standard allows UTF-8, and UTF-16 with a byte order mark, so the declared encoding adds nothing.
	decoder := xml.NewDecoder(transform.NewReader(part, unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return parseTree(decoder)
}

func parseTree(decoder *xml.Decoder) (*Element, error) {
	document := &Element{}
	open := []*Element{document}
	count := 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(document.Children) > 0 {
			return document.Children[0], nil
		}
		if err != nil {
			return nil, reading.Damaged(err)
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			child := &Element{Name: token.Name.Local, Attributes: token.Attr}
			parent.Children = append(parent.Children, child)
			open = append(open, child)
			count++
			if count > maxElements || len(open) > MaxNesting {
				return nil, errElements
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(parent.Children) == 0 {
				parent.Text = append(parent.Text, token...)
			}
		}
	}
}
