package provenance

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	trustedInstaller = "S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464"
	// On a folder, the right to write data is the right to add a file.
	writing = windows.FILE_WRITE_DATA | windows.WRITE_DAC | windows.WRITE_OWNER |
		windows.GENERIC_WRITE | windows.GENERIC_ALL
)

var everyone = []windows.WELL_KNOWN_SID_TYPE{
	windows.WinWorldSid,
	windows.WinAuthenticatedUserSid,
	windows.WinBuiltinUsersSid,
	windows.WinInteractiveSid,
}

func thisSystem() system {
	// Every Windows has this folder, so the call does not fail in practice.
	root, _ := windows.GetSystemWindowsDirectory()
	return system{
		tempFolders:   []string{os.TempDir(), os.Getenv("TEMP"), filepath.Join(root, "Temp")},
		systemFolders: []string{root},
		installed:     installed,
	}
}

func installed(_ context.Context, path string) bool {
	security, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil || security == nil {
		return false
	}
	owner, _, err := security.Owner()
	return err == nil && owner != nil && owner.String() == trustedInstaller
}

// anyoneCanChange reports whether every user can replace a program. It looks only at the file and its own folder,
// which inherit what outer folders allow.
func anyoneCanChange(lineage []string) bool {
	return slices.ContainsFunc(lineage[:min(2, len(lineage))], anyoneCanWrite)
}

func anyoneCanWrite(path string) bool {
	security, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return false
	}
	if security == nil {
		return true
	}
	// A file without a list, as on a FAT drive, has no restriction. One that cannot be read is treated alike.
	list, _, _ := security.DACL()
	if list == nil {
		return true
	}
	for i := range uint32(list.AceCount) {
		var entry *windows.ACCESS_ALLOWED_ACE
		if windows.GetAce(list, i, &entry) != nil || entry.Header.AceType != windows.ACCESS_ALLOWED_ACE_TYPE {
			continue
		}
		who := (*windows.SID)(unsafe.Pointer(&entry.SidStart))
		if entry.Header.AceFlags&windows.INHERIT_ONLY_ACE == 0 && entry.Mask&writing != 0 &&
			slices.ContainsFunc(everyone, who.IsWellKnown) {
			return true
		}
	}
	return false
}
