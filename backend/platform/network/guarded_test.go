package network

import (
	"net/netip"
	"strings"
	"testing"
)

func TestWhichAddressesArePrivate(t *testing.T) {
	for want, hosts := range map[bool]string{
		true:  "127.0.0.1 ::1 0.0.0.0 0.1.2.3 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 fd00::1 fe80::1 ::ffff:10.0.0.1 localhost printer nas.local a.internal 2130706433 0x7f.1",
		false: "192.0.2.1 2001:db8::1 example.com 1password.example",
	} {
		for host := range strings.FieldsSeq(hosts) {
			if ip, err := netip.ParseAddr(host); looksPrivate(host) != want || err == nil && isPrivate(ip) != want {
				t.Errorf("%s: private should be %v", host, want)
			}
		}
	}
}
