package docsearch

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"gander/backend/platform/disk"
	"gander/backend/platform/profile"
)

// programVersion changes with the program, and so with its readers and the format of an entry.
//
// The window and the command line are two files that share one index, so a clean build goes by its commit.
// Any other goes by its own file.
var programVersion = sync.OnceValue(func() string {
	if build, found := debug.ReadBuildInfo(); found {
		isClean := slices.Contains(build.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "false"})
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" && isClean {
				return profile.Version + " " + setting.Value
			}
		}
	}
	// A program that cannot find its file has only its version to go by.
	program, _ := os.Executable()
	stat, _ := disk.Lstat(program)
	return fmt.Sprint(profile.Version, " ", stat.Size, " ", stat.MTime)
})

// stampOf returns what must be unchanged for an entry to hold. The time of the last change is in it, because a program
// can put back the time of the last write.
func stampOf(stat disk.Stat) []byte {
	stamp := []byte(programVersion())
	for _, number := range []int64{stat.Size, stat.MTime, stat.CTime, int64(stat.ID.Number)} {
		stamp = binary.LittleEndian.AppendUint64(stamp, uint64(number))
	}
	return stamp
}

// A disk's clock goes in steps. These are longer than those of a disk that keeps fractions of a second, and of one
// that does not.
const (
	fineClockStep   = 30 * time.Millisecond
	coarseClockStep = 3 * time.Second
)

// hasSettled reports whether any further change to a file would change its stamp.
func hasSettled(stat disk.Stat, now time.Time) bool {
	return !slices.ContainsFunc([]int64{stat.MTime, stat.CTime}, func(nanoseconds int64) bool {
		changed := time.Unix(0, nanoseconds)
		step := fineClockStep
		if changed.Nanosecond() == 0 {
			step = coarseClockStep
		}
		return now.Sub(changed).Abs() < step
	})
}
