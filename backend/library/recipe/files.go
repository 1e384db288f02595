package recipe

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gander/backend/platform/disk"
	"gander/backend/platform/invisible"
	"gander/backend/platform/text"
)

// clean makes the text that is both shown and run.
func clean(source string) string { return invisible.Reveal(text.UnixLines(source)) }

var errTooLarge = fmt.Errorf("the file is larger than %d MB", maxFileBytes>>20)

// readText reads a text file within the limit. It takes the functions of os, or those of an os.Root.
func readText(
	name string,
	stat func(string) (fs.FileInfo, error),
	open func(string) (*os.File, error),
) (string, error) {
	// Opening a pipe would wait for ever.
	info, err := stat(name)
	if err != nil {
		return "", err
	}
	if !disk.IsFile(info.Mode()) {
		return "", errors.New("this is not a file")
	}
	file, err := open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return "", err
	}
	if len(raw) > maxFileBytes {
		return "", errTooLarge
	}
	decoded, err := text.Decode(raw)
	if err != nil {
		return "", errors.New("the file is not text")
	}
	return decoded.Text, nil
}

// inside reports whether path stays in folder, links included. The file need not exist.
func inside(folder, path string) bool {
	name, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(name) {
		return false
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Stat(name)
	return err == nil || errors.Is(err, fs.ErrNotExist)
}

// A loader reads one recipe with all that it needs.
type loader struct {
	meter
	files int
	// above has the recipes whose sub-recipes are being read.
	above []string
}

func (l *loader) count() error {
	l.files++
	if l.files > maxFiles {
		return fmt.Errorf("a recipe may read %d files", maxFiles)
	}
	return nil
}

func (s *Source) templateName(name string) string {
	if relative, err := filepath.Rel(s.folder, name); err == nil && filepath.IsAbs(name) {
		name = relative
	}
	return filepath.ToSlash(filepath.Clean(name))
}

// include reads a template, and those that it names, whichever branch they are in.
func (s *Source) include(l *loader, name string) (*template, error) {
	name = s.templateName(name)
	if s.templates[name] != nil {
		return s.templates[name], nil
	}
	if s.folder == "" {
		return nil, fmt.Errorf("%s cannot be included, as the recipe is not saved in a folder", name)
	}
	if !inside(s.folder, filepath.Join(s.folder, name)) || filepath.IsAbs(name) {
		return nil, fmt.Errorf("%s is outside the recipe's folder", name)
	}
	root, err := os.OpenRoot(s.folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	source, err := readText(name, root.Stat, root.Open)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	err = errors.Join(err, l.count())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	source = clean(source)
	// Jinja drops the last line break of a template.
	t, err := parseTemplate(name, strings.TrimSuffix(source, "\n"))
	if err != nil {
		return nil, err
	}
	s.templates[name] = t
	s.Includes[name] = source
	return t, s.includeNamed(l, t)
}

func (s *Source) includeNamed(l *loader, t *template) error {
	for _, read := range t.reads {
		for _, quoted := range stringLiteral().FindAllString(read.text, -1) {
			// A file that cannot be had is reported by the run that needs it, if one does.
			_, err := s.include(l, quoted[1:len(quoted)-1])
			if _, isInFile := errors.AsType[*lineError](err); isInFile {
				return err
			}
		}
	}
	return nil
}

// included returns a template that was read when the recipe was opened.
// A run gets no other, since the digest covers only those.
func (s *Source) included(name string) (*template, error) {
	name = s.templateName(name)
	if s.templates[name] != nil {
		return s.templates[name], nil
	}
	path := filepath.Join(s.folder, name)
	if s.folder == "" || !inside(s.folder, path) {
		return nil, fmt.Errorf("%s is outside the recipe's folder", name)
	}
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	return nil, unforeseen(name)
}

func unforeseen(name string) error {
	return fmt.Errorf(
		"%s was not among the files shown with the recipe; a parameter that chooses a file must be a select",
		name,
	)
}
