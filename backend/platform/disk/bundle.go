package disk

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// bundleEndings are those of the folders that the Finder shows as one thing.
var bundleEndings = []string{
	// Programs and their parts.
	".app", ".appex", ".bundle", ".framework", ".kext", ".mpkg", ".pkg", ".plugin", ".prefpane", ".saver", ".scptd",
	".workflow", ".xpc",
	// Libraries of photos, music and films.
	".aplibrary", ".cocatalog", ".fcpbundle", ".imovielibrary", ".lrdata", ".lrlibrary", ".migratedphotolibrary",
	".musiclibrary", ".photolibrary", ".photoslibrary", ".theater", ".tvlibrary",
	// Documents and disks.
	".abbu", ".band", ".dtbase2", ".graffle", ".key", ".logicx", ".numbers", ".pages", ".playground", ".pvm",
	".rtfd", ".scriv", ".sparsebundle", ".textbundle", ".utm", ".vmwarevm", ".xcarchive", ".xcodeproj",
	".xcworkspace",
}

// sharedEndings also end the names of ordinary folders, such as "com.example.app" in a program's source.
var sharedEndings = []string{".app", ".bundle", ".framework", ".pkg", ".plugin", ".workflow"}

// IsBundle reports whether a folder is one thing to its user: an app, a photo library, or a document such as
// those of Pages. Such a folder breaks if one file in it is moved or deleted. The caller knows that it is a folder.
func IsBundle(folder string) bool {
	name := filepath.Base(folder)
	ending := strings.ToLower(filepath.Ext(name))
	if len(ending) == len(name) || !slices.Contains(bundleEndings, ending) {
		return false
	}
	if !slices.Contains(sharedEndings, ending) || name != strings.ToLower(name) {
		return true
	}
	return slices.ContainsFunc([]string{"Contents", "Info.plist", "Versions", "Wrapper"}, func(part string) bool {
		_, err := os.Lstat(filepath.Join(folder, part))
		return err == nil
	})
}
