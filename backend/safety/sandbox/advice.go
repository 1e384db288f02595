package sandbox

import (
	"slices"
	"strings"
)

// certificateRefused is what a program prints that has asked macOS to check a certificate.
const certificateRefused = "osstatus -26276"

// Advice tells the model what to try after a command that looks stopped by the sandbox. For any other it is "".
func Advice(output string) string {
	switch {
	case strings.Contains(strings.ToLower(output), certificateRefused):
		return "\n[In the sandbox, certificates are checked against the file in SSL_CERT_FILE, and not by macOS. " +
			"Give pip --use-deprecated=legacy-certs. " +
			"For a program that has no such option, call again with outside_sandbox. The user will be asked.]"
	case LooksStopped(output):
		return "\n[The sandbox may have stopped this. " +
			"If the task needs it, call again without read_only, or with the folders that it needs, " +
			"or as a last resort with outside_sandbox. The user will be asked.]"
	default:
		return ""
	}
}

// LooksStopped reports whether a failed command's output suggests that the sandbox was the cause.
// It is a guess: a hidden file may simply look absent, and programs may speak another language.
func LooksStopped(output string) bool {
	output = strings.ToLower(output)
	return slices.ContainsFunc(denialSigns, func(sign string) bool { return strings.Contains(output, sign) })
}

// denialSigns are parts of the messages, in lower case, that programs print when the sandbox denies them something.
var denialSigns = []string{
	"read-only file system", "permission denied", "operation not permitted", "device or resource busy",
	"erofs:", "eacces", "eperm:", "no new privileges", "gander's sandbox",
	"network is unreachable", "enetunreach", "address family not supported", "eai_again",
	"could not resolve host", "failure in name resolution", "nodename nor servname",
	"connect tunnel failed", "tunnel connection failed", "from proxy after connect", "host key verification failed",
	"cannot open display", "can't open display", "failed to connect to bus", "cannot connect to the docker daemon",
}
