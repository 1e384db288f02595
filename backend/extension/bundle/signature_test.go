package bundle

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/binary"
	"encoding/pem"
	"slices"
	"testing"
	"time"

	"github.com/smallstep/pkcs7"

	"gander/backend/testkit"
)

type identity struct {
	*x509.Certificate
	key *rsa.PrivateKey
}

// certify makes a certificate that lasts until end. Without an issuer, it is self-signed.
func certify(t *testing.T, name string, issuer *identity, end time.Time, usages ...x509.ExtKeyUsage) *identity {
	// The key is small, for speed.
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	testkit.OK(t, err)
	own := &identity{
		&x509.Certificate{
			Subject:               pkix.Name{CommonName: name},
			NotBefore:             time.Now().Add(-48 * time.Hour),
			NotAfter:              end,
			IsCA:                  true,
			BasicConstraintsValid: true,
			ExtKeyUsage:           usages,
		},
		key,
	}
	if issuer == nil {
		issuer = own
	}
	der, err := x509.CreateCertificate(rand.Reader, own.Certificate, issuer.Certificate, &key.PublicKey, issuer.key)
	testkit.OK(t, err)
	own.Certificate, err = x509.ParseCertificate(der)
	testkit.OK(t, err)
	return own
}

func asPEM(t *testing.T, kind string, der []byte) string {
	return testkit.Write(t, t.TempDir(), "file.pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
}

// sign has the real tool sign a file, and returns its content.
func (i *identity) sign(t *testing.T, path string, flags ...string) []byte {
	key := asPEM(t, "RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(i.key))
	mcpb(t, append([]string{"sign", path, "--cert", asPEM(t, "CERTIFICATE", i.Raw), "--key", key}, flags...)...)
	return []byte(testkit.Read(t, path))
}

func tomorrow() time.Time { return time.Now().Add(24 * time.Hour) }

func TestASignatureHoldsUntilTheBundleChanges(t *testing.T) {
	t.Parallel()
	signed := certify(
		t,
		"Ada",
		nil,
		tomorrow(),
		x509.ExtKeyUsageCodeSigning,
	).sign(t, packed(t, nodeServer, "main.js", ""))
	block := bytes.LastIndex(signed, []byte(header))
	// The packer writes it in this way after 2.1.2.
	declared := slices.Clone(signed)
	binary.LittleEndian.PutUint16(declared[block-2:], uint16(len(signed)-block))

	for _, file := range [][]byte{signed, declared} {
		testkit.Equal(t, opened(t, saved(t, file)).Signature, Signature{Signed: true, Signer: "Ada"})

		changed := bytes.ReplaceAll(file, []byte("main.js"), []byte("evil.js"))
		before := sha256.Sum256(signed[:block])
		after := sha256.Sum256(bytes.ReplaceAll(signed[:block], []byte("main.js"), []byte("evil.js")))
		withItsDigest := bytes.Replace(changed, before[:], after[:], 1)
		testkit.Equal(t, bytes.Equal(changed, withItsDigest), false)
		for _, tampered := range [][]byte{changed, withItsDigest} {
			_, err := Open(saved(t, tampered))
			testkit.Problem(t, err, "problem.bundleTampered")
		}
	}
}

func TestAPaddedSignatureHoldsAndItsPaddingIsNotRead(t *testing.T) {
	const blockBytes = 16384
	content := []byte(testkit.Read(t, zipped(t, "manifest.json", manifestWith(nodeServer))))
	binary.LittleEndian.PutUint16(content[len(content)-2:], blockBytes)
	ada := certify(t, "Ada", nil, tomorrow())
	signature, err := pkcs7.NewSignedData(content)
	testkit.OK(t, err)
	signature.SetDigestAlgorithm(pkcs7.OIDDigestAlgorithmSHA256)
	testkit.OK(t, signature.AddSigner(ada.Certificate, ada.key, pkcs7.SignerInfoConfig{}))
	signature.Detach()
	der, err := signature.Finish()
	testkit.OK(t, err)

	smuggled := testkit.Read(t, zipped(t, "manifest.json", manifestWith(nodeServer+`, "name": "smuggled"`)))
	block := make([]byte, blockBytes-len(footer))
	copy(
		block,
		slices.Concat(binary.LittleEndian.AppendUint32([]byte(header), uint32(len(der))), der, []byte(smuggled)),
	)
	b := opened(t, saved(t, slices.Concat(content, block, []byte(footer))))
	testkit.Equal(t, b.Signature.Signer, "Ada")
	testkit.Equal(t, b.Name, "notes")
}

func TestTrustNeedsACurrentChainForSigningCode(t *testing.T) {
	t.Parallel()
	root := certify(t, "Root", nil, tomorrow())
	issuer := certify(t, "Issuer", root, tomorrow())
	roots := x509.NewCertPool()
	roots.AddCert(root.Certificate)
	for signer, want := range map[*identity]Signature{
		certify(t, "Code", issuer, tomorrow(), x509.ExtKeyUsageCodeSigning):                   {Signed: true, Trusted: true, Signer: "Code"},
		certify(t, "Site", issuer, tomorrow(), x509.ExtKeyUsageServerAuth):                    {Signed: true, Signer: "Site"},
		certify(t, "Lapsed", issuer, time.Now().Add(-time.Hour), x509.ExtKeyUsageCodeSigning): {},
	} {
		file := signer.sign(t, zipped(t, "manifest.json", "{}"), "--intermediate", asPEM(t, "CERTIFICATE", issuer.Raw))
		_, got, err := verify(file, roots)
		testkit.OK(t, err)
		testkit.Equal(t, got, want)
	}
}
