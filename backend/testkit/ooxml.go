package testkit

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
)

// OfficeFile returns a Word, Excel or PowerPoint file that has the given parts, and starts from the one named main.
func OfficeFile(t testing.TB, main string, parts map[string]string) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	add := func(name, content string) {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		OK(t, err)
		_, err = io.WriteString(part, content)
		OK(t, err)
	}
	add("_rels/.rels", OfficeLinks("main officeDocument "+main))
	for name, content := range parts {
		add(name, content)
	}
	OK(t, archive.Close())
	return out.Bytes()
}

// OfficeLinks returns a part's list of relationships. Each is given as its ID, kind and target, with spaces between.
func OfficeLinks(links ...string) string {
	var out strings.Builder
	for _, link := range links {
		words := strings.Fields(link)
		mode := "Internal"
		if strings.Contains(words[2], ":") {
			mode = "External"
		}
		const format = `<Relationship Id=%q Type="kinds/%s" Target=%q TargetMode=%q/>`
		fmt.Fprintf(&out, format, words[0], words[1], words[2], mode)
	}
	return "<Relationships>" + out.String() + "</Relationships>"
}
