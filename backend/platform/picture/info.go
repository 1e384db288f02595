package picture

import (
	"errors"
	"image"
	"io"
	"strings"
	"time"

	"github.com/bep/imagemeta"
)

// ErrNotAnImage means that a file is in none of the formats that [FormatOf] knows.
var ErrNotAnImage = errors.New("it is not an image of a known format")

// Info is what the header of an image says.
type Info struct {
	Format Format
	// Width and Height are in pixels, as the image is shown upright. They are zero if the header does not tell.
	Width, Height int
	// Taken is the time on the camera's clock, whose zone is not known. It is zero if the file has none.
	Taken time.Time
	// Orientation is how the stored pixels have to be turned, by the numbers of EXIF. With 0 and 1 they are upright.
	Orientation int

	// hasPosition is set if the file says where it was taken. The position itself is never read.
	hasPosition bool
	// isPreview is set for a camera's raw file, which is a TIFF whose first image is a small copy.
	isPreview bool
}

// Inspect reads only the header of an image, and so is cheap enough for every file of a listing.
// Of a damaged header it returns what comes before the damage.
func Inspect(file io.ReaderAt, size int64) (Info, error) {
	head := make([]byte, headBytes)
	n, err := file.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return Info{}, err
	}
	info := Info{Format: FormatOf(head[:n])}
	if info.Format == "" {
		return Info{}, ErrNotAnImage
	}
	whole := io.NewSectionReader(file, 0, size)
	if info.Format == BMP {
		// A header that cannot be read leaves the size at zero.
		config, _, _ := image.DecodeConfig(whole)
		info.Width = config.Width
		info.Height = config.Height
		return info, nil
	}
	// An error leaves unset whatever had not been read by then.
	found, _ := imagemeta.Decode(imagemeta.Options{
		R:               whole,
		ImageFormat:     metadataFormats[info.Format],
		Sources:         imagemeta.EXIF | imagemeta.CONFIG,
		ShouldHandleTag: info.wants,
		HandleTag:       info.take,
	})
	if !info.isPreview {
		info.Width = found.ImageConfig.Width
		info.Height = found.ImageConfig.Height
	}
	if info.Format.NeedsSystemDecoder() {
		// These formats hold their rotation outside EXIF, and the size allows for it already.
		info.Orientation = 0
	}
	if info.Orientation >= firstSidewaysOrientation {
		info.Width, info.Height = info.Height, info.Width
	}
	return info, nil
}

const firstSidewaysOrientation = 5

var metadataFormats = map[Format]imagemeta.ImageFormat{
	JPEG: imagemeta.JPEG,
	PNG:  imagemeta.PNG,
	GIF:  imagemeta.GIF,
	WebP: imagemeta.WebP,
	TIFF: imagemeta.TIFF,
	HEIC: imagemeta.HEIF,
	AVIF: imagemeta.AVIF,
}

// wants picks the tags to read. Those outside IFD0 describe a thumbnail.
func (i *Info) wants(tag imagemeta.TagInfo) bool {
	switch tag.Tag {
	case "GPSLatitude", "GPSLongitude":
		i.hasPosition = true
	case "DateTimeOriginal", "CreateDate", "Orientation", "SubfileType":
		return strings.HasPrefix(tag.Namespace, "IFD0")
	}
	return false
}

func (i *Info) take(tag imagemeta.TagInfo) error {
	switch value := tag.Value.(type) {
	case uint16:
		if tag.Tag == "Orientation" && value <= 8 {
			i.Orientation = int(value)
		}
	case uint32:
		if tag.Tag == "SubfileType" && tag.Namespace == "IFD0" {
			i.isPreview = value&1 != 0
		}
	case string:
		// A camera whose clock was never set writes zeros or spaces, which do not parse.
		taken, err := time.Parse("2006:01:02 15:04:05", strings.TrimSpace(value))
		if err == nil && (tag.Tag == "DateTimeOriginal" || i.Taken.IsZero()) {
			i.Taken = taken
		}
	}
	return nil
}
