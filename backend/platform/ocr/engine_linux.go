package ocr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"gander/backend/platform/locale"
	"gander/backend/platform/process"
)

// maxEdge is in pixels.
const maxEdge = 8000

func runEngine(ctx context.Context, folder string, _ image.Point) ([]word, error) {
	// Tesseract's threads make it slower whenever another program is busy.
	env := process.CleanEnv("OMP_THREAD_LIMIT=1")
	installed, err := process.Output(ctx, folder, env, "tesseract", "--list-langs")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("%w; the user can install Tesseract (the package tesseract-ocr)", ErrUnavailable)
	} else if err != nil {
		return nil, err
	}
	languages := chooseLanguages(string(installed), locale.Preferred())
	if languages == "" {
		return nil, fmt.Errorf("%w; the user can install a language for Tesseract", ErrUnavailable)
	}
	// Mode 6 takes the page as one block. The search for columns that the usual mode makes drops lone numbers.
	table, err := process.Output(
		ctx,
		folder,
		env,
		"tesseract",
		inputName,
		"stdout",
		"-l",
		languages,
		"--psm",
		"6",
		"tsv",
	)
	return parseTSV(string(table)), err
}

// chooseLanguages returns the installed ones among the user's languages and English, or else any that is installed.
func chooseLanguages(listing string, preferred []string) string {
	_, names, _ := strings.Cut(listing, "\n")
	// "osd" is no language, but the data by which Tesseract tells scripts apart.
	installed := slices.DeleteFunc(strings.Fields(names), func(name string) bool { return name == "osd" })
	var chosen []string
	for _, tag := range append(preferred, "en") {
		name := tesseractName(language.Make(tag))
		if slices.Contains(installed, name) && !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	return cmp.Or(strings.Join(chosen, "+"), strings.Join(installed[:min(len(installed), 1)], ""))
}

func tesseractName(tag language.Tag) string {
	base, _ := tag.Base()
	script, _ := tag.Script()
	switch {
	case script.String() == "Hans":
		return "chi_sim"
	case script.String() == "Hant":
		return "chi_tra"
	case base.String() == "nb":
		return "nor"
	}
	return base.ISO3()
}

// parseTSV reads Tesseract's table, whose last six columns are the box, the confidence in percent, and the word.
func parseTSV(table string) (words []word) {
	const columns = 12
	for line := range strings.Lines(table) {
		cells := strings.Split(line, "\t")
		if len(cells) != columns {
			continue
		}
		w := word{Text: strings.TrimSpace(cells[11])}
		_, err := fmt.Sscan(strings.Join(cells[6:11], " "), &w.Left, &w.Top, &w.Width, &w.Height, &w.Confidence)
		// The heading has no numbers, and the rows for blocks and lines have no text.
		if err == nil && w.Text != "" {
			w.Confidence /= 100
			words = append(words, w)
		}
	}
	return words
}
