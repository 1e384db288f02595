package developer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

// A transfer is one entry of a call that moves or copies.
type transfer struct {
	From string `json:"from" jsonschema:"a file, a folder, or a pattern such as *.{jpg,png}; **/ for subfolders too"`
	To   string `json:"to" jsonschema:"the new path, or a folder ending in /"`
}

// expand returns each file with the path that is asked for it, which may be taken.
// A file that moves goes by the first entry that names it, and one that is copied by every entry.
func (s *selection) expand(transfers []transfer) (moves []chat.Move) {
	named := map[string]bool{}
	for _, t := range transfers {
		named[strings.ToLower(t.From)] = s.modifies
	}
	listed := map[chat.Move]bool{}
	for _, t := range transfers {
		sources, isPattern := s.find(t.From)
		fresh := s.take(sources)
		if s.modifies {
			sources = fresh
		}
		folder := s.within.Follow(t.To)
		isWrittenAsFolder := t.To == "" || os.IsPathSeparator(t.To[len(t.To)-1])
		// A folder that this call moves away is a free name, and not a place to move into.
		isFolderThatStays := s.within.Forecast.IsFolder(folder) && !named[strings.ToLower(t.To)]
		isInto := isPattern || isWrittenAsFolder || isFolderThatStays
		for _, from := range sources {
			move := chat.Move{From: from, To: filepath.Join(folder, filepath.Base(from))}
			if !isInto {
				move.To = s.within.Exact(t.To)
				s.fail(filetool.RenameRefusal(s.within, move.From, move.To))
			}
			staysPut := s.modifies && move.From == move.To
			if !staysPut && !listed[move] {
				listed[move] = true
				moves = append(moves, move)
			}
		}
		if len(moves) > maxSelected {
			s.Err = errTooMany
			return nil
		}
	}
	return moves
}

// addTransfers adds moves to the plan, each to a name that is free.
// They count as happening at once, so a name that is being left is free.
func (s *selection) addTransfers(wanted []chat.Move) {
	names := namer{within: s.within, leaving: map[string]bool{}, arriving: map[string]string{}}
	for _, move := range wanted {
		names.leaving[move.From] = s.modifies
	}
	tried := map[string]int{}
	checked := map[string]bool{}
	for _, move := range outerFirst(wanted) {
		asked := move.To
		if folder := filepath.Dir(asked); !checked[folder] {
			checked[folder] = true
			s.fail(names.obstacle(asked))
		}
		move.To = freeName(asked, func(path string) bool {
			return names.isTaken(path) && (!s.modifies || !names.isRespelling(move.From, path))
		}, tried)
		move.Renamed = move.To != asked
		names.arriving[strings.ToLower(move.To)] = move.From
		s.Writes = append(s.Writes, move.To)
		s.add(move)
	}
}

// outerFirst puts a move into a folder after the one that brings that folder.
func outerFirst(moves []chat.Move) []chat.Move {
	targets := map[string]bool{}
	for _, move := range moves {
		targets[move.To] = true
	}
	depths := map[string]int{}
	for _, move := range moves {
		around := slices.DeleteFunc(foldersAround(move.To), func(folder string) bool { return !targets[folder] })
		depths[move.To] = len(around)
	}
	byDepth := func(a, b chat.Move) int { return depths[a.To] - depths[b.To] }
	return slices.SortedStableFunc(slices.Values(moves), byDepth)
}

// A namer knows which names are taken once the moves so far are made.
type namer struct {
	within  *fence.Fence
	leaving map[string]bool
	// arriving holds the source of each new name. Its keys are in lower case, since most disks ignore that.
	arriving map[string]string
}

// occupant returns the present path of what will be at a path, if anything will.
func (n namer) occupant(path string) string {
	if from, arrives := n.arriving[strings.ToLower(path)]; arrives {
		return from
	}
	if n.leaving[path] {
		return ""
	}
	for _, folder := range foldersAround(path) {
		if from, arrives := n.arriving[strings.ToLower(folder)]; arrives {
			return from + path[len(folder):]
		}
	}
	return path
}

func (n namer) isTaken(path string) bool {
	occupant := n.occupant(path)
	return occupant != "" && n.within.Forecast.Exists(occupant)
}

// obstacle fails if a file has the name of one of the folders that a path needs.
func (n namer) obstacle(path string) error {
	for _, folder := range foldersAround(path) {
		if n.isTaken(folder) && !n.within.Forecast.IsFolder(n.occupant(folder)) {
			return fmt.Errorf("%s is a file, so nothing can go into it", folder)
		}
	}
	return nil
}

// isRespelling reports whether a name is taken only by the file itself,
// on a disk that ignores letter case or the form of accents.
func (n namer) isRespelling(from, to string) bool {
	_, isClaimed := n.arriving[strings.ToLower(to)]
	future := n.within.Forecast
	return !isClaimed && areSpellings(from, to) && isOneFile(future.Source(from), future.Source(to))
}

// areSpellings reports whether two paths differ only in letter case or the form of accents.
func areSpellings(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }

func isOneFile(a, b string) bool {
	first, firstErr := disk.Lstat(a)
	second, secondErr := disk.Lstat(b)
	return firstErr == nil && secondErr == nil && first.ID == second.ID
}

func sourcesOf(transfers []transfer) (names []string) {
	for _, t := range transfers {
		names = append(names, t.From)
	}
	return names
}
