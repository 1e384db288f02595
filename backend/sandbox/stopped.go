package sandbox

import (
	"slices"
	"strings"
)

// LooksStopped reports whether a failed command's output suggests that the sandbox was the cause.
// It is a guess: a hidden file may simply look absent, and programs may speak another language.
func LooksStopped(output string) bool {
	output = strings.ToLower(output)
	return slices.ContainsFunc([]string{
		"read-only file system", "permission denied", "operation not permitted", "device or resource busy",
		"erofs:", "eacces", "eperm:", "no new privileges", "gander's sandbox",
		"network is unreachable", "enetunreach", "address family not supported", "eai_again",
		"could not resolve host", "failure in name resolution", "nodename nor servname",
		"connect tunnel failed", "tunnel connection failed", "from proxy after connect", "host key verification failed",
		"osstatus -26276", // macOS was asked to check a certificate
		"cannot open display", "can't open display", "failed to connect to bus", "cannot connect to the docker daemon",
	}, func(sign string) bool { return strings.Contains(output, sign) })
}
