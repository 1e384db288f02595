//go:build !windows && !darwin

package disk

// MarkDownloaded has nothing to do where a new file cannot be run.
func MarkDownloaded(string) {}
