package spreadsheet

import "slices"

// A cellSet holds sorted rows, by sheet and column.
type cellSet map[string]map[int][]int

func (s cellSet) add(p place) {
	if s[p.sheet] == nil {
		s[p.sheet] = map[int][]int{}
	}
	for column := p.Left; column <= p.Right; column++ {
		for row := p.Top; row <= p.Bottom; row++ {
			if at, found := slices.BinarySearch(s[p.sheet][column], row); !found {
				s[p.sheet][column] = slices.Insert(s[p.sheet][column], at, row)
			}
		}
	}
}

// meets reports whether the set has a cell in a place.
func (s cellSet) meets(p place) bool {
	for column, rows := range s[p.sheet] {
		if column >= p.Left && column <= p.Right {
			if at, _ := slices.BinarySearch(rows, p.Top); at < len(rows) && rows[at] <= p.Bottom {
				return true
			}
		}
	}
	return p.sheet == "" && len(s) > 0
}

// spread adds the cells of every formula that may depend on the set, and returns the other formulas.
func (s cellSet) spread(formulas []*formula) []*formula {
	rest := slices.Clone(formulas)
	for pass, before := 0, -1; len(rest) != before; pass++ {
		before = len(rest)
		rest = slices.DeleteFunc(rest, func(f *formula) bool {
			// A chain that turns so often is not followed to its end.
			reached := pass == 100 || s.meets(f.fills) || slices.ContainsFunc(f.reads, s.meets)
			if reached {
				s.add(f.fills)
			}
			return reached
		})
		// Chains of formulas run up as well as down.
		slices.Reverse(rest)
	}
	return rest
}
