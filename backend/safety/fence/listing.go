package fence

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"gander/backend/platform/disk"
)

const (
	// The surveys of so many folders are kept.
	maxSurveys = 16
	// Some disks' dates go in steps of two seconds, so a folder that changed this lately may change again unseen.
	settlingTime = 3 * time.Second
)

// A survey is what one look found in a folder. It is never changed afterwards.
type survey struct {
	// stat is unset if the folder had not settled, or could not be read.
	stat    disk.Stat
	hasList bool
	names   []string  // of its folders, sorted
	inside  []*survey // of each of those, or nil
}

// surveys holds the latest of each top folder. A fence lasts for one call, so it cannot hold them.
var surveys = struct {
	sync.Mutex
	latest map[string]*survey
}{latest: map[string]*survey{}}

// Listing returns the folders, at or inside this one, where an ignore list starts to hold.
func (f *Fence) Listing(top string) []string {
	return f.listing(top, time.Now()).found
}

func (f *Fence) listing(top string, now time.Time) *surveyor {
	s := &surveyor{hidden: map[string]bool{}, settled: now.Add(-settlingTime).UnixNano()}
	for _, path := range f.Hidden {
		s.hidden[strings.ToLower(path)] = true
	}
	surveys.Lock()
	earlier := surveys.latest[top]
	surveys.Unlock()

	latest := s.visit(top, earlier, false)
	if len(f.matchers(top)) > 0 && (latest == nil || !latest.hasList) {
		s.found = append(s.found, top)
	}

	surveys.Lock()
	defer surveys.Unlock()
	if earlier == nil && len(surveys.latest) >= maxSurveys {
		clear(surveys.latest)
	}
	surveys.latest[top] = latest
	return s
}

// A surveyor goes through one tree.
type surveyor struct {
	hidden  map[string]bool // in lower case; no command gets into these anyway
	settled int64           // a folder that has changed since then is read again next time
	found   []string
	reads   int
}

// visit reads each of the user's own folders anew. Those that programs keep for themselves hold most of a large tree's
// files, so one of those is read again only if its dates have changed, as they do when a name in it comes or goes.
func (s *surveyor) visit(folder string, earlier *survey, ofProgram bool) *survey {
	stat, err := disk.Lstat(folder)
	if err != nil || stat.InCloud || !stat.Mode.IsDir() {
		return nil
	}
	var current survey
	if earlier != nil && ofProgram && earlier.stat == stat {
		current = *earlier
	} else {
		current = s.read(folder, stat)
	}
	if current.hasList {
		s.found = append(s.found, folder)
	}
	current.inside = make([]*survey, len(current.names))
	for i, name := range current.names {
		if path := filepath.Join(folder, name); !s.hidden[strings.ToLower(path)] {
			current.inside[i] = s.visit(path, earlier.of(name), ofProgram || name[0] == '.' || name == "node_modules")
		}
	}
	return &current
}

func (s *surveyor) read(folder string, stat disk.Stat) (found survey) {
	s.reads++
	entries, err := os.ReadDir(folder)
	if err == nil && max(stat.MTime, stat.CTime) < s.settled {
		found.stat = stat
	}
	for _, entry := range entries {
		if entry.IsDir() {
			found.names = append(found.names, entry.Name())
		} else if isIgnoreFile(entry.Name()) {
			found.hasList = true
		}
	}
	return found
}

// of returns the survey of one of its folders, or nil.
func (s *survey) of(name string) *survey {
	if s == nil {
		return nil
	}
	if i, found := slices.BinarySearch(s.names, name); found {
		return s.inside[i]
	}
	return nil
}
