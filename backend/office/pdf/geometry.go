package pdf

import (
	"iter"
	"math"
)

// A point is in a PDF's points, with y upwards.
type point struct{ x, y float64 }

// A matrix maps points as in the PDF specification.
type matrix struct{ a, b, c, d, e, f float64 }

var identity = matrix{a: 1, d: 1}

func (m matrix) apply(p point) point {
	return point{finite(m.a*p.x + m.c*p.y + m.e), finite(m.b*p.x + m.d*p.y + m.f)}
}

// followedBy returns the matrix that applies m first and next after it.
func (m matrix) followedBy(next matrix) matrix {
	origin := next.apply(point{m.e, m.f})
	return matrix{
		a: m.a*next.a + m.b*next.c,
		b: m.a*next.b + m.b*next.d,
		c: m.c*next.a + m.d*next.c,
		d: m.c*next.b + m.d*next.d,
		e: origin.x,
		f: origin.y,
	}
}

// A box is an upright rectangle.
type box struct{ left, bottom, right, top float64 }

func boxAround(a, b point) box {
	return box{min(a.x, b.x), min(a.y, b.y), max(a.x, b.x), max(a.y, b.y)}
}

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.top - b.bottom }
func (b box) area() float64   { return max(b.width(), 0) * max(b.height(), 0) }
func (b box) centre() point   { return point{(b.left + b.right) / 2, (b.bottom + b.top) / 2} }

func (b box) union(other box) box {
	return box{min(b.left, other.left), min(b.bottom, other.bottom), max(b.right, other.right), max(b.top, other.top)}
}

func (b box) intersection(other box) box {
	return box{max(b.left, other.left), max(b.bottom, other.bottom), min(b.right, other.right), min(b.top, other.top)}
}

// grown returns the box with a margin around it, which may be negative.
func (b box) grown(margin float64) box {
	return box{b.left - margin, b.bottom - margin, b.right + margin, b.top + margin}
}

// gap is the room between two boxes from side to side. It is negative if they overlap.
func (b box) gap(other box) float64 { return max(b.left, other.left) - min(b.right, other.right) }

// verticalGap is the room between two boxes from top to bottom. It is negative if they overlap.
func (b box) verticalGap(other box) float64 {
	return max(b.bottom, other.bottom) - min(b.top, other.top)
}

func (b box) distance(other box) float64 {
	return math.Hypot(max(b.gap(other), 0), max(b.verticalGap(other), 0))
}

func (b box) touches(other box) bool { return b.gap(other) <= 0 && b.verticalGap(other) <= 0 }

func (b box) holds(p point) bool {
	return b.left <= p.x && p.x <= b.right && b.bottom <= p.y && p.y <= b.top
}

func (b box) contains(other box) bool { return b.union(other) == b }

// isAligned reports whether two boxes have the same left edge, right edge or centre.
func (b box) isAligned(other box, tolerance float64) bool {
	return near(b.left, other.left, tolerance) || near(b.right, other.right, tolerance) ||
		near(b.centre().x, other.centre().x, tolerance)
}

func (b box) transformed(m matrix) box {
	rising := boxAround(m.apply(point{b.left, b.bottom}), m.apply(point{b.right, b.top}))
	falling := boxAround(m.apply(point{b.left, b.top}), m.apply(point{b.right, b.bottom}))
	return rising.union(falling)
}

// turned returns the box on a page that is turned clockwise by some quarters.
func (b box) turned(quarters int) box {
	for range quarters & 3 {
		b = box{left: b.bottom, bottom: -b.right, right: b.top, top: -b.left}
	}
	return b
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

// An index finds things by their places on a page, without going through them all.
type index[T any] struct {
	page  box
	bands [128][]indexEntry[T]
	// visits counts the entries that searches have passed.
	visits int
}

type indexEntry[T any] struct {
	box
	value T
}

func (x *index[T]) band(y float64) int {
	count := float64(len(x.bands))
	return int(min(max((y-x.page.bottom)/max(x.page.height(), 1)*count, 0), count-1))
}

func (x *index[T]) add(place box, value T) {
	for band := x.band(place.bottom); band <= x.band(place.top); band++ {
		x.bands[band] = append(x.bands[band], indexEntry[T]{place, value})
	}
}

// touching yields each thing that touches a box, once.
func (x *index[T]) touching(place box) iter.Seq[T] {
	return func(yield func(T) bool) {
		first := x.band(place.bottom)
		for band := first; band <= x.band(place.top); band++ {
			for _, entry := range x.bands[band] {
				x.visits++
				checkLimit(x.visits, maxVisits)
				if entry.touches(place) && band == max(first, x.band(entry.bottom)) && !yield(entry.value) {
					return
				}
			}
		}
	}
}

// has reports whether anything that touches a box passes a test.
func (x *index[T]) has(place box, passes func(T) bool) bool {
	for value := range x.touching(place) {
		if passes(value) {
			return true
		}
	}
	return false
}

func (x *index[T]) hasAny(place box) bool { return x.has(place, func(T) bool { return true }) }

// count returns how many items pass a test.
func count[T any](items []T, passes func(T) bool) (passed int) {
	for _, item := range items {
		if passes(item) {
			passed++
		}
	}
	return passed
}
