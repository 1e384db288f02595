package disk

import "os"

// MarkDownloaded has Windows and Office treat the file with care. Some disks cannot hold the mark.
func MarkDownloaded(path string) {
	_ = os.WriteFile(path+":Zone.Identifier", []byte("[ZoneTransfer]\r\nZoneId=3\r\n"), 0o600)
}
