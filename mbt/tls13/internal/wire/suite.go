package wire

import (
	"crypto"
	"crypto/aes"
	"crypto/cipher"
	_ "crypto/sha512" // for crypto.SHA384

	"golang.org/x/crypto/chacha20poly1305"
)

// A Suite is a cipher suite. Only String and Known work on one that is not in [Suites].
type Suite uint16

// The suites of TLS 1.3.
const (
	AES128GCM Suite = 0x1301 + iota
	AES256GCM
	ChaCha20
	AES128CCM
	AES128CCM8
)

// Suites lists the suites of TLS 1.3.
var Suites = []Suite{AES128GCM, AES256GCM, ChaCha20, AES128CCM, AES128CCM8}

var suiteNames = map[Suite]string{
	AES128GCM: "TLS_AES_128_GCM_SHA256", AES256GCM: "TLS_AES_256_GCM_SHA384", ChaCha20: "TLS_CHACHA20_POLY1305_SHA256",
	AES128CCM: "TLS_AES_128_CCM_SHA256", AES128CCM8: "TLS_AES_128_CCM_8_SHA256",
}

func (s Suite) String() string { return name(suiteNames, s) }

// Known reports whether the suite is in [Suites].
func (s Suite) Known() bool { return suiteNames[s] != "" }

// Hash returns the hash of the suite's key schedule.
func (s Suite) Hash() crypto.Hash {
	if s == AES256GCM {
		return crypto.SHA384
	}
	return crypto.SHA256
}

func (s Suite) keySize() int {
	if s == AES256GCM || s == ChaCha20 {
		return 32
	}
	return 16
}

// An aead is the part of cipher.AEAD that records need.
type aead interface {
	Overhead() int
	Seal(dst, nonce, plaintext, additional []byte) []byte
	Open(dst, nonce, ciphertext, additional []byte) ([]byte, error)
}

func (s Suite) aead(key []byte) aead {
	switch block := must(aes.NewCipher(key)); s {
	case ChaCha20:
		return must(chacha20poly1305.New(key))
	case AES128CCM:
		return ccm{block, 16}
	case AES128CCM8:
		return ccm{block, 8}
	default:
		return must(cipher.NewGCM(block))
	}
}

// must is for calls that fail only on sizes, which are fixed here.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
