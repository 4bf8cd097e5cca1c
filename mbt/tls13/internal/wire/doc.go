// Package wire is TLS 1.3 as bytes: records, messages, key exchange, signatures and the
// key schedule of RFC 8446. It has no state machine, and writes whatever it is given,
// so that a tester can break any rule.
//
// It is for testing. It is not constant-time, and must not protect real traffic.
package wire

// A Flaw is a way in which a peer's bytes are wrong.
type Flaw string

// The flaws that need no knowledge of the handshake.
const (
	NotTLS       Flaw = "not-tls"
	LongRecord   Flaw = "long-record"
	BadTag       Flaw = "unreadable-record"
	BadRecord    Flaw = "bad-record"
	Unprotected  Flaw = "unprotected-record"
	SpansKeys    Flaw = "message-spans-keys"
	BadSyntax    Flaw = "bad-syntax"
	BadShare     Flaw = "bad-share"
	UnfitScheme  Flaw = "unfit-scheme"
	BadSignature Flaw = "bad-signature"
)

func (f Flaw) Error() string { return string(f) }
