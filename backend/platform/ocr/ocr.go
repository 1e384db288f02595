// Package ocr reads the text in a picture with the system's own engine: Vision on macOS, Windows.Media.Ocr on Windows
// and Tesseract on Linux.
package ocr

import (
	"context"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/disintegration/imaging"
)

// ErrUnavailable means that there is no engine. The error that wraps it says how to get one.
var ErrUnavailable = errors.New("this computer has no OCR")

const (
	// timeout is for one picture.
	timeout = 2 * time.Minute
	// The engine runs in a folder of its own, on a file with this name. No name of the user's reaches it.
	inputName = "page.png"
	// A page whose words are less sure than this, on average, may lie on its side.
	sureEnough = 0.7
	// A page whose words are less sure than this is mostly not text, but a pattern such as leaves.
	leastConfidence = 0.45
	// minLettersToTurn spares a photo with hardly any text three more runs of the engine.
	minLettersToTurn = 20
)

// A word is a piece of text with its box, in pixels from the top left. Vision gives whole phrases.
type word struct {
	Text                     string
	Left, Top, Width, Height float64
	// Confidence runs from 0 to 1.
	Confidence float64
}

// Read returns the text in a picture, a row on each line, or "" if it finds none. " | " stands for a wide gap, and
// "(?)" follows a word of which the engine is unsure. Many goroutines may call Read at once.
func Read(ctx context.Context, picture image.Image) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	page := evenLight(toGray(scale(picture)))
	best, err := readPage(ctx, page)
	if err != nil {
		return "", err
	}
	for _, turn := range []func(image.Image) *image.NRGBA{imaging.Rotate270, imaging.Rotate90, imaging.Rotate180} {
		if mean, letters := confidence(best); mean >= sureEnough || letters < minLettersToTurn {
			break
		}
		words, err := readPage(ctx, toGray(turn(page)))
		if err != nil {
			return "", err
		}
		if score(words) > score(best) {
			best = words
		}
	}
	if mean, _ := confidence(best); mean < leastConfidence {
		// A sign in a landscape is still worth reading.
		best = slices.DeleteFunc(best, func(w word) bool { return w.Confidence < 0.9 || len(w.Text) < 4 })
	}
	return layOut(best), nil
}

// readPage straightens a page and hands it to the engine.
func readPage(ctx context.Context, page *image.Gray) ([]word, error) {
	page = straighten(page)
	eraseRules(page)
	folder, err := os.MkdirTemp("", "gander-ocr-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	file, err := os.Create(filepath.Join(folder, inputName))
	if err != nil {
		return nil, err
	}
	encoder := png.Encoder{CompressionLevel: png.NoCompression}
	if err := errors.Join(encoder.Encode(file, page), file.Close()); err != nil {
		return nil, err
	}
	return runEngine(ctx, folder, page.Rect.Size())
}

// confidence returns the mean over all letters, and their number.
func confidence(words []word) (mean float64, letters int) {
	sum := 0.0
	for _, w := range words {
		count := utf8.RuneCountInString(w.Text)
		sum += w.Confidence * float64(count)
		letters += count
	}
	return sum / float64(max(letters, 1)), letters
}

// score is higher for a reading with more sure letters and fewer doubtful ones.
func score(words []word) float64 {
	mean, letters := confidence(words)
	return (mean - leastConfidence) * float64(letters)
}
