package prices

import (
	"fmt"
	"slices"
	"time"
)

// The limits on spending rest on these prices, so a list is held to bounds that no real one comes near.
const (
	// leastPrice and mostPrice are in dollars for a million tokens.
	leastPrice = 0.001
	mostPrice  = 5000
	mostWindow = 100_000_000
	// leastTier is the fewest tokens that make a request a long one.
	leastTier = 1000
	// mostChange is the factor beyond which a new price is taken for a mistake, such as one of units.
	mostChange = 20
)

// validate refuses a list that cannot be right. Where it lacks a model of the trusted one, or has an
// absurd price for it, the trusted entry stays, so that one slip does not hold up all other prices.
func (l *List) validate(trusted *List, now time.Time) error {
	for _, s := range l.Services {
		if i := slices.IndexFunc(s.Models, Model.isImpossible); i >= 0 {
			return fmt.Errorf("it has impossible figures for %.80q", s.Models[i].ID)
		}
		// The real list has had a tier that could not be right, so such a model only loses its price.
		for i, model := range s.Models {
			if model.hasFigure(figure.hasOddTier) {
				s.Models[i].Prices = schedule{{}}
			}
		}
	}
	if missed, all := l.misses(trusted, now); len(missed) > all/2 {
		return fmt.Errorf("it has no likely price for %d of %d known models", len(missed), all)
	}
	var services []service
	for _, known := range trusted.Services {
		services = append(services, l.service(known.ID).withTrustedEntries(known, now))
	}
	l.Services = services
	// What is left to go wrong is a pattern that catches other models' names.
	if missed, _ := l.misses(trusted, now); len(missed) > 0 {
		return fmt.Errorf("it has no likely price for %q", missed[0])
	}
	return nil
}

func (m Model) isImpossible() bool {
	return m.Window < 0 || m.Window > mostWindow ||
		m.hasFigure(func(f figure) bool { return f.Base < 0 || f.Base > mostPrice })
}

func (m Model) hasFigure(wanted func(figure) bool) bool {
	return slices.ContainsFunc(m.Prices, func(p period) bool { return slices.ContainsFunc(p.Prices.all(), wanted) })
}

func (f figure) hasOddTier() bool {
	return slices.ContainsFunc(f.Tiers, func(t tier) bool { return t.Start < leastTier || !isNear(t.Price, f.Base) })
}

// misses returns the trusted list's models for which this one has no likely price, and counts all that were tried.
func (l *List) misses(trusted *List, now time.Time) (missed []string, all int) {
	for _, s := range trusted.Services {
		for _, model := range s.Models {
			known := trusted.Find(s.ID, model.ID)
			if known.Tariff(now).Price() == nil {
				continue
			}
			all++
			if !l.Find(s.ID, model.ID).isLikely(known, now) {
				missed = append(missed, model.ID)
			}
		}
	}
	return missed, all
}

// withTrustedEntries returns the service with the trusted entry for each model that it lacks, or has an unlikely one
// for.
func (s service) withTrustedEntries(trusted service, now time.Time) service {
	if len(s.Models) == 0 {
		return trusted
	}
	for _, known := range trusted.Models {
		i := slices.IndexFunc(s.Models, func(m Model) bool { return m.ID == known.ID })
		if i < 0 {
			s.Models = append(s.Models, known)
		} else if !s.Models[i].isLikely(known, now) {
			s.Models[i] = known
		}
	}
	return s
}

// isLikely reports whether an entry could be a later state of a known one.
func (m Model) isLikely(known Model, now time.Time) bool {
	if known.Tariff(now).Price() == nil {
		return true
	}
	was := known.Prices.at(now)
	// A price that begins later must be likely too.
	for _, p := range m.Prices {
		if p.When != nil && !p.When.holds(now) && !p.Prices.couldFollow(was) {
			return false
		}
	}
	windowHolds := m.Window == 0 || known.Window == 0 || isNear(float64(m.Window), float64(known.Window))
	return windowHolds && m.Prices.at(now).couldFollow(was)
}

func (f figures) couldFollow(was figures) bool {
	cacheHolds := max(f.CacheRead.Base, f.CacheWrite.Base) <= f.Input.Base*mostChange
	outputHolds := was.Output.Base == 0 || isNear(f.Output.Base, was.Output.Base)
	return isNear(f.Input.Base, was.Input.Base) && outputHolds && cacheHolds
}

func isNear(a, b float64) bool { return a <= b*mostChange && b <= a*mostChange }
