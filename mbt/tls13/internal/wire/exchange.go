package wire

import (
	"crypto/ecdh"
	"crypto/mlkem"
	"crypto/rand"
	"slices"
)

// A Group is a group for key exchange.
type Group uint16

// The groups that the tester can compute in.
const (
	P256           Group = 23
	P384           Group = 24
	P521           Group = 25
	X25519         Group = 29
	X25519MLKEM768 Group = 0x11ec
)

// Groups lists them, the most widely supported first.
var Groups = []Group{X25519, P256, P384, P521, X25519MLKEM768}

var (
	groupNames = map[Group]string{P256: "secp256r1", P384: "secp384r1", P521: "secp521r1", X25519: "x25519", X25519MLKEM768: "X25519MLKEM768"}
	curves     = map[Group]func() ecdh.Curve{P256: ecdh.P256, P384: ecdh.P384, P521: ecdh.P521, X25519: ecdh.X25519, X25519MLKEM768: ecdh.X25519}
)

func (g Group) String() string { return name(groupNames, g) }

// Known reports whether the group is in [Groups].
func (g Group) Known() bool { return groupNames[g] != "" }

// A KeyPair is the client's side of a key exchange. In the hybrid group, the part of
// ML-KEM comes first in both shares and in the secret.
type KeyPair struct {
	Share Share
	curve *ecdh.PrivateKey
	kem   *mlkem.DecapsulationKey768
}

// NewKeyPair makes a pair in a known group.
func NewKeyPair(g Group) *KeyPair {
	k := &KeyPair{Share: Share{Group: g}, curve: must(curves[g]().GenerateKey(rand.Reader))}
	if g == X25519MLKEM768 {
		k.kem = must(mlkem.GenerateKey768())
		k.Share.Data = k.kem.EncapsulationKey().Bytes()
	}
	k.Share.Data = append(k.Share.Data, k.curve.PublicKey().Bytes()...)
	return k
}

// Finish returns the shared secret, given the server's share, or [BadShare].
func (k *KeyPair) Finish(server []byte) ([]byte, error) {
	if k.kem == nil {
		return agree(k.curve, server, nil)
	}
	secret, err := k.kem.Decapsulate(server[:min(len(server), mlkem.CiphertextSize768)])
	if err != nil {
		return nil, BadShare
	}
	return agree(k.curve, server[mlkem.CiphertextSize768:], secret)
}

// Respond returns the server's share and the shared secret, for a client's share in a
// known group, or [BadShare].
func Respond(client Share) (server Share, secret []byte, err error) {
	server.Group = client.Group
	if client.Group == X25519MLKEM768 {
		key, err := mlkem.NewEncapsulationKey768(client.Data[:min(len(client.Data), mlkem.EncapsulationKeySize768)])
		if err != nil {
			return server, nil, BadShare
		}
		secret, server.Data = key.Encapsulate()
		client.Data = client.Data[mlkem.EncapsulationKeySize768:]
	}
	private := must(curves[client.Group]().GenerateKey(rand.Reader))
	server.Data = append(server.Data, private.PublicKey().Bytes()...)
	secret, err = agree(private, client.Data, secret)
	return server, secret, err
}

func agree(private *ecdh.PrivateKey, peer, prefix []byte) ([]byte, error) {
	public, err := private.Curve().NewPublicKey(peer)
	if err != nil {
		return nil, BadShare
	}
	secret, err := private.ECDH(public)
	if err != nil {
		return nil, BadShare
	}
	return slices.Concat(prefix, secret), nil
}
