package fence

import (
	"fmt"
	"strings"
)

// maxNamed is how many files a sentence names. It counts the rest.
const maxNamed = 10

// List names files for a sentence, each as [Short] does.
func List(folder string, paths []string) string {
	var names []string
	for _, path := range paths[:min(len(paths), maxNamed)] {
		names = append(names, Short(folder, path))
	}
	if len(paths) > maxNamed {
		names = append(names, fmt.Sprintf("… (+%d)", len(paths)-maxNamed))
	}
	return strings.Join(names, ", ")
}
