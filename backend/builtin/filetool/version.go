package filetool

import (
	"gander/backend/chat"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

// Version records a file's content for the output of a tool that has read it.
// The argument whole says whether the model is shown all of it.
func Version(within *fence.Fence, path string, content []byte, whole bool) chat.FileVersion {
	return chat.FileVersion{
		Path:        fence.Short(within.Folder, path),
		Sum:         text.ShortHash(content),
		Familiarity: chat.Familiarity{Whole: whole},
	}
}

// MadeVersions records new files for the output of a tool that has made them by other means than [Save], so that the
// chat may replace them unasked. It leaves out a file that cannot be read, and the user is then asked about that one.
func MadeVersions(within *fence.Fence, paths ...string) (versions []chat.FileVersion) {
	for _, path := range paths {
		if content, err := ReadBytes(within, path); err == nil {
			version := Version(within, path, content, false)
			version.Made = true
			versions = append(versions, version)
		}
	}
	return versions
}
