package ocr

import (
	"image"
	"image/color"
	"math"

	"github.com/disintegration/imaging"

	"gander/backend/platform/picture"
)

const (
	// workingPixels is about an A4 page at 240 dots to the inch.
	workingPixels  = 5_500_000
	maxEnlargement = 2
	// ink is the shade below which a pixel of an evenly lit page counts as print.
	ink = 150
	// maxTilt and tiltStep are in degrees.
	maxTilt  = 15
	tiltStep = 0.2
)

// scale enlarges a small picture, since engines misread small letters, and shrinks a large one to save time.
func scale(whole image.Image) *image.NRGBA {
	width := float64(whole.Bounds().Dx())
	height := float64(whole.Bounds().Dy())
	factor := min(maxEnlargement, math.Sqrt(workingPixels/(width*height)), maxEdge/max(width, height))
	scaled := imaging.Resize(whole, max(int(width*factor), 1), max(int(height*factor), 1), imaging.CatmullRom)
	return picture.OnWhite(scaled)
}

func toGray(colours *image.NRGBA) *image.Gray {
	gray := image.NewGray(colours.Rect)
	for i := range gray.Pix {
		pixel := colours.Pix[4*i:]
		gray.Pix[i] = uint8((299*int(pixel[0]) + 587*int(pixel[1]) + 114*int(pixel[2])) / 1000)
	}
	return gray
}

// evenLight makes the paper white everywhere. An engine takes a shadow for print, and loses the words in it unnoticed.
func evenLight(page *image.Gray) *image.Gray {
	const blocksAlong = 70
	size := page.Rect.Size()
	side := max(max(size.X, size.Y)/blocksAlong, 8)
	paper, isLightOnDark := lightestOfBlocks(page, side)
	if isLightOnDark {
		for i, shade := range page.Pix {
			page.Pix[i] = 255 - shade
		}
		paper, _ = lightestOfBlocks(page, side)
	}
	// Spreading the light and then the dark fills in large letters, and leaves the edge of a shadow where it is.
	paper = spread(paper, func(a, b uint8) uint8 { return max(a, b) })
	paper = spread(paper, func(a, b uint8) uint8 { return min(a, b) })
	light := imaging.Resize(paper, size.X, size.Y, imaging.Linear)
	for i, shade := range page.Pix {
		// The floor keeps the noise of a black area from being amplified.
		const floor = 8
		percent := (int(shade) + floor) * 100 / (int(light.Pix[4*i]) + floor)
		// What is nearly paper becomes white, since a faint haze around digits is enough to have them misread.
		const black, white = 20, 85
		page.Pix[i] = uint8(min(max((percent-black)*255/(white-black), 0), 255))
	}
	return page
}

// lightestOfBlocks returns one pixel for each square of a page. It also reports whether the print is lighter than the
// paper: most of a block is paper, so its mean lies nearer to the paper's shade.
func lightestOfBlocks(page *image.Gray, side int) (lightest *image.Gray, isLightOnDark bool) {
	size := page.Rect.Size()
	lightest = image.NewGray(image.Rect(0, 0, (size.X+side-1)/side, (size.Y+side-1)/side))
	balance := 0
	for i := range lightest.Pix {
		corner := image.Pt(i%lightest.Stride, i/lightest.Stride).Mul(side)
		block := image.Rect(0, 0, side, side).Add(corner).Intersect(page.Rect)
		low := 255
		var high, sum int
		for y := block.Min.Y; y < block.Max.Y; y++ {
			for _, shade := range page.Pix[y*page.Stride:][block.Min.X:block.Max.X] {
				low = min(low, int(shade))
				high = max(high, int(shade))
				sum += int(shade)
			}
		}
		lightest.Pix[i] = uint8(high)
		const leastContrast = 50
		if high-low >= leastContrast {
			balance += high + low - 2*sum/(block.Dx()*block.Dy())
		}
	}
	return lightest, balance > 0
}

// spread gives each pixel the shade that pick chooses among it and its neighbours.
func spread(from *image.Gray, pick func(a, b uint8) uint8) *image.Gray {
	to := image.NewGray(from.Rect)
	for i, shade := range from.Pix {
		around := image.Rect(-1, -1, 2, 2).Add(image.Pt(i%from.Stride, i/from.Stride)).Intersect(from.Rect)
		for y := around.Min.Y; y < around.Max.Y; y++ {
			for x := around.Min.X; x < around.Max.X; x++ {
				shade = pick(shade, from.GrayAt(x, y).Y)
			}
		}
		to.Pix[i] = shade
	}
	return to
}

// straighten turns a page so that its rows are level. Otherwise a price lies beside the next row's name.
func straighten(page *image.Gray) *image.Gray {
	degrees := tilt(page)
	if degrees == 0 {
		return page
	}
	turned := imaging.Rotate(page, degrees, color.White)
	return toGray(imaging.Fit(turned, maxEdge, maxEdge, imaging.CatmullRom))
}

// tilt returns the angle, clockwise, at which the print falls into the sharpest rows.
func tilt(page *image.Gray) float64 {
	// The top edges of the print are used, so that a dark area weighs no more than a line.
	var edges []image.Point
	size := page.Rect.Size()
	for y := 1; y < size.Y; y++ {
		for x := 0; x < size.X; x += 2 {
			if page.Pix[y*page.Stride+x] < ink && page.Pix[(y-1)*page.Stride+x] >= ink {
				edges = append(edges, image.Pt(x, y))
			}
		}
	}
	const rowPixels = 3
	counts := make([]int, (size.Y+2*size.X)/rowPixels+1)
	sharpness := func(degrees float64) (sum int) {
		clear(counts)
		slope := math.Tan(degrees * math.Pi / 180)
		for _, edge := range edges {
			counts[(edge.Y+size.X-int(slope*float64(edge.X)))/rowPixels]++
		}
		for _, count := range counts {
			sum += count * count
		}
		return sum
	}
	// Turning blurs the letters, so it has to gain a little.
	best := 0.0
	sharpest := sharpness(0) * 102 / 100
	for degrees := -float64(maxTilt); degrees <= maxTilt; degrees += tiltStep {
		if found := sharpness(degrees); found > sharpest {
			best = degrees
			sharpest = found
		}
	}
	return best
}

// eraseRules whitens the long thin lines of a table, which engines read as letters or take for a picture's frame.
func eraseRules(page *image.Gray) {
	size := page.Rect.Size()
	shortest := max(max(size.X, size.Y)/16, 100)
	var rules []int
	for y := range size.Y {
		rules = appendRules(rules, page.Pix, y*page.Stride, 1, size.X, page.Stride, shortest)
	}
	for x := range size.X {
		rules = appendRules(rules, page.Pix, x, page.Stride, size.Y, 1, shortest)
	}
	for _, index := range rules {
		page.Pix[index] = 255
	}
}

// appendRules walks count pixels from start, and adds those of each dark run that is long, and thin for most of its
// length. The distance between two pixels is step along the run, and across at a right angle to it.
func appendRules(rules []int, pixels []uint8, start, step, count, across, shortest int) []int {
	const faint, thickness = 225, 6
	isDark := func(index int) bool { return index >= 0 && index < len(pixels) && pixels[index] < faint }
	for i := 0; i < count; i++ {
		first := i
		thin := 0
		for ; i < count && isDark(start+i*step); i++ {
			if !isDark(start+i*step-thickness*across) && !isDark(start+i*step+thickness*across) {
				thin++
			}
		}
		if length := i - first; length >= shortest && thin > length/2 {
			for n := first; n < i; n++ {
				rules = append(rules, start+n*step)
			}
		}
	}
	return rules
}
