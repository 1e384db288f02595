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
	// maxCachedScans is how many top folders have their scans kept.
	maxCachedScans = 16
	// settlingTime allows for disks whose dates go in steps of two seconds. A folder that changed this lately may
	// change again unseen.
	settlingTime = 3 * time.Second
)

// A folderScan is what one look found in a folder. It is never changed afterwards.
type folderScan struct {
	// stat is unset if the folder had not settled, or could not be read.
	stat    disk.Stat
	hasList bool
	// names lists the subfolders, sorted.
	names []string
	// inside holds the scan of each subfolder, or nil.
	inside []*folderScan
}

// scanCache holds the latest scan of each top folder. A fence lasts for one call, so it cannot hold them.
var scanCache = struct {
	sync.Mutex
	latest map[string]*folderScan
}{latest: map[string]*folderScan{}}

// IgnoreRoots returns the folders, at or inside this one, where an ignore list starts to hold.
func (f *Fence) IgnoreRoots(top string) []string {
	return f.scan(top, time.Now()).found
}

func (f *Fence) scan(top string, now time.Time) *scanner {
	s := &scanner{hidden: map[string]bool{}, settled: now.Add(-settlingTime).UnixNano()}
	for _, path := range f.Hidden {
		s.hidden[strings.ToLower(path)] = true
	}
	scanCache.Lock()
	earlier := scanCache.latest[top]
	scanCache.Unlock()

	latest := s.visit(top, earlier, false)
	if len(f.matchers(top)) > 0 && (latest == nil || !latest.hasList) {
		s.found = append(s.found, top)
	}

	scanCache.Lock()
	defer scanCache.Unlock()
	if earlier == nil && len(scanCache.latest) >= maxCachedScans {
		clear(scanCache.latest)
	}
	scanCache.latest[top] = latest
	return s
}

// A scanner goes through one tree.
type scanner struct {
	// hidden holds the folders to skip, in lower case. No command gets into them anyway.
	hidden map[string]bool
	// settled is the time after which a change has a folder read again in the next scan.
	settled int64
	found   []string
	reads   int
}

// visit reads each of the user's own folders anew. Those that programs keep for themselves hold most of a large tree's
// files, so one of those is read again only if its dates have changed, as they do when a name in it comes or goes.
func (s *scanner) visit(folder string, earlier *folderScan, ofProgram bool) *folderScan {
	stat, err := disk.Lstat(folder)
	if err != nil || stat.InCloud || !stat.Mode.IsDir() {
		return nil
	}
	var current folderScan
	if earlier != nil && ofProgram && earlier.stat == stat {
		current = *earlier
	} else {
		current = s.read(folder, stat)
	}
	if current.hasList {
		s.found = append(s.found, folder)
	}
	current.inside = make([]*folderScan, len(current.names))
	for i, name := range current.names {
		if path := filepath.Join(folder, name); !s.hidden[strings.ToLower(path)] {
			current.inside[i] = s.visit(path, earlier.of(name), ofProgram || name[0] == '.' || name == "node_modules")
		}
	}
	return &current
}

func (s *scanner) read(folder string, stat disk.Stat) (found folderScan) {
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

// of returns the scan of a subfolder, or nil.
func (s *folderScan) of(name string) *folderScan {
	if s == nil {
		return nil
	}
	if i, found := slices.BinarySearch(s.names, name); found {
		return s.inside[i]
	}
	return nil
}
