package network

import (
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gander/backend/platform/settings"
)

func TestChildrenTrustTheUsersCertificatesBesideTheUsualOnes(t *testing.T) {
	n := newNetwork(t)
	path := filepath.Join(t.TempDir(), "company.pem")
	must(t, n.settings.Apply(settings.CertificatesKey.Set(path)))
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("secret")})
	for _, own := range []string{"first", "renewed"} {
		must(
			t,
			os.WriteFile(
				path,
				append(pem.EncodeToMemory(&pem.Block{Type: certificateType, Bytes: []byte(own)}), key...),
				0o600,
			),
		)
		env := childEnv(t, n)
		for _, name := range []string{"SSL_CERT_FILE=", "REQUESTS_CA_BUNDLE="} {
			variable := env[slices.IndexFunc(env, func(one string) bool { return strings.HasPrefix(one, name) })]
			text, err := os.ReadFile(variable[len(name):])
			must(t, err)
			trusted := certificatesIn(text)
			if len(trusted) < 50 || string(trusted[0]) != own || strings.Contains(string(text), "PRIVATE") {
				t.Errorf("%s has %d certificates, lacks the %s one, or holds the key", variable, len(trusted), own)
			}
		}
	}
}
