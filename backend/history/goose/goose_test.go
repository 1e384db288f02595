package goose

import (
	"errors"
	"testing"

	"gander/backend/testkit"
)

func TestProvidersGetTheirAddresses(t *testing.T) {
	for config, want := range map[string][3]string{
		"GOOSE_PROVIDER: openai\nOPENAI_HOST: https://a.example/\nOPENAI_BASE_PATH: x/v1/chat/completions": {"openai", "https://a.example/x/v1/chat/completions", "OPENAI_API_KEY"},
		"GOOSE_PROVIDER: ollama\nOLLAMA_HOST: localhost":                                                   {"ollama", "localhost:11434", "OLLAMA_API_KEY"},
		"active_provider: azure_openai\nAZURE_OPENAI_ENDPOINT: https://b.example":                          {"azure", "https://b.example", "AZURE_OPENAI_API_KEY"},
		"google_configured: true": {"gemini", "", "GOOGLE_API_KEY"},
	} {
		p := Profile{Config: t.TempDir()}
		testkit.Write(t, p.Config, "config.yaml", "\ufeff"+config)
		read, err := p.ReadConfig()
		testkit.OK(t, err)
		got := p.Providers(read)[0]
		testkit.Equal(t, [3]string{got.ID, got.Address, got.KeyName}, want)
	}
}

func TestKeysComeFromTheKeychainOrTheFile(t *testing.T) {
	p := Profile{Config: t.TempDir()}
	keys, err := p.Secrets(
		func(service, account string) (string, error) { return `{"A":"` + service + account + `"}`, nil },
	)
	testkit.OK(t, err)
	testkit.Equal(t, keys, map[string]string{"A": "goosesecrets"})

	refuses := func(string, string) (string, error) { return "", errors.New("denied") }
	_, err = p.Secrets(refuses)
	testkit.Contains(t, err.Error(), "denied")
	testkit.Write(t, p.Config, "secrets.yaml", "B: 0123")
	keys, err = p.Secrets(refuses)
	testkit.OK(t, err)
	testkit.Equal(t, keys, map[string]string{"B": "0123"})
}
