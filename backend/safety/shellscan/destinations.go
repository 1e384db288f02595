package shellscan

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"gander/backend/chat"
)

const (
	webClients = "curl wget iwr start-bitstransfer"
	// copiers take their destination last.
	copiers = "scp rsync rclone aws gsutil gcloud azcopy"
	sockets = "nc ncat netcat socat telnet"
)

type destination struct {
	sends bool
	what  set
}

// destinationList returns the hosts that the script connects to, by name. The name "" stands for those that cannot be
// told.
func (r *reader) destinationList() (all []chat.Destination) {
	for _, name := range slices.Sorted(maps.Keys(r.destinations)) {
		to := r.destinations[name]
		all = append(all, chat.Destination{Name: name, Sends: to.sends, What: to.what.items})
	}
	return all
}

// noteHost notes a host. It returns nil for this computer.
func (r *reader) noteHost(host string) *destination {
	// A host name gives the zero address, which is neither loopback nor unspecified.
	if ip, _ := netip.ParseAddr(host); host == "localhost" || ip.IsLoopback() || ip.IsUnspecified() {
		return nil
	}
	if r.destinations[host] == nil {
		r.destinations[host] = &destination{}
	}
	return r.destinations[host]
}

// send notes data that leaves for a host.
func (r *reader) send(host string, data ...word) {
	to := r.noteHost(host)
	r.sent += len(data)
	if to == nil || !r.checkLimit(r.sent <= maxSent) {
		return
	}
	to.sends = true
	for _, datum := range data {
		what := datum.files
		if len(what) == 0 && datum.text+datum.value != "" {
			what = []string{chat.Head(cmp.Or(datum.text, datum.value), 200)}
		}
		to.what.add(what...)
	}
	r.checkSent(host, data)
}

var (
	address   = lazyRegexp(`(?i)^(git\+)?(https?|s?ftps?|wss?|ssh|git|rsync|s3|gs)://`)
	plainHost = lazyRegexp(`^[a-z\d_][a-z\d_.-]*$`)
	// remotePath matches host:path, which a Windows drive is too short for.
	remotePath = lazyRegexp(`^[^/\\:]{2,}:`)
)

// bucketDomains turns a storage bucket's name into its host, by the URL's scheme.
var bucketDomains = map[string]string{"s3": ".s3.amazonaws.com", "gs": ".storage.googleapis.com"}

// hostOf returns the host in a URL or in user@host:path, or "" if the text leaves any doubt.
func hostOf(text string) string {
	scheme, rest, isURL := strings.Cut(strings.ToLower(text), "://")
	if !isURL || strings.ContainsAny(scheme, "/?#:.") {
		scheme = ""
		rest = strings.ToLower(text)
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	if user, after, found := strings.Cut(rest, "@"); found {
		if strings.ContainsAny(user, "$`\\{") || scheme == "" && strings.Contains(user, ":") {
			return ""
		}
		rest = after
	}
	if bracketed, _, found := strings.Cut(rest, "]"); found {
		if ip, err := netip.ParseAddr(strings.TrimPrefix(bracketed, "[")); err == nil {
			return ip.String()
		}
	}
	host, port, _ := strings.Cut(rest, ":")
	if !plainHost().MatchString(host) || scheme != "" && strings.Trim(port, "0123456789") != "" {
		return ""
	}
	return strings.TrimSuffix(host, ".") + bucketDomains[scheme]
}
