package disk

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// MarkDownloaded has Gatekeeper check the file before it runs. Some disks cannot hold the mark.
func MarkDownloaded(path string) {
	_ = unix.Lsetxattr(path, "com.apple.quarantine", fmt.Appendf(nil, "0081;%08x;Gander;", time.Now().Unix()), 0)
}
