package foldercontext

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/invisible"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

const (
	// maxListingBytes is the room for names. Every request of the chat pays for them.
	maxListingBytes = 1200
	// A name can be a stranger's words. One that is long enough to be an instruction is counted, and not shown.
	maxNameLetters = 80
	maxNameWords   = 10
	// maxSurveyed is how many names are looked at, in the folder and in its subfolders together.
	maxSurveyed = 5000
	// maxCountedKinds is how many endings are named for the files that have no room.
	maxCountedKinds = 5
	// maxEndings is how many endings are stored.
	maxEndings = 40
)

// Listing returns the hint that tells the model what is in a fence's folder. It returns false for an empty folder.
// It reads only names, and leaves out hidden files and whatever the fence bars.
func Listing(within *fence.Fence) (chat.Hint, bool) {
	survey := folderSurvey{within: within, endings: map[string]int{}}
	names := survey.namesIn(within.Folder)
	if len(names) == 0 {
		return chat.Hint{}, false
	}
	isCut := survey.seen > maxSurveyed
	slices.SortFunc(names, foldersFirst)

	var shown strings.Builder
	var rest []string
	for _, name := range names {
		if folder, isFolder := strings.CutSuffix(name, "/"); isFolder {
			// The endings one level down count too, since people sort their files into folders.
			survey.namesIn(filepath.Join(within.Folder, folder))
		}
		if isPlainName(name) && shown.Len()+len(name) < maxListingBytes {
			shown.WriteString(invisible.Reveal(name) + "\n")
		} else {
			rest = append(rest, name)
		}
	}
	told := "Names in the folder:\n" + shown.String()
	if len(rest) > 0 {
		told += describeRest(rest, isCut)
	}
	endings := mostCommonFirst(survey.endings)
	listing := &chat.FolderListing{Endings: endings[:min(len(endings), maxEndings)]}
	return chat.Hint{Told: chat.TurnContext(told), Listing: listing}, true
}

// A folderSurvey lists folders until it has seen enough, and counts the endings of their files.
type folderSurvey struct {
	within  *fence.Fence
	endings map[string]int
	seen    int
}

// namesIn returns the names in a folder that the chat may see. A subfolder's name ends in a slash.
func (s *folderSurvey) namesIn(folder string) []string {
	if s.seen >= maxSurveyed {
		return nil
	}
	var names []string
	for _, entry := range s.within.Forecast.List(folder) {
		s.seen++
		if s.seen > maxSurveyed {
			break
		}
		path := filepath.Join(folder, entry.Name)
		// Office keeps a lock file, "~$name", beside each file that is open.
		isHidden := strings.HasPrefix(entry.Name, ".") || strings.HasPrefix(entry.Name, "~$")
		if isHidden || s.within.Access(path, false) != fence.Inside {
			continue
		}
		if entry.IsFolder && !disk.IsBundle(path) {
			names = append(names, entry.Name+"/")
			continue
		}
		names = append(names, entry.Name)
		if ending := endingOf(entry.Name); ending != "" {
			s.endings[ending]++
		}
	}
	return names
}

func foldersFirst(a, b string) int {
	aIsFolder := strings.HasSuffix(a, "/")
	switch {
	case aIsFolder == strings.HasSuffix(b, "/"):
		return text.CompareNames(a, b)
	case aIsFolder:
		return -1
	default:
		return 1
	}
}

// isPlainName reports whether a name is short, and cannot be taken for another line or for the end of the block.
func isPlainName(name string) bool {
	words := strings.FieldsFunc(name, func(c rune) bool { return unicode.IsSpace(c) || c == '_' })
	isShort := utf8.RuneCountInString(name) <= maxNameLetters && len(words) <= maxNameWords
	hasMarkup := strings.ContainsAny(name, "<>") || strings.ContainsFunc(name, unicode.IsControl)
	return isShort && !hasMarkup && utf8.ValidString(name)
}

// endingOf returns a name's ending in lower case, or "" if what follows its last dot does not look like one.
func endingOf(name string) string {
	const longest = len(".numbers")
	ending := strings.ToLower(filepath.Ext(name))
	isPlain := strings.TrimRight(ending, "abcdefghijklmnopqrstuvwxyz0123456789") == "."
	if !isPlain || ending == "." || len(ending) > longest {
		return ""
	}
	return ending
}

// describeRest counts the names that are not shown, as in "and 260 more, 240 .jpg, 20 folders".
func describeRest(names []string, isCut bool) string {
	counts := map[string]int{}
	for _, name := range names {
		if strings.HasSuffix(name, "/") {
			counts["folders"]++
		} else if ending := endingOf(name); ending != "" {
			counts[ending]++
		}
	}
	line := fmt.Sprintf("[and %d more", len(names))
	if isCut {
		line = fmt.Sprintf("[and over %d more", len(names))
	}
	kinds := mostCommonFirst(counts)
	for _, kind := range kinds[:min(len(kinds), maxCountedKinds)] {
		line += fmt.Sprintf(", %d %s", counts[kind], kind)
	}
	return line + "; list_files shows them]"
}

func mostCommonFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}
