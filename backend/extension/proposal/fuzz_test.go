package proposal

import (
	"encoding/json"
	"testing"
)

func FuzzWhatIsPastedOrLinkedCanBeShown(f *testing.F) {
	for _, seed := range []string{
		`KEY=secret npx -y "my server" --token abc`, "https://example.com/mcp?key=1", "goose://extension?cmd=npx&arg=-y&arg=x&name=X&env=KEY%3Dyours",
		"gander://extension?type=streamable_http&url=https%3A%2F%2Fexample.com&header=A%3Db", `{"mcpServers": {"a": {"command": "uvx", "args": ["a"], "env": {"K": "${input:k}"}},}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		proposals, err := read(text)
		if _, jsonErr := json.Marshal(proposals); jsonErr != nil || err == nil && len(proposals) == 0 {
			t.Errorf("got %+v, %v", proposals, jsonErr)
		}
	})
}
