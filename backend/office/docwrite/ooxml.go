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

// template returns a file of templates/, with each {{name}} replaced by the value after that name.
func template(file string, pairs ...string) string {
	content, _ := templates.ReadFile("templates/" + file) // the tests open every one
	for i := 0; i < len(pairs); i += 2 {
		pairs[i] = "{{" + pairs[i] + "}}"
	}
	return strings.NewReplacer(pairs...).Replace(string(content))
}

const (
	relationsURI = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	officeType   = "application/vnd.openxmlformats-officedocument."
)

// legal leaves out what XML cannot hold.
func legal(text string) string {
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
	_ = xml.EscapeText(&escaped, []byte(legal(text))) // a Builder cannot fail
	return escaped.String()
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// emu converts points to the unit of drawings.
func emu(points float64) int { return max(1, int(points*12700)) }

// relations are the links from one part.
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

// An officeFile is one in the making.
type officeFile struct {
	parts map[string][]byte
	types strings.Builder
}

func newOfficeFile(main, title string, pictures map[string]picture) *officeFile {
	f := &officeFile{parts: map[string][]byte{}}
	var top relations
	top.add("officeDocument", main)
	top.add(
		"http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties",
		"docProps/core.xml",
	)
	f.relate("", top)
	f.parts["docProps/core.xml"] = []byte(xml.Header + template("core.xml", "title", escape(title)))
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
	f.parts[folder+"_rels/"+name+".rels"] = []byte(xml.Header +
		`<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` + strings.Join(links, "") + `</Relationships>`)
}

func (f *officeFile) bytes() ([]byte, error) {
	f.parts["[Content_Types].xml"] = []byte(xml.Header + template("types.xml", "parts", f.types.String()))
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

func pack(archive *zip.Writer, name string, content []byte) error {
	part, err := archive.CreateHeader(
		&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)},
	)
	if err == nil {
		_, err = part.Write(content)
	}
	return err
}

// openOffice can go by the stated sizes, because archive/zip reads no further than those.
func openOffice(data []byte, limit uint64) (*zip.Reader, error) {
	if bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) {
		return nil, errors.New(
			"it is locked with a password or in an old format; the user has to save a copy in today's format, without a password",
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
		} else if strings.HasPrefix(file.Name, "_xmlsignatures/") {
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
