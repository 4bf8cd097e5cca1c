package wire

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	_ "crypto/sha1" // for the schemes that a peer must refuse
	"crypto/x509"
	encoding "encoding/asn1"
	"errors"
	"slices"

	"golang.org/x/crypto/cryptobyte"
	"golang.org/x/crypto/cryptobyte/asn1"
)

// A Scheme is a signature algorithm.
type Scheme uint16

// The schemes that the tester names.
const (
	PKCS1SHA1   Scheme = 0x0201
	ECDSASHA1   Scheme = 0x0203
	PKCS1SHA256 Scheme = 0x0401
	ECDSAP256   Scheme = 0x0403
	ECDSAP384   Scheme = 0x0503
	ECDSAP521   Scheme = 0x0603
	PSSSHA256   Scheme = 0x0804
	Ed25519     Scheme = 0x0807
)

// A KeyKind is the kind of key that a scheme needs.
type KeyKind uint8

// The kinds. A scheme of kind Legacy signs no handshake of TLS 1.3.
const (
	Legacy KeyKind = iota
	KeyP256
	KeyP384
	KeyP521
	KeyEd25519
	KeyRSA
	KeyRSAPSS
)

// Schemes lists those that the tester offers: all that it verifies, and then those for certificates alone.
var Schemes = []Scheme{ECDSAP256, ECDSAP384, ECDSAP521, Ed25519, PSSSHA256, 0x0805, 0x0806, 0x0809, 0x080a, 0x080b, PKCS1SHA256, 0x0501, 0x0601}

var schemes = map[Scheme]struct {
	name string
	key  KeyKind
	hash crypto.Hash
}{
	0x0403: {"ecdsa_secp256r1_sha256", KeyP256, crypto.SHA256},
	0x0503: {"ecdsa_secp384r1_sha384", KeyP384, crypto.SHA384},
	0x0603: {"ecdsa_secp521r1_sha512", KeyP521, crypto.SHA512},
	0x0807: {"ed25519", KeyEd25519, 0},
	0x0804: {"rsa_pss_rsae_sha256", KeyRSA, crypto.SHA256},
	0x0805: {"rsa_pss_rsae_sha384", KeyRSA, crypto.SHA384},
	0x0806: {"rsa_pss_rsae_sha512", KeyRSA, crypto.SHA512},
	0x0809: {"rsa_pss_pss_sha256", KeyRSAPSS, crypto.SHA256},
	0x080a: {"rsa_pss_pss_sha384", KeyRSAPSS, crypto.SHA384},
	0x080b: {"rsa_pss_pss_sha512", KeyRSAPSS, crypto.SHA512},
	0x0401: {"rsa_pkcs1_sha256", Legacy, crypto.SHA256},
	0x0501: {"rsa_pkcs1_sha384", Legacy, crypto.SHA384},
	0x0601: {"rsa_pkcs1_sha512", Legacy, crypto.SHA512},
	0x0201: {"rsa_pkcs1_sha1", Legacy, crypto.SHA1},
	0x0203: {"ecdsa_sha1", Legacy, crypto.SHA1},
}

func (s Scheme) String() string {
	if known, ok := schemes[s]; ok {
		return known.name
	}
	return name(nil, s)
}

// Key returns the kind of key that signs a handshake under the scheme.
func (s Scheme) Key() KeyKind { return schemes[s].key }

// KindOf returns the kind of a public key, or Legacy if no scheme fits it.
func KindOf(key crypto.PublicKey) KeyKind {
	switch key := key.(type) {
	case *ecdsa.PublicKey:
		return map[int]KeyKind{256: KeyP256, 384: KeyP384, 521: KeyP521}[key.Params().BitSize]
	case ed25519.PublicKey:
		return KeyEd25519
	case *rsa.PublicKey:
		return KeyRSA
	}
	return Legacy
}

// Signed returns what a side signs in the CertificateVerify that follows the transcript.
func (s Suite) Signed(side Side, transcript []byte) []byte {
	return slices.Concat(bytes.Repeat([]byte{' '}, 64), []byte("TLS 1.3, "+side.String()+" CertificateVerify\x00"), s.Digest(transcript))
}

func (s Scheme) digest(content []byte) []byte {
	if schemes[s].hash == 0 {
		return content
	}
	h := schemes[s].hash.New()
	h.Write(content)
	return h.Sum(nil)
}

func (s Scheme) pss() *rsa.PSSOptions {
	return &rsa.PSSOptions{SaltLength: rsa.PSSSaltLengthEqualsHash, Hash: schemes[s].hash}
}

// Sign signs with the scheme's hash and padding, whether or not TLS 1.3 allows it.
func (s Scheme) Sign(key crypto.Signer, content []byte) ([]byte, error) {
	if s.Key() == KeyRSA || s.Key() == KeyRSAPSS {
		return key.Sign(rand.Reader, s.digest(content), s.pss())
	}
	return key.Sign(rand.Reader, s.digest(content), schemes[s].hash)
}

// ErrUnknownKey is a limit of Verify, and no flaw of the peer.
var ErrUnknownKey = errors.New("the certificate has a key that the tester cannot use")

// Verify checks a signature by the key of a certificate. An error is a [Flaw] or [ErrUnknownKey].
func (s Scheme) Verify(certificate, content, signature []byte) error {
	if s.Key() == Legacy {
		return UnfitScheme
	}
	key, kind, err := publicKey(certificate)
	if err != nil {
		return err
	}
	if s.Key() != kind {
		return UnfitScheme
	}
	good := false
	switch key := key.(type) {
	case *ecdsa.PublicKey:
		good = ecdsa.VerifyASN1(key, s.digest(content), signature)
	case ed25519.PublicKey:
		good = ed25519.Verify(key, content, signature)
	case *rsa.PublicKey:
		if key.Size() < 128 || key.Size() > 2048 {
			return ErrUnknownKey // crypto/rsa refuses the small, and the huge would take minutes
		}
		good = rsa.VerifyPSS(key, schemes[s].hash, s.digest(content), signature, s.pss()) == nil
	}
	if !good {
		return BadSignature
	}
	return nil
}

// CheckKey returns [ErrUnknownKey] if none of [Schemes] fits the key of a certificate, or else a [Flaw] or nil.
func CheckKey(certificate []byte) error {
	_, kind, err := publicKey(certificate)
	if err == nil && kind == Legacy {
		return ErrUnknownKey
	}
	return err
}

var oidRSAPSS = encoding.ObjectIdentifier{1, 2, 840, 113549, 1, 1, 10}

// publicKey reads no more of a certificate than its key, since crypto/x509 refuses some
// that a peer may use, and knows no keys for RSASSA-PSS alone.
func publicKey(der cryptobyte.String) (crypto.PublicKey, KeyKind, error) {
	var whole, fields, info, inner, algorithm cryptobyte.String
	ok := der.ReadASN1(&whole, asn1.SEQUENCE) && whole.ReadASN1(&fields, asn1.SEQUENCE) &&
		fields.SkipOptionalASN1(asn1.Tag(0).Constructed().ContextSpecific()) && fields.SkipASN1(asn1.INTEGER)
	for range 4 { // the signature's algorithm, the issuer, the validity and the subject
		ok = ok && fields.SkipASN1(asn1.SEQUENCE)
	}
	ok = ok && fields.ReadASN1Element(&info, asn1.SEQUENCE)
	var oid encoding.ObjectIdentifier
	var bits []byte
	if rest := info; !ok || !rest.ReadASN1(&inner, asn1.SEQUENCE) || !inner.ReadASN1(&algorithm, asn1.SEQUENCE) ||
		!algorithm.ReadASN1ObjectIdentifier(&oid) || !inner.ReadASN1BitStringAsBytes(&bits) {
		return nil, 0, BadSyntax
	}
	if oid.Equal(oidRSAPSS) {
		if key, err := x509.ParsePKCS1PublicKey(bits); err == nil {
			return key, KeyRSAPSS, nil
		}
	} else if key, err := x509.ParsePKIXPublicKey(info); err == nil {
		return key, KindOf(key), nil
	}
	return nil, 0, ErrUnknownKey
}
