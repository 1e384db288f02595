package logs

import (
	"errors"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestLinesAreJSONWithoutSecretsAndOldOnesGo(t *testing.T) {
	folder := t.TempDir()
	logger := New(folder, strings.NewReplacer("a<b\"key", "[hidden]").Replace)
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
	testkit.Eventually(t, "the oldest files have gone", func() bool { return len(testkit.Names(folder)) == oldFiles+1 })
}
