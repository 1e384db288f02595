package profile

import (
	"errors"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestLogLinesAreJSONWithoutSecretsAndOldOnesGo(t *testing.T) {
	profile := Under(t.TempDir())
	folder := profile.LogsFolder()
	logger := profile.NewLogger(strings.NewReplacer("a<b\"key", "[hidden]").Replace)
	for range 12 {
		logger.Info("filler", "text", strings.Repeat("x", 1<<20))
	}
	logger.Info("refused", "error", errors.New("the key a<b\"key"))
	testkit.Contains(
		t,
		testkit.Read(t, folder, "gander.log"),
		`"level":"INFO","msg":"refused"`,
		`"error":"the key [hidden]"`,
	)
	testkit.Eventually(
		t,
		"the oldest files have gone",
		func() bool { return len(testkit.Names(folder)) == oldLogFiles+1 },
	)
}
