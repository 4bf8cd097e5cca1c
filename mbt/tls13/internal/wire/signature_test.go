package wire

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"errors"
	"testing"
)

func TestAKeyThatNoSchemeFitsIsUnknown(t *testing.T) {
	for curve, want := range map[elliptic.Curve]error{elliptic.P256(): nil, elliptic.P224(): ErrUnknownKey} {
		key, err := ecdsa.GenerateKey(curve, rand.Reader)
		if err != nil {
			t.Fatal(err)
		}
		template := new(x509.Certificate)
		certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
		if err != nil {
			t.Fatal(err)
		}
		if err := CheckKey(certificate); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", curve.Params().Name, err, want)
		}
	}
}
