package picture

import (
	"context"
	"image"
	"os"
	"path/filepath"

	"gander/backend/platform/process"
)

const howToGetDecoder = "the user can export it as JPEG"

func runDecoder(ctx context.Context, folder string) (image.Image, error) {
	arguments := []string{"--setProperty", "format", "jpeg", inputName, "--out", outputName}
	if _, err := process.Output(ctx, folder, process.CleanEnv(), "/usr/bin/sips", arguments...); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(folder, outputName))
	if err != nil {
		return nil, err
	}
	// sips leaves the pixels as they are stored, and writes their orientation into EXIF.
	return Decode(data)
}
