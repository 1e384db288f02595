package picture

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	decoderTimeout = time.Minute
	// The decoder runs in a folder of its own, on files with these names. No name of the user's reaches it.
	inputName  = "in.heic"
	outputName = "out.jpg"
)

// DecodeWithSystem returns a HEIC or AVIF image upright.
//
// It uses the system's decoder, because HEIC's compression is patented and its libraries are under the LGPL.
func DecodeWithSystem(ctx context.Context, data []byte) (image.Image, error) {
	info := inspectBytes(data)
	if err := CheckSize(info.Width, info.Height); err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "gander-photo-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	if err := os.WriteFile(filepath.Join(folder, inputName), data, 0o600); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, decoderTimeout)
	defer cancel()
	decoded, err := runDecoder(ctx, folder)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("this computer has no decoder for %s; %s", info.Format, howToGetDecoder)
	case err != nil:
		return nil, fmt.Errorf("it is damaged, or this computer cannot decode it (%w); if so, %s", err, howToGetDecoder)
	}
	return decoded, nil
}
