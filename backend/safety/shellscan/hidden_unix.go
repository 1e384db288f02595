//go:build unix

package shellscan

import (
	"path/filepath"
	"strings"
)

// isHidden reports whether PowerShell's wildcards pass over a file unless they are forced.
func isHidden(path string) bool { return path != "" && strings.HasPrefix(filepath.Base(path), ".") }
