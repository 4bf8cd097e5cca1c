package handshake

import (
	"slices"

	"github.com/odds/odds/mbt/tls13/internal/wire"
)

// authenticationViolations lists those in Certificate, CertificateVerify and Finished.
func authenticationViolations(peer wire.Side) []violation {
	list := []violation{
		{name: "skipped-authentication", section: "4", what: "a flight without Certificate and CertificateVerify", alerts: unexpected, at: certificate, omits: certificateVerify, change: skip},
		{name: "skipped-certificate", section: "4", what: "a CertificateVerify without a Certificate", alerts: unexpected, at: certificate, change: skip},
		{name: "repeated-certificate", section: "4", what: "a second Certificate", alerts: unexpected, at: certificate, change: repeat},
		{name: "verify-before-certificate", section: "4", what: "a CertificateVerify before the Certificate", alerts: unexpected, at: certificate, change: func(l *link) { l.precede(l.verify()) }},
		{
			name: "unsolicited-certificate-extension", section: "4.2", what: "an extension in Certificate that it did not ask for",
			alerts: alerts(wire.UnsupportedExtension), at: certificate, change: func(l *link) { l.extensions.Set(unassigned, nil) },
		},
		{name: "skipped-verify", section: "4", what: "a Certificate without a CertificateVerify", alerts: unexpected, at: certificateVerify, change: skip},
		{name: "corrupt-verify", section: "4.4.3", what: "a signature that does not verify", alerts: alerts(wire.DecryptError), at: certificateVerify, change: corrupt},
		{
			name: "scheme-not-offered", section: "4.4.3", what: "a signature in a scheme that was not offered", at: certificate,
			excused: mayTakeFallback, change: signOutsideOffer,
		},
		{name: "legacy-scheme", section: "4.4.3", what: "a signature with PKCS #1 v1.5 or SHA-1", at: certificate, change: signWithLegacy},
	}
	if peer == wire.Server {
		list = append(list, []violation{
			{
				name: "empty-certificate", section: "4.4.2.4", what: "an empty Certificate", alerts: alerts(wire.CertificateRequired), at: certificate,
				tolerable: true, omits: certificateVerify, change: useNoCertificate,
			},
			{name: "untrusted-certificate", section: "4.4.2.4", what: "a certificate from an unknown authority", at: certificate, tolerable: true, change: useUntrustedCertificate},
		}...)
	}
	for i := range list {
		list[i].needs = "resume="
		list[i].applies = func(p *Profile) bool { return peer == wire.Client || p.Requests && p.Credential != NoCredential }
	}
	return append(list, []violation{
		{name: "corrupt-finished", section: "4.4.4", what: "a Finished that does not verify", alerts: alerts(wire.DecryptError), at: finished, change: corrupt},
		{
			name: "empty-finished", section: "4.4.4", what: "an empty Finished", alerts: alerts(wire.DecodeError, wire.DecryptError), at: finished,
			change: func(l *link) { l.replace(wire.Handshake, wire.NewMessage(wire.TypeFinished)) },
		},
		{
			name: "skipped-finished", section: "4.4.4", what: "data under the application keys, without a Finished", alerts: alerts(wire.BadRecordMAC, wire.UnexpectedMessage), at: finished,
			change: func(l *link) {
				then := l.draft.then
				l.draft.write, l.draft.then = func([]byte) {}, func() {
					then()
					l.out.Write(wire.ApplicationData, l.payload())
				}
			},
		},
		{
			name: "data-before-finished", section: "4.4.4", what: "data before Finished", alerts: unexpected, at: finished,
			change: func(l *link) { l.out.Write(wire.ApplicationData, l.payload()) },
		},
		{
			name: "repeated-finished", section: "4", what: "a second Finished", alerts: unexpected, at: data,
			change: func(l *link) { l.replace(wire.Handshake, l.finishedMessage()) },
		},
		{
			name: "update-before-finished", section: "4.6.3", what: "a KeyUpdate before Finished", alerts: unexpected, at: finished,
			change: func(l *link) { l.out.Write(wire.Handshake, update(0)) },
		},
		{
			name: "bad-update-request", section: "4.6.3", what: "a KeyUpdate whose request is 2", alerts: illegal, at: keyUpdate,
			change: func(l *link) { l.replace(wire.Handshake, update(2)) },
		},
		{name: "skipped-update", section: "4.6.3", what: "new keys without a KeyUpdate", alerts: alerts(wire.BadRecordMAC), at: keyUpdate, change: skip},
	}...)
}

// signOutsideOffer takes, if there is one, a scheme that would be good had it been offered.
func signOutsideOffer(l *link) {
	candidates := slices.DeleteFunc(ownSchemes(), func(s wire.Scheme) bool { return l.showsGiven() && s.Key() != l.scheme.Key() })
	if scheme := outside(l.peerSchemes, candidates); scheme != unassigned {
		l.adopt(scheme)
	} else {
		l.mislabel = true
	}
}

// mayTakeFallback reports whether signOutsideOffer gives a client a good signature. §4.4.3 lets
// a server fall back on that, so the client may accept it.
func mayTakeFallback(p *Profile) bool {
	return p.Peer == wire.Client && outside(listed[wire.Scheme](p.Hello.Extensions, wire.SignatureAlgorithms), ownSchemes()) != unassigned
}

func signWithLegacy(l *link) {
	if !l.showsGiven() && slices.Contains(l.peerSchemes, wire.PSSSHA256) {
		l.adopt(wire.PSSSHA256)
	}
	switch l.scheme.Key() {
	case wire.KeyRSA:
		l.scheme = wire.PKCS1SHA256
	case wire.KeyEd25519:
		l.mislabel = true // it has no older scheme
	default:
		l.scheme = wire.ECDSASHA1
	}
}

// recordViolations lists those of the record layer.
func recordViolations() []violation {
	badTag, overflow := alerts(wire.BadRecordMAC), alerts(wire.RecordOverflow)
	oversized := func(size int) func(*link) {
		return func(l *link) {
			l.replace(wire.ApplicationData, slices.Concat(l.payload(), make([]byte, size))[:size])
			l.seal(unchanged)
		}
	}
	compatibility := func(value byte) func(*link) {
		return func(l *link) { l.out.Write(wire.ChangeCipherSpec, []byte{value}) }
	}
	return []violation{
		{name: "bad-tag-in-handshake", section: "5.2", what: "a Finished whose record does not decrypt", alerts: badTag, at: finished, change: func(l *link) { l.seal(flipLast) }},
		{name: "bad-tag", section: "5.2", what: "data whose record does not decrypt", alerts: badTag, at: data, change: func(l *link) { l.seal(flipLast) }},
		{name: "oversized-record", section: "5.2", what: "a protected record of more than 2^14 + 256 bytes", alerts: overflow, at: data, change: oversized(wire.MaxContent + wire.MaxExpansion)},
		{name: "oversized-content", section: "5.4", what: "a record that decrypts to more than 2^14 bytes", alerts: overflow, at: data, change: oversized(wire.MaxContent + 1)},
		{
			name: "unprotected-finished", section: "5", what: "a Finished in an unprotected record", alerts: alerts(wire.UnexpectedMessage, wire.BadRecordMAC), at: finished,
			change: func(l *link) {
				l.draft.write = func(content []byte) { l.out.Raw((*wire.Cipher)(nil).Seal(wire.Handshake, content, 0)) }
			},
		},
		{
			name: "finished-spans-keys", section: "5.1", what: "a KeyUpdate in the record of Finished", alerts: unexpected, at: finished,
			change: func(l *link) {
				then := l.draft.then
				l.draft.write = func(content []byte) {
					l.out.Raw(l.out.Cipher().Seal(wire.Handshake, slices.Concat(content, update(0)), 0))
				}
				l.draft.then = func() {
					then()
					l.nextKeys()
				}
			},
		},
		{name: "unknown-record-type", section: "5", what: "a record of an unknown type", alerts: unexpected, at: finished, change: precedeByRecord(99, 0)},
		{name: "record-without-type", section: "5.4", what: "a record that decrypts to zeros alone", alerts: unexpected, at: finished, change: precedeByRecord(0, 0, 0)},
		{name: "empty-handshake-record", section: "5.4", what: "a protected handshake record with no content", alerts: unexpected, at: finished, change: precedeByRecord(wire.Handshake)},
		{name: "protected-change-cipher-spec", section: "5", what: "a protected change_cipher_spec", alerts: unexpected, at: finished, change: precedeByRecord(wire.ChangeCipherSpec, 1)},
		{name: "bad-change-cipher-spec", section: "5", what: "a change_cipher_spec whose value is 2", alerts: unexpected, at: finished, change: compatibility(2)},
		{name: "late-change-cipher-spec", section: "5", what: "a change_cipher_spec after Finished", alerts: unexpected, at: data, change: compatibility(1)},
		{
			name: "error-alert", section: "6.2", what: "an error alert", at: data, mayJustClose: true,
			change: func(l *link) { l.replace(wire.AlertRecord, []byte{wire.Fatal, byte(wire.InternalError)}) },
		},
	}
}
