package ocr

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"image"

	"gander/backend/platform/powershell"
	"gander/backend/platform/process"
)

// maxEdge is in pixels. It is the least that OcrEngine.MaxImageDimension has been in any Windows.
const maxEdge = 2600

//go:embed recognize.ps1
var script string

func runEngine(ctx context.Context, folder string, _ image.Point) ([]word, error) {
	env := process.CleanEnv("OCR_PICTURE=" + inputName)
	printed, err := process.Output(ctx, folder, env, powershell.Program, powershell.OwnArgs(script)...)
	if err != nil {
		return nil, err
	}
	var result struct {
		HasEngine bool
		Words     []word
	}
	if err := json.Unmarshal(printed, &result); err != nil {
		return nil, err
	}
	if !result.HasEngine {
		return nil, fmt.Errorf("%w; the user can add it to a language in Windows' settings", ErrUnavailable)
	}
	return result.Words, nil
}
