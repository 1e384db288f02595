// Package picture makes an image small enough for any model.
package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"

	"github.com/disintegration/imaging"
	// This import lets image.Decode read WebP.
	_ "golang.org/x/image/webp"
)

const (
	// MaxEdge is in pixels. Providers shrink a larger image themselves, or refuse it in a long chat.
	MaxEdge  = 1568
	maxBytes = 1 << 20
	// maxPixels bounds memory, since decoding takes four bytes for each pixel.
	maxPixels = 120_000_000
)

// Fit returns an image that is small enough as it is, and any other as a smaller JPEG.
func Fit(data []byte) ([]byte, error) {
	// An image that cannot be measured has size zero here, and is left for the model to judge.
	size, _, _ := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case size.Width*size.Height > maxPixels:
		return nil, fmt.Errorf("it has more than the limit of %d million pixels", maxPixels/1_000_000)
	case max(size.Width, size.Height) <= MaxEdge && len(data) <= maxBytes:
		return data, nil
	}
	whole, err := imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true))
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	small := imaging.Fit(whole, MaxEdge, MaxEdge, imaging.CatmullRom)
	onWhite := imaging.Overlay(imaging.New(small.Rect.Dx(), small.Rect.Dy(), color.White), small, image.Point{}, 1)
	var encoded bytes.Buffer
	err = imaging.Encode(&encoded, onWhite, imaging.JPEG, imaging.JPEGQuality(85))
	return encoded.Bytes(), err
}
