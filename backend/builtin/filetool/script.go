package filetool

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/platform/text"
)

const byteOrderMark = "\uFEFF"

// markIfScript gives a PowerShell script a byte order mark with its first accent, or Windows would misread that.
// A script that begins with "#!" is for another system, which needs those two characters first.
func markIfScript(path string, old, data []byte) []byte {
	isScript := slices.Contains([]string{".ps1", ".psm1", ".psd1"}, strings.ToLower(filepath.Ext(path)))
	isMarked := bytes.HasPrefix(data, []byte(byteOrderMark)) || bytes.HasPrefix(data, []byte("#!"))
	if !isScript || isMarked || !text.IsASCII(old) || text.IsASCII(data) {
		return data
	}
	return append([]byte(byteOrderMark), data...)
}
