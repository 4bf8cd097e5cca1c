package wire

import (
	"bytes"
	"crypto/aes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"testing"
)

func unhex(text string) []byte { return must(hex.DecodeString(text)) }

// The values are packet vectors 1 and 2 of RFC 3610.
func TestCCM(t *testing.T) {
	mode := ccm{must(aes.NewCipher(unhex("c0c1c2c3c4c5c6c7c8c9cacbcccdcecf"))), 8}
	packet := unhex("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f")
	for _, vector := range []struct {
		size          int
		nonce, sealed string
	}{
		{31, "00000003020100a0a1a2a3a4a5", "588c979a61c663d2f066d0c2c0f989806d5f6b61dac38417e8d12cfdf926e0"},
		{32, "00000004030201a0a1a2a3a4a5", "72c91a36e135f8cf291ca894085c87e3cc15c439c9e43a3ba091d56e10400916"},
	} {
		nonce, sealed, head, plaintext := unhex(vector.nonce), unhex(vector.sealed), packet[:8], packet[8:vector.size]
		equal(t, "the ciphertext", mode.Seal(nil, nonce, plaintext, head), sealed)
		equal(t, "the plaintext", must(mode.Open(nil, nonce, sealed, head)), plaintext)
	}
}

func zeroCipher(suite Suite) *Cipher { return NewCipher(suite, make([]byte, suite.Hash().Size())) }

// The digests are of the same records, made with HKDF and the AEADs of Python's cryptography 48.
func TestRecordsOfEverySuite(t *testing.T) {
	for suite, want := range map[Suite]string{
		AES128GCM:  "4fd056602180dcbee7722e77db1d974e929131b685074e9cdc352f2e4808172a",
		AES256GCM:  "5dac45a57b74416bb9daa20d26107e9dfe0fa3d0bd50b25142bdecb3df48b42f",
		ChaCha20:   "6b9dff4cdf9a892976bf0491f906776be1f60165a141b6440c406df6eca126d7",
		AES128CCM:  "fddb20f01f57afd18c19bb2e5419efe3d30fb3c7b7b71fb3eb031dc85c9d3f4c",
		AES128CCM8: "eb4a130d9970cb9ce67051744d5b8cd0a8cc33ecfb992fb13d9b54d97564f8e8",
	} {
		digest := sha256.New()
		for _, c := range []*Cipher{zeroCipher(suite), zeroCipher(suite).Next()} {
			for i := range 300 {
				digest.Write(c.Seal(ApplicationData, bytes.Repeat([]byte{byte(i)}, i), i%3))
			}
		}
		equal(t, suite.String(), digest.Sum(nil), unhex(want))
	}
}

func TestAChangedRecordDoesNotOpen(t *testing.T) {
	for _, suite := range Suites {
		record, c := zeroCipher(suite).Seal(Handshake, []byte("more than one block of content"), 2), zeroCipher(suite)
		for i := range record {
			flipped := slices.Clone(record)
			flipped[i] ^= 1
			for _, changed := range [][]byte{flipped, record[:max(i, recordHeader)]} {
				if _, _, err := c.Open(changed); !errors.Is(err, BadTag) {
					t.Errorf("%v: a change at byte %d gives %v", suite, i, err)
				}
			}
		}
		if _, _, err := c.Open(record); err != nil {
			t.Errorf("%v: the failures were counted: %v", suite, err)
		}
	}
}

func TestKeyExchange(t *testing.T) {
	for _, group := range Groups {
		pair := NewKeyPair(group)
		server, secret, err := Respond(pair.Share)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, group.String(), must(pair.Finish(server.Data)), secret)
		spoil := func(data []byte) [][]byte {
			return [][]byte{nil, data[1:], append(slices.Clone(data), 0), slices.Concat(data[:len(data)-32], make([]byte, 32))}
		}
		for i, data := range spoil(pair.Share.Data) {
			_, _, asServer := Respond(Share{group, data})
			_, asClient := pair.Finish(spoil(server.Data)[i])
			if !errors.Is(asServer, BadShare) || !errors.Is(asClient, BadShare) {
				t.Errorf("%v: bad share %d gives %v and %v", group, i, asServer, asClient)
			}
		}
	}
}
