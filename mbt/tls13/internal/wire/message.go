package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

const messageHeader = 4

// A Message is a handshake message, with its header.
type Message []byte

// NewMessage joins the parts of a body behind a header.
func NewMessage(t MessageType, body ...[]byte) Message {
	return slices.Concat([]byte{byte(t)}, Vector(3, body...))
}

// Type returns the type in the header.
func (m Message) Type() MessageType { return MessageType(m[0]) }

// Body returns what follows the header.
func (m Message) Body() []byte { return m[messageHeader:] }

// A ClientHello is the message of §4.1.2.
type ClientHello struct {
	Version     Version
	Random      []byte
	SessionID   []byte
	Suites      []Suite
	Compression []byte
	Extensions  Extensions
}

// Encode writes the message.
func (h *ClientHello) Encode() Message {
	return NewMessage(TypeClientHello, Codes(h.Version), h.Random, Vector(1, h.SessionID), Vector(2, Codes(h.Suites...)),
		Vector(1, h.Compression), h.Extensions.Encode())
}

// ParseClientHello reads a body. It leaves the length of the session id to its caller.
func ParseClientHello(body []byte) (*ClientHello, error) {
	p := &parser{rest: body}
	h := &ClientHello{Version(p.number(2)), p.bytes(32), p.vector(1, 0), readCodes[Suite](p, 2), p.vector(1, 1), nil}
	if !p.rest.Empty() {
		h.Extensions = p.extensions()
	}
	return h, p.end()
}

// A ServerHello is the message of §4.1.3, or a HelloRetryRequest.
type ServerHello struct {
	Version     Version
	Random      []byte
	SessionID   []byte
	Suite       Suite
	Compression byte
	Extensions  Extensions
}

// RetryRandom returns the random that marks a HelloRetryRequest.
func RetryRandom() []byte {
	digest := sha256.Sum256([]byte("HelloRetryRequest"))
	return digest[:]
}

// IsRetry reports whether the message is a HelloRetryRequest.
func (h *ServerHello) IsRetry() bool { return bytes.Equal(h.Random, RetryRandom()) }

// Sentinel returns the end of the random of a TLS 1.3 server that negotiates an older version.
func Sentinel(negotiated Version) []byte {
	if negotiated == TLS12 {
		return []byte("DOWNGRD\x01")
	}
	return []byte("DOWNGRD\x00")
}

// Encode writes the message.
func (h *ServerHello) Encode() Message {
	return NewMessage(TypeServerHello, Codes(h.Version), h.Random, Vector(1, h.SessionID), Codes(h.Suite), []byte{h.Compression}, h.Extensions.Encode())
}

// ParseServerHello reads a body.
func ParseServerHello(body []byte) (*ServerHello, error) {
	p := &parser{rest: body}
	h := &ServerHello{Version(p.number(2)), p.bytes(32), p.vector(1, 0), Suite(p.number(2)), byte(p.number(1)), nil}
	if !p.rest.Empty() {
		h.Extensions = p.extensions()
	}
	return h, p.end()
}

// A CertificateRequest is the message of §4.3.2.
type CertificateRequest struct {
	Context    []byte
	Extensions Extensions
}

// Encode writes the message.
func (r CertificateRequest) Encode() Message {
	return NewMessage(TypeCertificateRequest, Vector(1, r.Context), r.Extensions.Encode())
}

// ParseCertificateRequest reads a body.
func ParseCertificateRequest(body []byte) (CertificateRequest, error) {
	p := &parser{rest: body}
	r := CertificateRequest{p.vector(1, 0), p.extensions()}
	return r, p.end()
}

// A Certificate is the message of §4.4.2.
type Certificate struct {
	Context []byte
	Entries []CertificateEntry
}

// A CertificateEntry is one certificate of a chain.
type CertificateEntry struct {
	DER        []byte
	Extensions Extensions
}

// Encode writes the message.
func (c Certificate) Encode() Message {
	var parts [][]byte
	for _, entry := range c.Entries {
		parts = append(parts, Vector(3, entry.DER), entry.Extensions.Encode())
	}
	return NewMessage(TypeCertificate, Vector(1, c.Context), Vector(3, parts...))
}

// ParseCertificate reads a body.
func ParseCertificate(body []byte) (Certificate, error) {
	p := &parser{rest: body}
	c := Certificate{Context: p.vector(1, 0)}
	p.each(3, 0, func(p *parser) { c.Entries = append(c.Entries, CertificateEntry{p.vector(3, 1), p.extensions()}) })
	return c, p.end()
}

// A CertificateVerify is the message of §4.4.3.
type CertificateVerify struct {
	Scheme    Scheme
	Signature []byte
}

// Encode writes the message.
func (v CertificateVerify) Encode() Message {
	return NewMessage(TypeCertificateVerify, Codes(v.Scheme), Vector(2, v.Signature))
}

// ParseCertificateVerify reads a body.
func ParseCertificateVerify(body []byte) (CertificateVerify, error) {
	p := &parser{rest: body}
	v := CertificateVerify{Scheme(p.number(2)), p.vector(2, 0)}
	return v, p.end()
}

// A NewSessionTicket is the message of §4.6.1.
type NewSessionTicket struct {
	Lifetime, AgeAdd uint32
	Nonce, Ticket    []byte
	Extensions       Extensions
}

// Encode writes the message.
func (t NewSessionTicket) Encode() Message {
	times := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, t.Lifetime), t.AgeAdd)
	return NewMessage(TypeNewSessionTicket, times, Vector(1, t.Nonce), Vector(2, t.Ticket), t.Extensions.Encode())
}

// ParseNewSessionTicket reads a body.
func ParseNewSessionTicket(body []byte) (NewSessionTicket, error) {
	p := &parser{rest: body}
	t := NewSessionTicket{uint32(p.number(4)), uint32(p.number(4)), p.vector(1, 0), p.vector(2, 1), p.extensions()}
	return t, p.end()
}
