package host

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"gander/backend/platform/disk"
)

// An origin is a backup's mark. It names the folders that its chats speak of.
type origin struct {
	Format     int    `json:"format"`
	Config     string `json:"config"`
	Data       string `json:"data"`
	Workspaces string `json:"workspaces"`
	Home       string `json:"home"`
}

// origin describes this computer.
func (h *Host) origin() origin {
	here := origin{
		Format:     backupFormat,
		Config:     h.Profile.Config,
		Data:       h.Profile.Data,
		Workspaces: h.Profile.Workspaces,
	}
	if home, err := os.UserHomeDir(); err == nil {
		here.Home = disk.Real(home) // A chat knows its folder by the real path.
	}
	return here
}

func (o origin) separator() string {
	if strings.HasPrefix(o.Data, "/") {
		return "/"
	}
	return `\`
}

// sharedFolder is the folder that holds both the data and the documents. It stands for the home where a mark names none.
func (o origin) sharedFolder() string {
	data := strings.Split(o.Data, o.separator())
	documents := strings.Split(o.Workspaces, o.separator())
	same := 0
	for same < min(len(data), len(documents)) && data[same] == documents[same] {
		same++
	}
	return strings.Join(data[:same], o.separator())
}

// carry returns the place on another computer of a path in one of this origin's folders, or else the path itself.
func (o origin) carry(path string, to origin) string {
	for _, folders := range [][2]string{{o.Workspaces, to.Workspaces}, {o.Config, to.Config}, {cmp.Or(o.Home, o.sharedFolder()), to.Home}} {
		there := folders[0]
		here := folders[1]
		inside, isInside := strings.CutPrefix(path+o.separator(), there+o.separator())
		if !isInside || there == "" || here == "" {
			continue
		}
		if there == here {
			return path
		}
		for part := range strings.SplitSeq(inside, o.separator()) {
			if part != "" && (!filepath.IsLocal(part) || filepath.Base(part) != part) {
				part = FileName(part) // This system has no such name.
			}
			here = filepath.Join(here, part)
		}
		return here
	}
	return path
}
