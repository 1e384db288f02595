package docwrite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/disintegration/imaging"
	// This registers WebP. Package imaging registers the other formats.
	_ "golang.org/x/image/webp"
)

const (
	maxPictures = 100
	maxPixels   = 64_000_000
	// maxEdge is enough pixels for 300 dots an inch across a page.
	maxEdge        = 2400
	pointsPerPixel = 0.75
)

type picture struct {
	name string
	data []byte
	// The width and height are in points.
	width, height float64
}

func loadPictures(
	ctx context.Context,
	sources []string,
	load func(string) ([]byte, error),
) (map[string]picture, error) {
	if len(sources) > maxPictures {
		return nil, fmt.Errorf("a document may have %d images", maxPictures)
	}
	pictures := map[string]picture{}
	for i, source := range sources {
		data, err := load(source)
		err = errors.Join(err, ctx.Err())
		if err == nil {
			pictures[source], err = newPicture(i+1, data)
		}
		if err != nil {
			return nil, fmt.Errorf("the image %s cannot be used: %w", source, err)
		}
	}
	return pictures, nil
}

// newPicture encodes an image afresh, which turns a photo upright and leaves out where it was taken.
func newPicture(number int, data []byte) (picture, error) {
	config, kind, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || config.Width == 0 || config.Height == 0 {
		return picture{}, errors.New("it is not a PNG, JPEG, GIF, WebP, BMP or TIFF image")
	}
	if config.Width*config.Height > maxPixels {
		return picture{}, fmt.Errorf("it has more than %d million pixels", maxPixels/1_000_000)
	}
	decoded, err := imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true))
	if err != nil {
		return picture{}, fmt.Errorf("it is damaged: %w", err)
	}
	format := imaging.JPEG
	if kind != "jpeg" {
		format = imaging.PNG
		kind = "png"
	}
	var encoded bytes.Buffer
	fitted := imaging.Fit(decoded, maxEdge, maxEdge, imaging.CatmullRom)
	err = imaging.Encode(&encoded, fitted, format, imaging.JPEGQuality(90))
	size := decoded.Bounds().Size()
	return picture{
		name:   fmt.Sprintf("image%d.%s", number, kind),
		data:   encoded.Bytes(),
		width:  float64(size.X) * pointsPerPixel,
		height: float64(size.Y) * pointsPerPixel,
	}, err
}

// within returns the size at which the picture fits a box. It is never enlarged.
func (p picture) within(width, height float64) (float64, float64) {
	scale := min(1, width/p.width, height/p.height)
	return p.width * scale, p.height * scale
}

// onSlide returns the picture at its size on a slide, which is twice as wide as the text of a page.
func (p picture) onSlide() picture {
	p.width *= 2
	p.height *= 2
	return p
}
