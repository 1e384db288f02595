// Package picture inspects and decodes images, and makes them fit for any model.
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

// Fit returns an image as it is if it is small, upright, and does not say where it was taken.
// It returns any other as a JPEG that is all three.
func Fit(data []byte) ([]byte, error) {
	// An image that cannot be measured has size zero here, and is left for the model to judge.
	size, _, _ := image.DecodeConfig(bytes.NewReader(data))
	info := inspectBytes(data)
	isSmall := max(size.Width, size.Height) <= MaxEdge && len(data) <= maxBytes
	// XMP, which is plain text, can hold a position too.
	hasPosition := info.hasPosition || bytes.Contains(data, []byte("GPSLatitude"))
	if isSmall && info.Orientation <= 1 && !hasPosition {
		return data, nil
	}
	whole, err := Decode(data)
	if err != nil {
		return nil, err
	}
	return EncodeJPEG(whole, MaxEdge)
}

// inspectBytes returns an empty Info for what is no image.
func inspectBytes(data []byte) Info {
	info, _ := Inspect(bytes.NewReader(data), int64(len(data)))
	return info
}

// Decode returns an image upright. Of a TIFF or a GIF it returns the first image.
func Decode(data []byte) (image.Image, error) {
	stored, err := DecodeAsStored(data)
	if err != nil {
		return nil, err
	}
	return Upright(stored, inspectBytes(data).Orientation), nil
}

// DecodeAsStored is like [Decode], but pays no heed to the orientation.
func DecodeAsStored(data []byte) (image.Image, error) {
	// If the header cannot be read, decoding says why.
	size, _, _ := image.DecodeConfig(bytes.NewReader(data))
	if err := CheckSize(size.Width, size.Height); err != nil {
		return nil, err
	}
	stored, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it is damaged, or saved in a rare way: %w", err)
	}
	return stored, nil
}

// CheckSize refuses an image that would take too much memory to decode.
func CheckSize(width, height int) error {
	if float64(width)*float64(height) > maxPixels {
		return fmt.Errorf("it has more than the limit of %d million pixels", maxPixels/1_000_000)
	}
	return nil
}

// Upright turns and mirrors an image as an EXIF orientation says.
func Upright(stored image.Image, orientation int) image.Image {
	turns := map[int]func(image.Image) *image.NRGBA{
		2: imaging.FlipH,
		3: imaging.Rotate180,
		4: imaging.FlipV,
		5: imaging.Transpose,
		6: imaging.Rotate270,
		7: imaging.Transverse,
		8: imaging.Rotate90,
	}
	if turn, ok := turns[orientation]; ok {
		return turn(stored)
	}
	return stored
}

// EncodeJPEG returns an image with no metadata, and with no edge longer than maxEdge.
func EncodeJPEG(whole image.Image, maxEdge int) ([]byte, error) {
	small := imaging.Fit(whole, maxEdge, maxEdge, imaging.CatmullRom)
	var encoded bytes.Buffer
	err := imaging.Encode(&encoded, OnWhite(small), imaging.JPEG, imaging.JPEGQuality(85))
	return encoded.Bytes(), err
}

// OnWhite returns an image in which what was transparent is white.
func OnWhite(whole *image.NRGBA) *image.NRGBA {
	if whole.Opaque() {
		return whole
	}
	return imaging.Overlay(imaging.New(whole.Rect.Dx(), whole.Rect.Dy(), color.White), whole, image.Point{}, 1)
}
