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

func (r *reader) reached() (all []chat.Destination) {
	for _, name := range slices.Sorted(maps.Keys(r.destinations)) {
		all = append(
			all,
			chat.Destination{Name: name, Sends: r.destinations[name].sends, What: r.destinations[name].what.items},
		)
	}
	return all
}

// reach notes a host. It returns nil for this computer.
func (r *reader) reach(host string) *destination {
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
	to := r.reach(host)
	r.sent += len(data)
	if to == nil || !r.within(r.sent <= maxSent) {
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
	address   = lazy(`(?i)^(git\+)?(https?|s?ftps?|wss?|ssh|git|rsync|s3|gs)://`)
	plainHost = lazy(`^[a-z\d_][a-z\d_.-]*$`)
	// remotePath matches host:path, which a Windows drive is too short for.
	remotePath = lazy(`^[^/\\:]{2,}:`)
)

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
	return strings.TrimSuffix(
		host,
		".",
	) + map[string]string{"s3": ".s3.amazonaws.com", "gs": ".storage.googleapis.com"}[scheme]
}
