package host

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
	"gander/backend/library/schedule"
	"gander/backend/platform/disk"
)

// restoreFiles brings in all but the chats and the keys. The library goes first, since the rest names its files.
func (r *restorer) restoreFiles() (err error) {
	h := r.host
	defer h.signal(chat.SignalSettingsChanged)()
	defer h.signal(chat.SignalLibraryChanged)()
	for name, folder := range h.trees() {
		entries, _ := os.ReadDir(filepath.Join(r.staging, name)) // It may have none.
		for _, entry := range entries {
			err = errors.Join(
				err,
				r.restoreItem(filepath.Join(r.staging, name, entry.Name()), filepath.Join(folder, entry.Name())),
			)
		}
	}
	err = errors.Join(err,
		r.merge(h.Profile.SettingsFile(), r.restoreSettings),
		r.merge(h.Profile.MemoryFile(), r.restoreNotes),
		r.merge(h.Schedules.Book.Path, r.restoreSchedules),
		r.merge(h.Recipes.accepted.Path, r.restoreAccepted),
	)
	for _, list := range h.lists() {
		err = errors.Join(err, r.merge(list, func(data []byte) error { return addLines(list, data) }))
	}
	for _, file := range h.hintFiles() {
		if from := filepath.Join(r.staging, backupHints, filepath.Base(file)); isThere(from) {
			err = errors.Join(err, r.restoreItem(from, file))
		}
	}
	slices.Sort(r.report.KeptFiles)
	return errors.Join(err, eachFile(filepath.Join(r.staging, "usage"), func(month string) error {
		data, err := os.ReadFile(filepath.Join(r.staging, "usage", month))
		return errors.Join(err, addLines(filepath.Join(h.Profile.LedgerFolder(), month), data))
	}))
}

// merge hands add the backup's version of a file, if it has one.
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

func (r *restorer) restoreSettings(data []byte) (err error) {
	r.report.Settings, err = r.host.Settings.Import(data, r.pathFor)
	return err
}

func (r *restorer) restoreNotes(data []byte) error {
	notes, err := r.host.Memory.Decode(data)
	if err != nil {
		return err
	}
	for i, note := range notes {
		notes[i].Folder = r.folderFor(note.Folder)
	}
	r.report.Notes, err = r.host.Memory.Import(notes...)
	return err
}

func (r *restorer) restoreSchedules(data []byte) error {
	added := 0
	err := r.host.Schedules.Book.Import(data, func(s *schedule.Schedule) {
		s.Recipe = r.pathFor(s.Recipe)
		s.Folder = r.folderFor(s.Folder)
		for key, value := range s.Values {
			if path := r.pathFor(value); isThere(path) { // An answer may name a file.
				s.Values[key] = path
			}
		}
		added++
	})
	if err == nil {
		r.report.Schedules = added
	}
	return err
}

// restoreAccepted lists the recipes that lie outside the library. A yes holds only for the same text.
func (r *restorer) restoreAccepted(data []byte) error {
	theirs, err := r.host.Recipes.accepted.Decode(data)
	if err != nil {
		return err
	}
	return r.host.Recipes.accepted.Update(func(accepted *map[string]string) error {
		if *accepted == nil {
			*accepted = map[string]string{}
		}
		for old, digest := range theirs {
			if path := r.pathFor(old); (*accepted)[path] == "" {
				(*accepted)[path] = digest
			}
		}
		return nil
	})
}

// restoreItem brings in one thing of the library, a file or a folder. It never mixes two versions.
// A recipe whose name is taken gets a number, since a schedule may run it.
func (r *restorer) restoreItem(from, to string) error {
	files, err := filesOf(from)
	if err != nil {
		return err
	}
	differs := func(place string) bool {
		return slices.ContainsFunc(
			files,
			func(file string) bool { return isOtherFile(filepath.Join(place, file), filepath.Join(from, file)) },
		)
	}
	place := to
	for n := 2; differs(place); n++ {
		if filepath.Dir(to) != r.host.Profile.RecipesFolder() {
			r.report.KeptFiles = append(r.report.KeptFiles, filepath.Base(to))
			return nil
		}
		place = disk.Beside(to, "", n)
		r.renamed[to] = place
	}
	isNew := !isThere(place)
	for _, file := range files {
		if err := copyNew(filepath.Join(from, file), filepath.Join(place, file)); err != nil {
			return err
		}
	}
	if isNew && len(files) > 0 {
		r.report.Library++
	}
	return nil
}

// filesOf lists a folder's files by their paths in it, and a single file as "". It leaves out Gander's locks.
func filesOf(path string) (files []string, _ error) {
	err := filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err == nil && (info.Size() > 0 || filepath.Ext(file) != ".lock") {
			files = append(files, strings.TrimPrefix(file, path))
		}
		return err
	})
	return files, err
}

// isOtherFile reports whether there is something at a path, which is not the same as the file like.
func isOtherFile(path, like string) bool {
	if !isThere(path) {
		return false
	}
	ours, ourErr := os.ReadFile(path)
	theirs, theirErr := os.ReadFile(like)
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
	has := map[string]bool{"": true}
	for line := range strings.Lines(string(old)) {
		has[strings.TrimSpace(line)] = true
	}
	var added []byte
	for line := range strings.Lines(string(lines)) {
		line = strings.TrimSpace(line)
		if !has[line] {
			added = append(added, line+"\n"...)
		}
	}
	if len(old) > 0 && old[len(old)-1] != '\n' && added != nil {
		added = append([]byte("\n"), added...)
	}
	if err == nil {
		_, err = file.Write(added)
	}
	return errors.Join(err, file.Close())
}

// copyNew copies a file, unless there is one in its place. A kill leaves no part of it under that name.
func copyNew(from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o700)); err != nil {
		return err
	}
	unfinished := disk.Unfinished(to)
	target, err := os.OpenFile(unfinished, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = source.WriteTo(target)
	if err = errors.Join(err, target.Close()); err != nil {
		return errors.Join(err, os.Remove(unfinished))
	}
	return disk.Rename(unfinished, to)
}
