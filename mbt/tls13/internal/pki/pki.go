// Package pki makes the throwaway certificates that the tester shows.
package pki

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/odds/odds/mbt/tls13/internal/wire"
)

// Host is the address that certificates are for, and that the tester listens on.
const Host = "127.0.0.1"

// An Identity is a chain of certificates, and the key of the first.
type Identity struct {
	Chain [][]byte
	Key   crypto.Signer
}

// An Authority signs certificates. Its key never leaves the process.
type Authority struct {
	certificate *x509.Certificate
	key         crypto.Signer
	mutex       sync.Mutex
	issued      map[subject]Identity
}

type subject struct {
	kind wire.KeyKind
	name string
}

// NewAuthority returns an authority with a new key.
func NewAuthority(name string) *Authority {
	a := &Authority{certificate: template(name), key: newKey(wire.KeyP256), issued: map[subject]Identity{}}
	a.certificate.IsCA, a.certificate.KeyUsage = true, x509.KeyUsageCertSign
	a.certificate = must(x509.ParseCertificate(a.sign(a.certificate, a.key)))
	return a
}

// PEM returns the authority's certificate.
func (a *Authority) PEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.certificate.Raw})
}

// Issue returns an identity, for a server or a client, that is the same for the same
// arguments. The one for [Host] is also for localhost.
func (a *Authority) Issue(kind wire.KeyKind, name string) Identity {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if _, ok := a.issued[subject{kind, name}]; !ok {
		leaf, key := template(name), newKey(kind)
		leaf.KeyUsage, leaf.ExtKeyUsage = x509.KeyUsageDigitalSignature, []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}
		// Clients match an address as an address or as a name.
		leaf.DNSNames = []string{name}
		if name == Host {
			leaf.DNSNames, leaf.IPAddresses = []string{"localhost", Host}, []net.IP{net.ParseIP(Host)}
		}
		a.issued[subject{kind, name}] = Identity{[][]byte{a.sign(leaf, key)}, key}
	}
	return a.issued[subject{kind, name}]
}

func (a *Authority) sign(certificate *x509.Certificate, key crypto.Signer) []byte {
	return must(x509.CreateCertificate(rand.Reader, certificate, a.certificate, key.Public(), a.key))
}

func template(name string) *x509.Certificate {
	const day = 24 * time.Hour
	return &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-day), NotAfter: time.Now().Add(7 * day), BasicConstraintsValid: true}
}

func newKey(kind wire.KeyKind) crypto.Signer {
	switch kind {
	case wire.KeyP256:
		return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	case wire.KeyP384:
		return must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader))
	case wire.KeyP521:
		return must(ecdsa.GenerateKey(elliptic.P521(), rand.Reader))
	case wire.KeyEd25519:
		_, key, err := ed25519.GenerateKey(rand.Reader)
		return must(key, err)
	case wire.KeyRSA:
		return must(rsa.GenerateKey(rand.Reader, 2048))
	}
	panic(fmt.Sprint("no certificate can be made for a key of kind ", kind))
}

// must is for calls whose arguments are fixed here.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
