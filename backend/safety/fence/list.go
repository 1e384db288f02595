package fence

import (
	"fmt"
	"strings"
)

// maxNamed is how many files a sentence names. It counts the rest.
const maxNamed = 10

// List names files for a sentence, each as [Short] does.
func List(folder string, paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = Short(folder, path)
	}
	return ListNames(names)
}

// ListNames is like [List], for names that are short already.
func ListNames(names []string) string {
	if len(names) <= maxNamed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s, … (+%d)", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed)
}
