package chat

import (
	"reflect"
	"strings"
	"testing"
)

// The window takes the JSON names of the fields for the kinds, so the two have to agree.
func TestEachFieldThatARequestCanCarryIsAKindOfTheSameName(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Request]()) {
		if field.Type.Kind() != reflect.Pointer {
			continue
		}
		var request Request
		reflect.ValueOf(&request).Elem().FieldByIndex(field.Index).Set(reflect.New(field.Type.Elem()))
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if kind := request.Kind(); kind != RequestKind(name) {
			t.Errorf("a request with %s has the kind %q, want %q: add it to Request.Kind", field.Name, kind, name)
		}
	}
}

func TestThePermanentOfferIsTheNarrowestThatHoldsInEveryChat(t *testing.T) {
	here := []Grant{{ChatID: "a", Tool: "shell"}}
	narrow := []Grant{{Tool: "shell", Prefix: "git"}}
	broad := []Grant{{Tool: "shell"}}
	if got := (Approval{Offers: [][]Grant{here, narrow, broad}}).PermanentOffer(); got != 1 {
		t.Errorf("got offer %d, want 1", got)
	}
	if got := (Approval{Offers: [][]Grant{here}}).PermanentOffer(); got != -1 {
		t.Errorf("got offer %d, want none", got)
	}
}
