package handshake

import (
	"testing"

	"github.com/odds/odds/mbt/tls13/internal/wire"
)

func TestOnlyAServerWithNoCertificateForTheOfferMayFallBack(t *testing.T) {
	for _, c := range []struct {
		why           string
		peer          wire.Side
		offered, used wire.Scheme
		want          bool
	}{
		{"no key is known to fit", wire.Server, wire.ECDSAP384, wire.PSSSHA256, true},
		{"PKCS #1 v1.5 signs no handshake", wire.Server, wire.PKCS1SHA256, wire.PSSSHA256, true},
		{"its key fits", wire.Server, wire.PSSSHA256 + 1, wire.PSSSHA256, false},
		{"it has shown another key that fits", wire.Server, wire.Ed25519, wire.PSSSHA256, false},
		{"SHA-1 is never allowed", wire.Server, wire.ECDSAP384, wire.ECDSASHA1, false},
		{"a client has no exception", wire.Client, wire.ECDSAP384, wire.PSSSHA256, false},
	} {
		p := NewProfile(NewRole(c.peer))
		p.Works["schemes=ed25519"] = true
		got := p.mayFallBack([]wire.Scheme{c.offered}, c.used.String())
		if got != c.want {
			t.Errorf("%s for %s: got %v, but %s", c.used, c.offered, got, c.why)
		}
	}
}
