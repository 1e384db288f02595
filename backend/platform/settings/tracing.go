package settings

// Tracing says where the user wants a record of Gander's work sent. With nothing set, none is.
type Tracing struct {
	OTLP        string `yaml:"otlp_endpoint,omitempty" json:"otlp"`
	Langfuse    string `yaml:"langfuse_url,omitempty" json:"langfuse"`
	LangfuseKey string `yaml:"langfuse_public_key,omitempty" json:"langfuseKey"`
	// Content adds the text of messages and calls.
	Content bool   `yaml:"content,omitempty" json:"content"`
	PostHog string `yaml:"posthog_host,omitempty" json:"postHog"`
	// PostHogKey can only write, and so is no secret.
	PostHogKey string `yaml:"posthog_key,omitempty" json:"postHogKey"`
}

// HeadersName ties the saved headers to their address, so that they are never sent to another.
func (t Tracing) HeadersName() string { return "tracing/otlp/" + t.OTLP }

// SecretName does the same for Langfuse's secret key.
func (t Tracing) SecretName() string { return "tracing/langfuse/" + t.Langfuse }
