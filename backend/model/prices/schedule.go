package prices

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"
)

// A schedule holds a model's prices over time. The last period that applies wins, and else the first.
type schedule []period

type period struct {
	When   *condition `json:"constraint,omitzero"`
	Prices figures    `json:"prices"`
}

// figures are in dollars for a million tokens.
type figures struct {
	Input      figure `json:"input_mtok,omitzero"`
	Output     figure `json:"output_mtok,omitzero"`
	CacheRead  figure `json:"cache_read_mtok,omitzero"`
	CacheWrite figure `json:"cache_write_mtok,omitzero"`
}

func (f figures) all() []figure { return []figure{f.Input, f.Output, f.CacheRead, f.CacheWrite} }

// UnmarshalJSON also takes the bare figures of a price that has never changed.
func (s *schedule) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*[]period)(s))
	}
	*s = make(schedule, 1)
	return json.Unmarshal(data, &(*s)[0].Prices)
}

func (s schedule) at(now time.Time) figures {
	for i, p := range slices.Backward(s) {
		if i == 0 || p.When == nil || p.When.holds(now) {
			return p.Prices
		}
	}
	return figures{}
}

// A condition is a first day, or some hours of every day. A kind that Gander does not know never holds.
type condition struct {
	FirstDay string `json:"start_date,omitzero"`
	From     string `json:"start_time,omitzero"`
	Until    string `json:"end_time,omitzero"`
}

func (c condition) holds(now time.Time) bool {
	if day, err := time.Parse(time.DateOnly, c.FirstDay); err == nil {
		return !now.Before(day)
	}
	const withZone = time.TimeOnly + "Z07:00"
	from, fromErr := time.Parse(withZone, c.From)
	until, untilErr := time.Parse(withZone, c.Until)
	return fromErr == nil && untilErr == nil && clockTimeBetween(from, now) < clockTimeBetween(from, until)
}

// clockTimeBetween returns how long it takes from one time of day to the next occurrence of another.
func clockTimeBetween(from, to time.Time) time.Duration {
	const day = 24 * time.Hour
	sinceMidnight := func(t time.Time) time.Duration { return t.Sub(t.Truncate(day)) }
	return (sinceMidnight(to) - sinceMidnight(from) + day) % day
}

// A figure is one price, which may be another for a long request.
type figure struct {
	Base  float64 `json:"base"`
	Tiers []tier  `json:"tiers"`
}

// A tier's price holds for the whole of a request that reads more than Start tokens.
type tier struct {
	Start int     `json:"start"`
	Price float64 `json:"price"`
}

// tiered is a figure without its methods for JSON.
type tiered figure

// UnmarshalJSON also takes a bare number.
func (f *figure) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, (*tiered)(f))
	}
	return json.Unmarshal(data, &f.Base)
}

// MarshalJSON writes a bare number where that will do.
func (f figure) MarshalJSON() ([]byte, error) {
	if len(f.Tiers) == 0 {
		return json.Marshal(f.Base)
	}
	return json.Marshal(tiered(f))
}

// at returns the price for a request that reads so many tokens.
func (f figure) at(tokens int) float64 {
	reached := tier{Price: f.Base}
	for _, t := range f.Tiers {
		if tokens > t.Start && t.Start > reached.Start {
			reached = t
		}
	}
	return reached.Price
}
