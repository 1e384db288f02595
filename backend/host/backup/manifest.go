package backup

import (
	"os"
	"path/filepath"
	"strings"

	"gander/backend/platform/disk"
)

// A manifest marks a zip file as a backup. It names the folders of the computer that the backup's chats speak of.
type manifest struct {
	Format     int    `json:"format"`
	Config     string `json:"config"`
	Data       string `json:"data"`
	Workspaces string `json:"workspaces"`
	Home       string `json:"home"`
}

// manifest describes this computer.
func (a *Archiver) manifest() manifest {
	here := manifest{
		Format:     currentFormat,
		Config:     a.deps.Profile.Config,
		Data:       a.deps.Profile.Data,
		Workspaces: a.deps.Profile.Workspaces,
	}
	// A chat knows its folder by the real path.
	if home, err := os.UserHomeDir(); err == nil {
		here.Home = disk.Real(home)
	}
	return here
}

func (m manifest) separator() string {
	if strings.HasPrefix(m.Data, "/") {
		return "/"
	}
	return `\`
}

// home returns the home folder. If the manifest names none, that is the one which holds both the data and the
// chats' own folders.
func (m manifest) home() string {
	if m.Home != "" {
		return m.Home
	}
	data := strings.Split(m.Data, m.separator())
	workspaces := strings.Split(m.Workspaces, m.separator())
	same := 0
	for same < min(len(data), len(workspaces)) && data[same] == workspaces[same] {
		same++
	}
	return strings.Join(data[:same], m.separator())
}

// translate returns the place on another computer of a path in one of this manifest's folders.
// It returns any other path as it is.
func (m manifest) translate(path string, to manifest) string {
	folders := []struct{ there, here string }{
		{m.Workspaces, to.Workspaces},
		{m.Config, to.Config},
		{m.home(), to.Home},
	}
	for _, folder := range folders {
		inside, isInside := strings.CutPrefix(path+m.separator(), folder.there+m.separator())
		if !isInside || folder.there == "" || folder.here == "" {
			continue
		}
		if folder.there == folder.here {
			return path
		}
		translated := folder.here
		for part := range strings.SplitSeq(inside, m.separator()) {
			// The other system may allow a name that this one does not.
			if part != "" && (!filepath.IsLocal(part) || filepath.Base(part) != part) {
				part = disk.LegalName(part)
			}
			translated = filepath.Join(translated, part)
		}
		return translated
	}
	return path
}
