package picture

import (
	"path/filepath"
	"slices"
	"strings"
)

// endings includes those of cameras' raw files.
var endings = strings.Fields(".arw .avif .bmp .cr2 .cr3 .dng .gif .heic .heif .jpeg .jpg .nef .png .tif .tiff .webp")

// HasEnding reports whether a file is named like an image. It is for those who cannot afford to open every file.
func HasEnding(name string) bool {
	return slices.Contains(endings, strings.ToLower(filepath.Ext(name)))
}
