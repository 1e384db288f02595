package extension

import (
	"encoding/json"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func FuzzEachLineOfAServerIsAMessageOrIsLogged(f *testing.F) {
	f.Add(
		"Starting…\r\n" + `{"jsonrpc":"2.0","id":1,"result":{}}` + "\r\n" + `{"level":"info"}` + "\n\n" + `{"jsonrpc":"2.0"`,
	)
	f.Fuzz(func(t *testing.T, output string) {
		var messages, log strings.Builder
		testkit.OK(t, splitOutput(strings.NewReader(output), &messages, &log))
		for line := range strings.Lines(messages.String()) {
			testkit.Equal(t, json.Valid([]byte(line)), true)
		}
		unbroken := strings.NewReplacer("\r", "", "\n", "").Replace
		testkit.Equal(t, len(unbroken(messages.String()+log.String())), len(unbroken(output)))
	})
}
