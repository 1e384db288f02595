package backup

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/host/userfile"
	"gander/backend/library/schedule"
	"gander/backend/platform/disk"
)

// restoreFiles brings in all but the chats and the keys. The library goes first, since the rest names its files.
func (r *restorer) restoreFiles() error {
	defer r.deps.Events.Signal(chat.SignalSettingsChanged)
	defer r.deps.Events.Signal(chat.SignalLibraryChanged)
	errs := []error{
		r.restoreLibrary(),
		r.merge(r.deps.Profile.SettingsFile(), r.mergeSettings),
		r.merge(r.deps.Profile.MemoryFile(), r.mergeNotes),
		r.merge(r.deps.Schedules.Path, r.mergeSchedules),
		r.merge(r.deps.Recipes.AcceptedFile(), r.mergeAccepted),
	}
	for _, list := range r.blocklists() {
		errs = append(errs, r.merge(list, func(data []byte) error { return addLines(list, data) }))
	}
	errs = append(errs, r.restoreHints(), r.restoreLedger())
	slices.Sort(r.report.KeptFiles)
	return errors.Join(errs...)
}

func (r *restorer) restoreLibrary() error {
	var errs []error
	for _, folder := range r.libraryFolders() {
		staged := filepath.Join(r.staging, filepath.Base(folder))
		// A backup lacks the folders that were empty.
		entries, _ := os.ReadDir(staged)
		for _, entry := range entries {
			errs = append(errs, r.restoreItem(filepath.Join(staged, entry.Name()), filepath.Join(folder, entry.Name())))
		}
	}
	return errors.Join(errs...)
}

func (r *restorer) restoreHints() error {
	var errs []error
	for _, file := range r.hintFiles() {
		if staged := filepath.Join(r.staging, hintsName, filepath.Base(file)); userfile.Exists(staged) {
			errs = append(errs, r.restoreItem(staged, file))
		}
	}
	return errors.Join(errs...)
}

func (r *restorer) restoreLedger() error {
	staged := filepath.Join(r.staging, ledgerName)
	return eachFile(staged, func(month string) error {
		data, err := os.ReadFile(filepath.Join(staged, month))
		if err != nil {
			return err
		}
		return addLines(filepath.Join(r.deps.Profile.LedgerFolder(), month), data)
	})
}

// merge calls add with the backup's version of a file, if it has one.
func (r *restorer) merge(target string, add func([]byte) error) error {
	data, err := os.ReadFile(filepath.Join(r.staging, filepath.Base(target)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return add(data)
}

func (r *restorer) mergeSettings(data []byte) (err error) {
	r.report.Settings, err = r.deps.Settings.Import(data, r.pathHere)
	return err
}

func (r *restorer) mergeNotes(data []byte) error {
	notes, err := r.deps.Memory.Decode(data)
	if err != nil {
		return err
	}
	for i, note := range notes {
		notes[i].Folder = r.folderHere(note.Folder)
	}
	r.report.Notes, err = r.deps.Memory.Import(notes...)
	return err
}

func (r *restorer) mergeSchedules(data []byte) error {
	added := 0
	err := r.deps.Schedules.Import(data, func(planned *schedule.Schedule) {
		planned.Recipe = r.pathHere(planned.Recipe)
		planned.Folder = r.folderHere(planned.Folder)
		// A value may name a file.
		for key, value := range planned.Values {
			if path := r.pathHere(value); userfile.Exists(path) {
				planned.Values[key] = path
			}
		}
		added++
	})
	if err == nil {
		r.report.Schedules = added
	}
	return err
}

func (r *restorer) mergeAccepted(data []byte) error {
	return r.deps.Recipes.MergeAccepted(data, r.pathHere)
}

// restoreItem brings in one thing of the library, a file or a folder. It never mixes two versions.
// A recipe whose name is taken gets a number, since a schedule may run it.
func (r *restorer) restoreItem(from, to string) error {
	files, err := filesOf(from)
	if err != nil {
		return err
	}
	holdsOtherVersion := func(place string) bool {
		return slices.ContainsFunc(files, func(file string) bool {
			return isOtherFile(filepath.Join(place, file), filepath.Join(from, file))
		})
	}
	place := to
	for n := 2; holdsOtherVersion(place); n++ {
		if filepath.Dir(to) != r.deps.Profile.RecipesFolder() {
			r.report.KeptFiles = append(r.report.KeptFiles, filepath.Base(to))
			return nil
		}
		place = disk.Beside(to, "", n)
		r.renamed[to] = place
	}
	isNew := !userfile.Exists(place)
	for _, file := range files {
		if err := userfile.CopyNew(filepath.Join(from, file), filepath.Join(place, file)); err != nil {
			return err
		}
	}
	if isNew && len(files) > 0 {
		r.report.Library++
	}
	return nil
}

// filesOf lists a folder's files by their paths in it, and a single file as "". It leaves out Gander's locks.
func filesOf(path string) ([]string, error) {
	var files []string
	err := filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if isLock := info.Size() == 0 && filepath.Ext(file) == ".lock"; !isLock {
			files = append(files, strings.TrimPrefix(file, path))
		}
		return nil
	})
	return files, err
}

// isOtherFile reports whether there is something at a path that differs from the file at wanted.
func isOtherFile(path, wanted string) bool {
	if !userfile.Exists(path) {
		return false
	}
	ours, ourErr := os.ReadFile(path)
	theirs, theirErr := os.ReadFile(wanted)
	return ourErr != nil || theirErr != nil || !bytes.Equal(ours, theirs)
}

// addLines appends the lines that a file lacks, in one write, since other processes append to the ledger too.
func addLines(path string, lines []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	old, err := io.ReadAll(file)
	if err == nil {
		_, err = file.WriteString(missingLines(string(old), string(lines)))
	}
	return errors.Join(err, file.Close())
}

// missingLines returns what has to be appended to old so that it has all the lines.
func missingLines(old, lines string) string {
	has := map[string]bool{"": true}
	for line := range strings.Lines(old) {
		has[strings.TrimSpace(line)] = true
	}
	var missing strings.Builder
	for line := range strings.Lines(lines) {
		line = strings.TrimSpace(line)
		if !has[line] {
			missing.WriteString(line + "\n")
		}
	}
	if missing.Len() > 0 && old != "" && !strings.HasSuffix(old, "\n") {
		return "\n" + missing.String()
	}
	return missing.String()
}
