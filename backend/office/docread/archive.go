package docread

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
)

// An archive is the parts of an Office file, by their names in lower case.
type archive struct {
	files map[string]*zip.File
	// spent counts what has been unpacked, since many slides can name one part.
	spent uint64
}

func openArchive(data []byte) (*archive, error) {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("%w: it is cut short, or its list of parts is broken", ErrDamaged)
	}
	a := &archive{files: map[string]*zip.File{}}
	for _, file := range reader.File {
		a.files[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	return a, nil
}

var errUnpacked = fmt.Errorf("%w: it unpacks to more than %d MB", ErrTooLarge, maxUnpacked>>20)

// checkSize can go by the stated sizes, because archive/zip reads no further than those.
func (a *archive) checkSize() error {
	var total uint64
	for _, file := range a.files {
		total += min(file.UncompressedSize64, maxUnpacked+1)
		if total > maxUnpacked {
			return errUnpacked
		}
	}
	return nil
}

func (a *archive) open(name string, limit uint64) (io.ReadCloser, error) {
	file := a.files[strings.ToLower(name)]
	if file == nil {
		return nil, fmt.Errorf("%w: its part %q is missing", ErrDamaged, name)
	} else if file.UncompressedSize64 > limit {
		return nil, fmt.Errorf("%w: its part %q unpacks to more than %d MB", ErrTooLarge, name, limit>>20)
	} else if a.spent += file.UncompressedSize64; a.spent > maxUnpacked {
		return nil, errUnpacked
	}
	part, err := file.Open()
	if err != nil {
		return nil, damaged(err)
	}
	return part, nil
}

// tree returns a part's top element.
func (a *archive) tree(name string) (*element, error) {
	part, err := a.open(name, maxPartBytes)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	decoder := xml.NewDecoder(part)
	open := []*element{{}}
	for count := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(open[0].children) > 0 {
			return open[0].children[0], nil
		} else if err != nil {
			return nil, damaged(err)
		}
		switch parent := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			child := &element{name: token.Name.Local, attributes: token.Attr}
			parent.children = append(parent.children, child)
			open = append(open, child)
			count++
			if count > maxElements || len(open) > maxNesting {
				return nil, fmt.Errorf(
					"%w: a part may have %d elements, nested %d deep",
					ErrTooLarge,
					maxElements,
					maxNesting,
				)
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(parent.children) == 0 {
				parent.text = append(parent.text, token...)
			}
		}
	}
}

// A link leads from a part to another, or to an address.
type link struct{ id, kind, target string }

type links []link

// links returns those of a part, or for "" those of the file. A part need not have any.
func (a *archive) links(from string) (found links) {
	folder, name := path.Split(from)
	list, _ := a.tree(folder + "_rels/" + name + ".rels")
	for _, entry := range list.all("Relationship") {
		target := entry.get("Target")
		if rest, absolute := strings.CutPrefix(target, "/"); absolute {
			target = rest
		} else if entry.get("TargetMode") != "External" {
			target = path.Join(folder, target)
		}
		found = append(found, link{entry.get("Id"), path.Base(entry.get("Type")), target})
	}
	return found
}

// from returns where an element's r:id leads.
func (l links) from(e *element) string {
	for _, attribute := range e.attributes {
		if attribute.Name.Local == "id" && attribute.Name.Space != "" {
			for _, link := range l {
				if link.id == attribute.Value {
					return link.target
				}
			}
		}
	}
	return ""
}

// linked returns the first part of a kind, or nil if there is none.
func (a *archive) linked(l links, kind string) (*element, error) {
	for _, link := range l {
		if link.kind == kind {
			return a.tree(link.target)
		}
	}
	return nil, nil
}

// An element is XML without its namespaces. A nil one is empty, so that look-ups can be chained.
type element struct {
	name       string
	attributes []xml.Attr
	children   []*element
	text       []byte
}

// at follows a path of children's names.
func (e *element) at(names ...string) *element {
	if e == nil || len(names) == 0 {
		return e
	}
	for _, child := range e.children {
		if child.name == names[0] {
			return child.at(names[1:]...)
		}
	}
	return nil
}

// all returns the elements of a name at any depth, but none from within another.
func (e *element) all(name string) (found []*element) {
	if e == nil {
		return nil
	}
	for _, child := range e.children {
		if child.name == name {
			found = append(found, child)
		} else {
			found = append(found, child.all(name)...)
		}
	}
	return found
}

func (e *element) get(attribute string) string {
	if e != nil {
		for _, other := range e.attributes {
			if other.Name.Local == attribute {
				return other.Value
			}
		}
	}
	return ""
}

func (e *element) number(attribute string, otherwise int) int {
	if number, err := strconv.Atoi(e.get(attribute)); err == nil {
		return number
	}
	return otherwise
}

func isTrue(value string) bool { return value == "1" || value == "true" || value == "on" }
