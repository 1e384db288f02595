package settings

// Safety holds the optional checks, and what commands may connect to.
type Safety struct {
	// PromptClassifier looks at what a chat has read, and CommandClassifier at each command.
	PromptClassifier  Classifier `yaml:"prompt_classifier,omitempty" json:"promptClassifier"`
	CommandClassifier Classifier `yaml:"command_classifier,omitempty" json:"commandClassifier"`
	Review            Review     `yaml:"review,omitempty" json:"review"`
	// AllowedHosts are reached without asking.
	AllowedHosts []string `yaml:"allowed_hosts,omitempty,flow" json:"allowedHosts"`
	// GitHosts are the only ones that a command may reach by SSH or by git's own protocol.
	GitHosts []string `yaml:"git_hosts,omitempty,flow" json:"gitHosts"`
}

// A Classifier is an outside service that scores a text.
type Classifier struct {
	Enabled  bool   `yaml:"enabled" json:"enabled"`
	Endpoint string `yaml:"endpoint,omitempty" json:"endpoint"`
	// Threshold is the risk from which Gander asks. It is 0.8 if unset.
	Threshold float64 `yaml:"threshold,omitempty" json:"threshold"`
}

// KeyName names its key among the secrets, and ties that to the address.
func (c Classifier) KeyName() string { return "classifier/" + c.Endpoint }

// Review has the chat's model check each call that may change something against the user's rules.
type Review struct {
	Enabled bool   `yaml:"enabled" json:"enabled"`
	Rules   string `yaml:"rules,omitempty" json:"rules"`
}
