package testpeer

import "github.com/odds/odds/mbt/tls13/internal/wire"

// A place is a set of messages that have extensions.
type place uint8

const (
	inClientHello place = 1 << iota
	inServerHello
	inRetry
	inEncrypted
	inRequest
	inCertificate
	inTicket
)

// places is the table of §4.2, for the extensions that the peer recognizes.
var places = map[wire.ExtensionType]place{
	wire.ServerName:              inClientHello | inEncrypted,
	wire.StatusRequest:           inClientHello | inRequest | inCertificate,
	wire.SupportedGroups:         inClientHello | inEncrypted,
	wire.SignatureAlgorithms:     inClientHello | inRequest,
	wire.ALPN:                    inClientHello | inEncrypted,
	wire.CertificateTimestamp:    inClientHello | inRequest | inCertificate,
	wire.Padding:                 inClientHello,
	wire.KeyShare:                inClientHello | inServerHello | inRetry,
	wire.PreSharedKey:            inClientHello | inServerHello,
	wire.PSKModes:                inClientHello,
	wire.EarlyData:               inClientHello | inEncrypted | inTicket,
	wire.Cookie:                  inClientHello | inRetry,
	wire.SupportedVersions:       inClientHello | inServerHello | inRetry,
	wire.CertificateAuthorities:  inClientHello | inRequest,
	wire.OIDFilters:              inRequest,
	wire.PostHandshakeAuth:       inClientHello,
	wire.SignatureAlgorithmsCert: inClientHello | inRequest,
}

// checkExtensions applies §4.2 to a block. One that responds may hold only what was sent.
func (c *conn) checkExtensions(list wire.Extensions, at place, sent wire.Extensions) {
	c.require(!list.Repeats(), wire.IllegalParameter)
	responds := at&(inClientHello|inRequest|inTicket) == 0
	for _, e := range list {
		allowed, known := places[e.Type]
		c.require(!known || allowed&at != 0 || c.has(AcceptsMisplaced), wire.IllegalParameter)
		c.require(!responds || sent.Has(e.Type) || e.Type == wire.Cookie || c.has(AcceptsUnsolicited), wire.UnsupportedExtension)
	}
}

// codes reads an extension that is a list of codes, if it is there.
func codes[T ~uint16](c *conn, list wire.Extensions, t wire.ExtensionType, width int) []T {
	if !list.Has(t) {
		return nil
	}
	values, err := wire.ParseCodes[T](width, list.Get(t))
	c.decoded(err)
	return values
}

func (c *conn) schemesExtension() wire.Extension {
	return wire.Extension{Type: wire.SignatureAlgorithms, Data: wire.Vector(2, wire.Codes(c.Schemes...))}
}

// isGREASE reports whether RFC 8701 reserves the code.
func isGREASE[T ~uint16](code T) bool { return code&0x0f0f == 0x0a0a && code>>8 == code&0xff }
