package picture

import (
	"context"
	"errors"
	"image"
	"io/fs"
	"os"
	"path/filepath"

	"gander/backend/platform/process"
)

const howToGetDecoder = "the user can install heif-convert (the package libheif-examples or libheif-tools)"

func runDecoder(ctx context.Context, folder string) (image.Image, error) {
	_, err := process.Output(ctx, folder, process.CleanEnv(), "heif-convert", "-q", "92", inputName, outputName)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(folder, outputName))
	if errors.Is(err, fs.ErrNotExist) {
		// The images of a file that has several are numbered.
		data, err = os.ReadFile(filepath.Join(folder, "out-1.jpg"))
	}
	if err != nil {
		return nil, err
	}
	// heif-convert turns the pixels upright, yet some versions leave the orientation in EXIF as it was.
	return DecodeAsStored(data)
}
