package docwrite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // imaging brings the other formats
)

const (
	maxPictures = 100
	maxPixels   = 64_000_000
	maxEdge     = 2400 // 300 dots an inch across a page
)

type picture struct {
	name          string
	data          []byte
	width, height float64 // in points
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
		if err = errors.Join(err, ctx.Err()); err == nil {
			pictures[source], err = newPicture(i+1, data)
		}
		if err != nil {
			return nil, fmt.Errorf("the image %s cannot be used: %w", source, err)
		}
	}
	return pictures, nil
}

// newPicture encodes afresh, which turns a photo upright and leaves out where it was taken.
func newPicture(number int, data []byte) (picture, error) {
	config, kind, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || config.Width == 0 || config.Height == 0 {
		return picture{}, errors.New("it is not a PNG, JPEG, GIF, WebP, BMP or TIFF image")
	} else if config.Width*config.Height > maxPixels {
		return picture{}, fmt.Errorf("it has more than %d million pixels", maxPixels/1_000_000)
	}
	decoded, err := imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true))
	if err != nil {
		return picture{}, fmt.Errorf("it is damaged: %w", err)
	}
	format := imaging.JPEG
	if kind != "jpeg" {
		format, kind = imaging.PNG, "png"
	}
	var encoded bytes.Buffer
	err = imaging.Encode(
		&encoded,
		imaging.Fit(decoded, maxEdge, maxEdge, imaging.CatmullRom),
		format,
		imaging.JPEGQuality(90),
	)
	size := decoded.Bounds().Size()
	return picture{
		fmt.Sprintf("image%d.%s", number, kind),
		encoded.Bytes(),
		float64(size.X) * 0.75,
		float64(size.Y) * 0.75,
	}, err
}

// within returns the size at which it fits a box. It is never enlarged.
func (p picture) within(width, height float64) (float64, float64) {
	scale := min(1, width/p.width, height/p.height)
	return p.width * scale, p.height * scale
}

// projected is the picture at its size on a slide, which is twice as wide as the text of a page.
func (p picture) projected() picture {
	p.width = 2 * p.width
	p.height = 2 * p.height
	return p
}
