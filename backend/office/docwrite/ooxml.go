package docwrite

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

//go:embed templates
var templates embed.FS

// A blanks value holds the text for each {{name}} in a template.
type blanks map[string]string

// template returns a file of templates/ with its blanks filled in.
func template(file string, values blanks) string {
	// The files are embedded, and the tests open every one.
	content, _ := templates.ReadFile("templates/" + file)
	var pairs []string
	for name, value := range values {
		pairs = append(pairs, "{{"+name+"}}", value)
	}
	return strings.NewReplacer(pairs...).Replace(string(content))
}

const (
	relationsURI        = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	packageRelationsURI = "http://schemas.openxmlformats.org/package/2006/relationships"
	officeType          = "application/vnd.openxmlformats-officedocument."
)

// validXML leaves out what XML cannot hold.
func validXML(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\v' || r == '\f':
			return ' '
		case r < ' ' && r != '\t' && r != '\n', r == 0xFFFE, r == 0xFFFF:
			return -1
		}
		return r
	}, text)
}

func escape(text string) string {
	var escaped strings.Builder
	// Writing to a Builder cannot fail.
	_ = xml.EscapeText(&escaped, []byte(validXML(text)))
	return escaped.String()
}

// when returns text if the condition holds, and otherwise "".
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// emu converts points to the unit of drawings.
func emu(points float64) int { return max(1, int(points*12700)) }

// A relations value lists the links from one part of an Office file.
type relations []string

func (r *relations) add(kind, target string) (id string) {
	id = fmt.Sprintf("rId%d", len(*r)+1)
	external := when(kind == "hyperlink", ` TargetMode="External"`)
	if !strings.Contains(kind, "/") {
		kind = relationsURI + "/" + kind
	}
	*r = append(*r, fmt.Sprintf(`<Relationship Id="%s" Type="%s" Target="%s"%s/>`, id, kind, escape(target), external))
	return id
}

// An officeFile collects the parts of a new Word or PowerPoint file.
type officeFile struct {
	parts map[string][]byte
	types strings.Builder
}

func newOfficeFile(main, title string, pictures map[string]picture) *officeFile {
	f := &officeFile{parts: map[string][]byte{}}
	var top relations
	top.add("officeDocument", main)
	top.add(packageRelationsURI+"/metadata/core-properties", "docProps/core.xml")
	f.relate("", top)
	f.parts["docProps/core.xml"] = []byte(xml.Header + template("core.xml", blanks{"title": escape(title)}))
	for _, p := range pictures {
		f.parts[path.Dir(main)+"/media/"+p.name] = p.data
	}
	return f
}

func (f *officeFile) add(name, kind, content string, links relations) {
	f.parts[name] = []byte(xml.Header + content)
	fmt.Fprintf(&f.types, `<Override PartName="/%s" ContentType="%s%s+xml"/>`, name, officeType, kind)
	if len(links) > 0 {
		f.relate(name, links)
	}
}

func (f *officeFile) relate(from string, links relations) {
	folder, name := path.Split(from)
	content := `<Relationships xmlns="` + packageRelationsURI + `">` + strings.Join(links, "") + `</Relationships>`
	f.parts[folder+"_rels/"+name+".rels"] = []byte(xml.Header + content)
}

func (f *officeFile) bytes() ([]byte, error) {
	f.parts["[Content_Types].xml"] = []byte(xml.Header + template("types.xml", blanks{"parts": f.types.String()}))
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(f.parts)) {
		if err := pack(archive, name, f.parts[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

// pack adds a part to an archive. Its date is fixed, so that the same content always makes the same file.
func pack(archive *zip.Writer, name string, content []byte) error {
	epoch := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)
	part, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: epoch})
	if err == nil {
		_, err = part.Write(content)
	}
	return err
}

// repack returns a copy of an archive in which some parts have new content. The others are copied as they are.
func repack(archive *zip.Reader, changed map[*zip.File][]byte) ([]byte, error) {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, part := range archive.File {
		var err error
		if content, isChanged := changed[part]; isChanged {
			err = pack(writer, part.Name, content)
		} else {
			err = writer.Copy(part)
		}
		if err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return packed.Bytes(), err
}

// openOffice opens an Office file that is safe to change, and that unpacks to no more than limit bytes.
// It can go by the stated sizes, because archive/zip reads no further than those.
func openOffice(data []byte, limit uint64) (*zip.Reader, error) {
	if bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) {
		return nil, errors.New(
			"it is locked with a password or in an old format; " +
				"the user has to save a copy in today's format, without a password",
		)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("it is damaged, or not an Office file")
	}
	var total uint64
	for _, file := range archive.File {
		total += min(file.UncompressedSize64, limit+1)
		if total > limit {
			return nil, fmt.Errorf("it unpacks to more than the limit of %d MB", limit>>20)
		}
		if strings.HasPrefix(file.Name, "_xmlsignatures/") {
			return nil, errors.New("it is digitally signed, and a change would break the signature")
		}
	}
	return archive, nil
}

func unpack(file *zip.File) ([]byte, error) {
	part, err := file.Open()
	if err != nil {
		return nil, damaged(err)
	}
	defer part.Close()
	content, err := io.ReadAll(part)
	if err != nil {
		return nil, damaged(err)
	}
	return content, nil
}

func damaged(cause error) error { return fmt.Errorf("it is damaged: %w", cause) }
