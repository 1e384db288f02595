// Package share puts an encrypted snapshot on Nostr relays and gets it back, in the form that goose uses.
package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/nbd-wtf/go-nostr"
	"github.com/nbd-wtf/go-nostr/nip19"
	"github.com/nbd-wtf/go-nostr/nip44"

	"gander/backend/chat"
)

const (
	// kind is the kind of Nostr event that goose shares a chat as.
	kind = 30278
	// MaxBytes is the most that NIP-44 encrypts.
	MaxBytes     = nip44.MaxPlaintextSize
	maxRelays    = 10
	maxLinkBytes = 4000
)

// UsualRelays are offered until the user names others.
func UsualRelays() []string {
	return []string{"wss://relay.damus.io", "wss://relay.primal.net", "wss://nos.lol"}
}

func checkRelays(relays []string) error {
	isOdd := func(relay string) bool {
		address, err := url.Parse(relay)
		return err != nil || address.Host == "" || address.Scheme != "wss" && address.Scheme != "ws"
	}
	if len(relays) == 0 || len(relays) > maxRelays || slices.ContainsFunc(relays, isOdd) {
		return chat.NewProblem("problem.relays", "most", strconv.Itoa(maxRelays))
	}
	return nil
}

// keyOf returns the key with which the holder of a secret writes to themselves.
func keyOf(secret string) ([32]byte, error) {
	public, err := nostr.GetPublicKey(secret)
	if err != nil {
		return [32]byte{}, err
	}
	return nip44.GenerateConversationKey(public, secret)
}

// Publish puts a snapshot on the relays, and returns the link, which alone holds the key. The event is signed with
// another key, which is thrown away.
func Publish(ctx context.Context, client *http.Client, relays []string, snapshot string) (string, error) {
	if err := checkRelays(relays); err != nil {
		return "", err
	}
	secret := nostr.GeneratePrivateKey()
	key, err := keyOf(secret)
	sealed, sealErr := nip44.Encrypt(snapshot, key)
	event := nostr.Event{
		Kind:      kind,
		CreatedAt: nostr.Now(),
		Content:   sealed,
		Tags:      nostr.Tags{{"d", "goose-session-" + chat.NewID()}, {"client", "gander"}},
	}
	if err := cmp.Or(err, sealErr, event.Sign(nostr.GeneratePrivateKey())); err != nil {
		return "", err
	}
	var holders []string
	publish := func(ctx context.Context, relay string) error { return put(ctx, client, relay, event) }
	for relay, failure := range atEach(ctx, relays, publish) {
		err = errors.Join(err, failure)
		if failure == nil {
			holders = append(holders, relay)
		}
	}
	if holders == nil {
		return "", chat.NewProblem("problem.notShared").Because(err)
	}
	pointer, err := nip19.EncodeEvent(event.ID, holders, event.PubKey)
	return fmt.Sprintf("gander://sessions/nostr?nevent=%s&key=%s", pointer, secret), err
}

// A Link is where a snapshot lies, and its key.
type Link struct {
	nostr.EventPointer
	key [32]byte
}

// Parse reads a link of Gander's or goose's. It connects to nothing.
func Parse(link string) (Link, error) {
	problem := chat.NewProblem("problem.shareLink")
	address, err := url.Parse(strings.TrimSpace(link))
	if err != nil || len(link) > maxLinkBytes || address.Host+address.Path != "sessions/nostr" ||
		!nostr.IsValid32ByteHex(strings.ToLower(address.Query().Get("key"))) {
		return Link{}, problem
	}
	pointer, err := pointerIn(address.Query().Get("nevent"))
	key, keyErr := keyOf(address.Query().Get("key"))
	if err := cmp.Or(err, keyErr, checkRelays(pointer.Relays)); err != nil {
		return Link{}, problem
	}
	return Link{EventPointer: pointer, key: key}, nil
}

// pointerIn decodes an event's address. It recovers from the library's panic at a field that is cut short.
func pointerIn(nevent string) (pointer nostr.EventPointer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	_, decoded, err := nip19.Decode(nevent)
	// Anything but an event pointer gives no relays, which Parse refuses.
	pointer, _ = decoded.(nostr.EventPointer)
	return pointer, err
}

// Fetch returns the snapshot from the first relay that has it.
func (l Link) Fetch(ctx context.Context, client *http.Client) (string, error) {
	found := make(chan string, len(l.Relays))
	var failures error
	fetch := func(ctx context.Context, relay string) error {
		event, err := get(ctx, client, relay, l.ID)
		if err != nil {
			return err
		}
		snapshot, err := nip44.Decrypt(event.Content, l.key)
		if err == nil {
			found <- snapshot
		}
		return err
	}
	for _, err := range atEach(ctx, l.Relays, fetch) {
		failures = errors.Join(failures, err)
		if err == nil {
			return <-found, nil
		}
	}
	return "", chat.NewProblem("problem.shareGone").Because(failures)
}
