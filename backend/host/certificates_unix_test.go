//go:build unix

package host

import (
	"encoding/pem"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestAConfinedCommandCanReadTheJoinedCertificates(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(home, ".cache"))
	c := sandboxed(t)
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	own := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	testkit.OK(
		t,
		c.Network.SetOverride(t.Context(), settings.Network{Certificates: testkit.Write(t, home, "company.pem", own)}),
	)

	testkit.Write(t, c.folder, "job.sh", `cat "$REQUESTS_CA_BUNDLE" > seen`)
	c.unasked(chat.ModeAuto, shell("sh job.sh"))
	seen := testkit.Read(t, c.folder, "seen")
	if count := strings.Count(seen, "BEGIN"); count < 50 || !strings.Contains(seen, own) {
		t.Errorf("the command sees %d certificates, or not the user's", count)
	}
}
