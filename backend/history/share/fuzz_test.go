package share

import (
	"strings"
	"testing"

	"github.com/nbd-wtf/go-nostr/nip19"
)

func FuzzALinkThatIsTakenNamesARelay(f *testing.F) {
	f.Add("goose://sessions/nostr?nevent=nevent1qqs&key=00")
	pointer, _ := nip19.EncodeEvent(strings.Repeat("ab", 32), []string{"ws://127.0.0.1:1"}, "")
	f.Add("gander://sessions/nostr?nevent=" + pointer + "&key=" + strings.Repeat("12", 32))
	f.Fuzz(func(t *testing.T, text string) {
		if link, err := Parse(text); err == nil && len(link.Relays) == 0 {
			t.Errorf("got %+v", link)
		}
	})
}
