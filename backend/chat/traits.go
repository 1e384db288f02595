package chat

import "cmp"

// Traits is what one source knows of a model. An unset field is not known.
type Traits struct {
	// Window is the context window, in tokens.
	Window int `yaml:"window,omitempty" json:"window"`
	// MaxOutput is the longest reply, for the protocols that demand a cap.
	MaxOutput int `yaml:"max_output,omitempty" json:"maxOutput"`
	// Sees says whether the model takes images.
	Sees *bool `yaml:"sees,omitempty" json:"sees,omitzero"`
	// Thinks says whether the model reasons before it answers.
	Thinks *bool `yaml:"thinks,omitempty" json:"thinks,omitzero"`
	// Calls says whether the model can call tools by itself.
	Calls *bool `yaml:"calls,omitempty" json:"calls,omitzero"`
	// OwnWeights is set if the server shows that it runs the model itself, whatever that is named.
	OwnWeights bool `yaml:"own_weights,omitempty" json:"ownWeights,omitzero"`
	// Relay is the host to which a server passes the model's requests on. It is the server's own if the other is not
	// known.
	Relay string `yaml:"relay,omitempty" json:"relay"`
	Price *Price `yaml:"price,omitempty" json:"price,omitzero"`
}

// Or fills what is not known from a weaker source.
func (t Traits) Or(weaker Traits) Traits {
	return Traits{
		Window:     cmp.Or(max(t.Window, 0), weaker.Window),
		MaxOutput:  cmp.Or(max(t.MaxOutput, 0), weaker.MaxOutput),
		Sees:       cmp.Or(t.Sees, weaker.Sees),
		Thinks:     cmp.Or(t.Thinks, weaker.Thinks),
		Calls:      cmp.Or(t.Calls, weaker.Calls),
		Relay:      cmp.Or(t.Relay, weaker.Relay),
		Price:      cmp.Or(t.Price, weaker.Price),
		OwnWeights: t.OwnWeights || weaker.OwnWeights,
	}
}

// TrueOrUnknown reports whether an ability is worth a try: the model has it, or nobody knows.
func TrueOrUnknown(ability *bool) bool { return ability == nil || *ability }

// A Price is in US dollars for a million tokens. Reading and writing the cache cost as much as Input, unless they are
// set.
type Price struct {
	Input      float64 `yaml:"input" json:"input"`
	Output     float64 `yaml:"output" json:"output"`
	CacheRead  float64 `yaml:"cache_read,omitempty" json:"cacheRead"`
	CacheWrite float64 `yaml:"cache_write,omitempty" json:"cacheWrite"`
}

// Valid reports whether every figure could be a price.
func (p Price) Valid() bool {
	const absurd = 1e6
	return min(p.Input, p.Output, p.CacheRead, p.CacheWrite) >= 0 && p.Input+p.Output+p.CacheRead+p.CacheWrite < absurd
}

// Of returns what a request costs, in dollars.
func (p Price) Of(u Usage) float64 {
	// Anthropic's long-lived cache costs this multiple of the input price.
	const longCacheFactor = 2
	storedLong := min(u.StoredLong, u.Stored)
	millionths := float64(max(u.Input-u.Cached-u.Stored, 0)) * p.Input
	millionths += float64(u.Output) * p.Output
	millionths += float64(u.Cached) * cmp.Or(p.CacheRead, p.Input)
	millionths += float64(u.Stored-storedLong) * cmp.Or(p.CacheWrite, p.Input)
	millionths += float64(storedLong) * max(p.CacheWrite, p.Input*longCacheFactor)
	return millionths / 1e6
}
