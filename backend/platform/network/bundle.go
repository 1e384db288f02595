package network

import (
	"bytes"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/crypto/x509roots/fallback/bundle"

	"gander/backend/platform/disk"
)

const certificateType = "CERTIFICATE"

// bundleWith returns the path of a file with the user's certificates and all that a program would trust without them.
// It lies in the system's cache folder, because no sandbox lets a program into Gander's own.
func bundleWith(path string) (string, error) {
	own, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	var content bytes.Buffer
	written := map[string]bool{}
	for _, raw := range slices.Concat(certificatesIn(own), inheritedRoots(), systemRoots(), publicRoots()) {
		if !written[string(raw)] {
			written[string(raw)] = true
			content.Write(pem.EncodeToMemory(&pem.Block{Type: certificateType, Bytes: raw}))
		}
	}
	file := filepath.Join(cache, "gander", fmt.Sprintf("certificates-%.8x.pem", sha256.Sum256([]byte(path))))
	if old, err := os.ReadFile(file); err == nil && bytes.Equal(old, content.Bytes()) {
		return file, nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	return file, disk.Replace(file, content.Bytes())
}

// certificatesIn leaves out all else that a PEM file holds, such as a private key.
func certificatesIn(text []byte) (found [][]byte) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == certificateType {
			found = append(found, block.Bytes)
		}
	}
	return found
}

// inheritedRoots are those in the files that the variables name in Gander's own environment.
func inheritedRoots() (found [][]byte) {
	for _, name := range []string{"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"} {
		// A variable that is unset, or names no readable file, adds no certificate.
		text, _ := os.ReadFile(os.Getenv(name))
		found = append(found, certificatesIn(text)...)
	}
	return found
}

// publicRoots are Mozilla's, which Python's libraries bring along.
// A file cannot limit a root, so limited ones stay out.
func publicRoots() (found [][]byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			found = append(found, root.Certificate)
		}
	}
	return found
}
