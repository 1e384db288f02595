package ocr

import (
	"context"
	_ "embed"
	"encoding/json"
	"image"
	"path/filepath"
	"strconv"
	"strings"

	"gander/backend/platform/locale"
	"gander/backend/platform/process"
)

// maxEdge is in pixels.
const maxEdge = 8000

//go:embed vision.js
var script string

// runEngine reaches Vision through osascript, which every Mac has, so that the command line needs no cgo.
func runEngine(ctx context.Context, folder string, size image.Point) (words []word, _ error) {
	arguments := []string{
		"-l", "JavaScript", "-e", script,
		filepath.Join(folder, inputName),
		strconv.Itoa(size.X),
		strconv.Itoa(size.Y),
		strings.Join(append(locale.Preferred(), "en"), ","),
	}
	printed, err := process.Output(ctx, folder, process.CleanEnv(), "/usr/bin/osascript", arguments...)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(printed, &words)
	return words, err
}
