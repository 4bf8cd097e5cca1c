package pki

import (
	"crypto/x509"
	"errors"
	"testing"

	"github.com/odds/odds/mbt/tls13/internal/wire"
)

var (
	authority = NewAuthority("test")
	kinds     = []wire.KeyKind{wire.KeyP256, wire.KeyP384, wire.KeyP521, wire.KeyEd25519, wire.KeyRSA}
)

func TestAnIdentityIsGoodForItsNameUnderItsAuthority(t *testing.T) {
	verify := func(identity Identity, issuer *Authority, name string) error {
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(issuer.PEM())
		_, err := must(x509.ParseCertificate(identity.Chain[0])).Verify(x509.VerifyOptions{Roots: roots, DNSName: name})
		return err
	}
	for _, kind := range kinds {
		identity := authority.Issue(kind, Host)
		if err := errors.Join(verify(identity, authority, Host), verify(identity, authority, "localhost")); err != nil {
			t.Errorf("kind %d: %v", kind, err)
		}
		if verify(identity, authority, "other.example") == nil || verify(identity, NewAuthority("test"), Host) == nil {
			t.Errorf("kind %d is good for another name, or under another authority", kind)
		}
	}
}

func TestASchemeVerifiesOnlyItsOwnKindOfKey(t *testing.T) {
	content := []byte("content")
	for _, kind := range kinds {
		identity := authority.Issue(kind, Host)
		for _, scheme := range wire.Schemes {
			if scheme.Key() != kind {
				if err := scheme.Verify(identity.Chain[0], content, nil); !errors.Is(err, wire.UnfitScheme) {
					t.Errorf("%v with a key of kind %d gives %v", scheme, kind, err)
				}
				continue
			}
			signature := must(scheme.Sign(identity.Key, content))
			good, bad := scheme.Verify(identity.Chain[0], content, signature), scheme.Verify(identity.Chain[0], content[1:], signature)
			if good != nil || !errors.Is(bad, wire.BadSignature) {
				t.Errorf("%v gives %v for the content, and %v for another", scheme, good, bad)
			}
		}
	}
}
