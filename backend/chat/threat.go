package chat

// A Threat is a reason to think that a call is harmful. It overrules an "always".
type Threat struct {
	Kind ThreatKind `json:"kind"`
	Risk Risk       `json:"risk"`
	// Confidence is from 0 to 1.
	Confidence float64 `json:"confidence"`
	Phrase     Phrase  `json:"phrase"`
}

// A ThreatKind is a family of harm.
type ThreatKind string

const (
	// ThreatDestruction is the destruction of a file system.
	ThreatDestruction  ThreatKind = "destruction"
	ThreatRemoteCode   ThreatKind = "remoteCode"
	ThreatExfiltration ThreatKind = "exfiltration"
	ThreatSystem       ThreatKind = "system"
	ThreatNetwork      ThreatKind = "network"
	ThreatProcesses    ThreatKind = "processes"
	ThreatPrivilege    ThreatKind = "privilege"
	ThreatInjection    ThreatKind = "injection"
	// ThreatReview is the finding of an outside classifier, or of the review against the user's rules.
	ThreatReview ThreatKind = "review"
)

// A Risk is how much harm a threat would do.
type Risk string

const (
	RiskLow      Risk = "low"
	RiskMedium   Risk = "medium"
	RiskHigh     Risk = "high"
	RiskCritical Risk = "critical"
)

// A Destination is somewhere outside this computer that a call would reach.
type Destination struct {
	// Name is a host or a mail address, in lower case. It is empty if the call does not tell.
	Name string `json:"name"`
	// Sends is false for a call that only fetches.
	Sends bool `json:"sends"`
	// What names the files or data that would leave, as far as the call tells.
	What []string `json:"what,omitzero"`
}
