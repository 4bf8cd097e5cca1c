package testpeer

// A Liberty is something that RFC 8446 or RFC 9846 allows, and that the peer does only when told to.
type Liberty string

// The liberties, with their sections of RFC 9846.
const (
	RefusesLegacyVersion Liberty = "refuses-legacy-version"  // §4.2.2: any but 0x0303
	NamesServerInRequest Liberty = "names-server-in-request" // §4.3
	ChecksSharesFirst    Liberty = "checks-shares-first"     // §4.3.8: before it misses supported_groups
	FallsBack            Liberty = "falls-back"              // §4.5.2: a server with no key for the offer signs in its own scheme
	TakesFallback        Liberty = "takes-fallback"          // and a client accepts that
	InsistsOnCCS         Liberty = "insists-on-ccs"          // §E.4: a client that has sent a session id is owed one
	WarnsInTLS12         Liberty = "warns-in-tls-1.2"        // of an unrecognized name, and goes on
)
