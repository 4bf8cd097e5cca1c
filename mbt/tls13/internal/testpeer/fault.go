package testpeer

// A Fault is a way in which a peer departs from both RFC 8446 and RFC 9846. The empty one is none.
type Fault string

// The faults of either side.
const (
	AcceptsBadTag          Fault = "accepts-bad-tag"
	DropsBadRecord         Fault = "drops-bad-record"
	AcceptsLongRecord      Fault = "accepts-long-record"
	AcceptsLongContent     Fault = "accepts-long-content" // it checks a record's length, but not what is inside
	AcceptsPlaintext       Fault = "accepts-plaintext"    // handshake messages, once there are keys
	AcceptsSpanningMessage Fault = "accepts-spanning-message"
	AcceptsBadCCS          Fault = "accepts-bad-ccs"
	AcceptsEarlyData       Fault = "accepts-data-before-finished"
	AcceptsEarlyUpdate     Fault = "accepts-key-update-before-finished"
	AcceptsBadUpdate       Fault = "accepts-bad-key-update"
	AcceptsRepeat          Fault = "accepts-repeated-message"
	AcceptsNoVerify        Fault = "accepts-no-certificate-verify"
	AcceptsNoCertificate   Fault = "accepts-no-certificate-message"
	AcceptsUnknownScheme   Fault = "accepts-unknown-scheme" // whose signature it cannot verify
	AcceptsZeroSecret      Fault = "accepts-zero-secret"
	SkipsSignature         Fault = "skips-signature"
	SkipsFinished          Fault = "skips-finished"
	ChecksShortFinished    Fault = "checks-12-bytes-of-finished" // its length in TLS 1.2
	IgnoresUpdateRequest   Fault = "ignores-update-request"
	RefusesFragments       Fault = "refuses-fragments"
	RefusesPadding         Fault = "refuses-padding"
	SendsWrongAlert        Fault = "sends-wrong-alert" // handshake_failure for decrypt_error
	SendsWarnings          Fault = "sends-errors-as-warnings"
	SendsNoAlert           Fault = "sends-no-alert"
	SendsNoCloseNotify     Fault = "sends-no-close-notify"
	SignsBadlyInOneScheme  Fault = "signs-badly-in-one-scheme" // rsa_pss_rsae_sha384, with SHA-256
	SignsInAnyScheme       Fault = "signs-in-unoffered-scheme" // the first that fits its key, whatever was offered
	RetriesWithSHA256      Fault = "retries-with-sha256"       // shows only with both SHA-384 and a HelloRetryRequest
	DiesOnBadShare         Fault = "dies-on-bad-share"
	StallsOnBadShare       Fault = "stalls-on-bad-share"
)

// The faults of a server.
const (
	AcceptsCompression     Fault = "accepts-compression" // any list that has null in it
	AcceptsLongSessionID   Fault = "accepts-long-session-id"
	AcceptsSSL3            Fault = "accepts-ssl3-version"
	AcceptsNoKeyShare      Fault = "accepts-no-key-share"
	AcceptsNoSchemes       Fault = "accepts-no-signature-algorithms"
	AcceptsEarlyPSK        Fault = "accepts-psk-not-last"
	AcceptsPSKWithoutModes Fault = "accepts-psk-without-modes"
	AcceptsAnyScheme       Fault = "accepts-unoffered-scheme"
	SkipsBinder            Fault = "skips-binder"
	DropsSessionID         Fault = "drops-session-id"
	PicksOwnSuite          Fault = "picks-unoffered-suite" // when there is none in common
	ChangesSuite           Fault = "changes-suite-after-retry"
	RetriesNeedlessly      Fault = "retries-for-a-group-with-a-share"
	RetriesTwice           Fault = "retries-twice"
	SendsNoSentinel        Fault = "sends-no-sentinel"
	SendsUnsolicited       Fault = "sends-unsolicited-extension"
	ReadsLegacyVersion     Fault = "reads-legacy-version"
	MisnamesLegacyVersion  Fault = "misnames-legacy-version" // handshake_failure for protocol_version
	MisnamesMissingGroups  Fault = "misnames-missing-groups" // illegal_parameter, even with no share
	RequiresCCS            Fault = "requires-ccs"
	SendsNoCCS             Fault = "sends-no-ccs"
	SendsCCSLate           Fault = "sends-ccs-late"  // after its ServerHello, even if a HelloRetryRequest came first
	SendsCCSEarly          Fault = "sends-ccs-early" // before its first message
	RefusesGREASESuite     Fault = "refuses-grease-suite"
	RefusesGREASEExtension Fault = "refuses-grease-extension"
	RefusesGREASEVersion   Fault = "refuses-grease-version"
)

// The faults of a client.
const (
	AcceptsOtherSessionID Fault = "accepts-other-session-id"
	AcceptsAnySuite       Fault = "accepts-unoffered-suite"
	AcceptsChangedSuite   Fault = "accepts-changed-suite"
	AcceptsSecondRetry    Fault = "accepts-second-retry"
	AcceptsIdleRetry      Fault = "accepts-idle-retry"
	AcceptsNeedlessRetry  Fault = "accepts-retry-for-a-group-with-a-share"
	AcceptsUnsolicited    Fault = "accepts-unsolicited-extension"
	AcceptsMisplaced      Fault = "accepts-misplaced-extension"
	AcceptsAnyOrder       Fault = "accepts-any-order" // of the messages before Finished, if all of them come
	AcceptsNoExtensions   Fault = "accepts-no-encrypted-extensions"
	AcceptsEmptyChain     Fault = "accepts-empty-certificate"
	AcceptsUntrusted      Fault = "accepts-untrusted-certificate"
	AcceptsWrongName      Fault = "accepts-wrong-name"
	AcceptsAnyIdentity    Fault = "accepts-unoffered-psk-identity"
	SkipsSentinel         Fault = "skips-sentinel"
	DropsCookie           Fault = "drops-cookie"
	ChangesRandom         Fault = "changes-random-after-retry"
	OffersCompression     Fault = "offers-compression"
)
