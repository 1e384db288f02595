package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"testing"

	"gander/backend/testkit"
)

func clearPNG(t *testing.T, width, height int) []byte {
	var data bytes.Buffer
	testkit.OK(t, png.Encode(&data, image.NewNRGBA(image.Rect(0, 0, width, height))))
	return data.Bytes()
}

func TestOnlyALargeImageIsShrunkAndWhatIsClearTurnsWhite(t *testing.T) {
	small := clearPNG(t, MaxEdge, 10)
	same, err := Fit(small)
	testkit.OK(t, err)
	testkit.Equal(t, same, small)

	shrunk, err := Fit(clearPNG(t, 2*MaxEdge, 20))
	testkit.OK(t, err)
	decoded, _, err := image.Decode(bytes.NewReader(shrunk))
	testkit.OK(t, err)
	red, _, _, _ := decoded.At(5, 5).RGBA()
	testkit.Equal(t, []int{decoded.Bounds().Dx(), decoded.Bounds().Dy(), int(red)}, []int{MaxEdge, 10, 0xffff})
}

func TestAnImageThatClaimsToBeVastIsNotDecoded(t *testing.T) {
	var data bytes.Buffer
	testkit.OK(t, gif.Encode(&data, image.NewGray(image.Rect(0, 0, 1, 1)), nil))
	binary.LittleEndian.PutUint32(data.Bytes()[6:], 0xffffffff)
	_, err := Fit(data.Bytes())
	testkit.Contains(t, fmt.Sprint(err), "120 million pixels")
}
