//go:build unix

package network

import "os"

// systemRoots are those that OpenSSL reads on Debian, Fedora, openSUSE, or macOS and Alpine.
func systemRoots() [][]byte {
	paths := []string{
		"/etc/ssl/certs/ca-certificates.crt",
		"/etc/pki/tls/certs/ca-bundle.crt",
		"/etc/ssl/ca-bundle.pem",
		"/etc/ssl/cert.pem",
	}
	for _, path := range paths {
		if text, err := os.ReadFile(path); err == nil {
			return certificatesIn(text)
		}
	}
	return nil
}
