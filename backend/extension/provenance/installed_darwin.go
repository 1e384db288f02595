package provenance

import (
	"context"

	"golang.org/x/sys/unix"
)

// installed looks for the flag of System Integrity Protection, which not even root may set.
func installed(_ context.Context, path string) bool {
	var info unix.Stat_t
	return unix.Stat(path, &info) == nil && info.Flags&unix.SF_RESTRICTED != 0
}
