package chat

// Usage counts the tokens of one request, as the provider reported them.
type Usage struct {
	Input int `json:"input"`
	// Cached is the part of Input that was served from the prompt cache.
	Cached int `json:"cached,omitzero"`
	// Stored is the part of Input that was written to the prompt cache.
	Stored int `json:"stored,omitzero"`
	// StoredLong is the part of Stored that is kept for an hour, at a higher price.
	StoredLong int `json:"storedLong,omitzero"`
	// Output includes the reasoning.
	Output int `json:"output"`
	// Billed is in dollars, from the few providers that say.
	Billed float64 `json:"billed,omitzero"`
}

// Plus adds up two requests.
func (u Usage) Plus(other Usage) Usage {
	u.Input += other.Input
	u.Cached += other.Cached
	u.Stored += other.Stored
	u.StoredLong += other.StoredLong
	u.Output += other.Output
	u.Billed += other.Billed
	return u
}

// A Purpose is why a model is asked.
type Purpose string

const (
	PurposeReply   Purpose = "reply"
	PurposeTitle   Purpose = "title"
	PurposeSummary Purpose = "summary"
	// PurposeCheck is a second opinion on a tool or a call.
	PurposeCheck       Purpose = "check"
	PurposeSampling    Purpose = "sampling"
	PurposeInterpreter Purpose = "interpreter"
	// PurposeTest is the test of a connection.
	PurposeTest Purpose = "test"
	// PurposeDoctor is the check of this computer.
	PurposeDoctor Purpose = "doctor"
)
