package wire

import (
	"cmp"
	"fmt"
)

// A Version is a protocol version.
type Version uint16

// The versions.
const (
	SSL30 Version = 0x0300 + iota
	TLS10
	TLS11
	TLS12
	TLS13
)

func (v Version) String() string {
	return name(map[Version]string{TLS10: "1.0", TLS11: "1.1", TLS12: "1.2", TLS13: "1.3"}, v)
}

// A ContentType says what a record holds.
type ContentType uint8

// The content types.
const (
	ChangeCipherSpec ContentType = 20 + iota
	AlertRecord
	Handshake
	ApplicationData
)

// A MessageType says which handshake message follows.
type MessageType uint8

// The message types.
const (
	TypeClientHello         MessageType = 1
	TypeServerHello         MessageType = 2
	TypeNewSessionTicket    MessageType = 4
	TypeEndOfEarlyData      MessageType = 5
	TypeEncryptedExtensions MessageType = 8
	TypeCertificate         MessageType = 11
	TypeServerKeyExchange   MessageType = 12
	TypeCertificateRequest  MessageType = 13
	TypeServerHelloDone     MessageType = 14
	TypeCertificateVerify   MessageType = 15
	TypeClientKeyExchange   MessageType = 16
	TypeFinished            MessageType = 20
	TypeKeyUpdate           MessageType = 24
	typeMessageHash         MessageType = 254
)

var messageNames = map[MessageType]string{
	TypeClientHello: "ClientHello", TypeServerHello: "ServerHello", TypeNewSessionTicket: "NewSessionTicket",
	TypeEndOfEarlyData: "EndOfEarlyData", TypeEncryptedExtensions: "EncryptedExtensions", TypeCertificate: "Certificate",
	TypeCertificateRequest: "CertificateRequest", TypeCertificateVerify: "CertificateVerify",
	TypeClientKeyExchange: "ClientKeyExchange", TypeFinished: "Finished", TypeKeyUpdate: "KeyUpdate",
}

func (t MessageType) String() string { return name(messageNames, t) }

// An ExtensionType names an extension.
type ExtensionType uint16

// The extensions that the tester writes or reads.
const (
	ServerName              ExtensionType = 0
	StatusRequest           ExtensionType = 5
	SupportedGroups         ExtensionType = 10
	PointFormats            ExtensionType = 11
	SignatureAlgorithms     ExtensionType = 13
	ALPN                    ExtensionType = 16
	CertificateTimestamp    ExtensionType = 18
	Padding                 ExtensionType = 21
	ExtendedMasterSecret    ExtensionType = 23
	PreSharedKey            ExtensionType = 41
	EarlyData               ExtensionType = 42
	SupportedVersions       ExtensionType = 43
	Cookie                  ExtensionType = 44
	PSKModes                ExtensionType = 45
	CertificateAuthorities  ExtensionType = 47
	OIDFilters              ExtensionType = 48
	PostHandshakeAuth       ExtensionType = 49
	SignatureAlgorithmsCert ExtensionType = 50
	KeyShare                ExtensionType = 51
	RenegotiationInfo       ExtensionType = 0xff01
)

// The modes of a pre-shared key.
const (
	PSKAlone byte = iota
	PSKWithDHE
)

// An Alert is an alert's description.
type Alert uint8

// The alerts that the tester names.
const (
	CloseNotify          Alert = 0
	UnexpectedMessage    Alert = 10
	BadRecordMAC         Alert = 20
	RecordOverflow       Alert = 22
	HandshakeFailure     Alert = 40
	BadCertificate       Alert = 42
	IllegalParameter     Alert = 47
	DecodeError          Alert = 50
	DecryptError         Alert = 51
	ProtocolVersion      Alert = 70
	InsufficientSecurity Alert = 71
	InternalError        Alert = 80
	UserCanceled         Alert = 90
	MissingExtension     Alert = 109
	UnsupportedExtension Alert = 110
	CertificateRequired  Alert = 116
	GeneralError         Alert = 117
)

// The levels of an alert.
const (
	Warning byte = 1 + iota
	Fatal
)

var alertNames = map[Alert]string{
	0: "close_notify", 10: "unexpected_message", 20: "bad_record_mac", 22: "record_overflow", 40: "handshake_failure",
	42: "bad_certificate", 43: "unsupported_certificate", 44: "certificate_revoked", 45: "certificate_expired",
	46: "certificate_unknown", 47: "illegal_parameter", 48: "unknown_ca", 49: "access_denied", 50: "decode_error",
	51: "decrypt_error", 70: "protocol_version", 71: "insufficient_security", 80: "internal_error",
	86: "inappropriate_fallback", 90: "user_canceled", 109: "missing_extension", 110: "unsupported_extension",
	112: "unrecognized_name", 113: "bad_certificate_status_response", 115: "unknown_psk_identity",
	116: "certificate_required", 117: "general_error", 120: "no_application_protocol",
}

// String gives an unknown alert in decimal, as the RFCs number them.
func (a Alert) String() string { return cmp.Or(alertNames[a], fmt.Sprint("alert ", uint8(a))) }

// Known reports whether RFC 9846 defines the alert.
func (a Alert) Known() bool { return alertNames[a] != "" }

func name[T ~uint8 | ~uint16](names map[T]string, code T) string {
	if text, ok := names[code]; ok {
		return text
	}
	return fmt.Sprintf("0x%04x", uint16(code))
}
