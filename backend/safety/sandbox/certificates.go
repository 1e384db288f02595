package sandbox

import "os"

// certificateEnv has programs check certificates against the first of these files that is there, or the user's own.
// macOS's service for that stays closed: it fetches any address that a certificate names, and so leads past the proxy.
func certificateEnv(env, files []string) []string {
	// This makes programs built with Go 1.27 or later use the file, whichever version their module names.
	added := []string{"GODEBUG=x509sslcertoverrideplatform=1"}
	if envValue(env, "SSL_CERT_FILE") != "" {
		return added
	}
	for _, file := range files {
		if _, err := os.Stat(file); err == nil {
			return append(added, "SSL_CERT_FILE="+file)
		}
	}
	return added
}
