package tls13_test

import (
	"crypto"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/odds/odds/mbt/tls13"
	"github.com/odds/odds/mbt/tls13/internal/pki"
	peer "github.com/odds/odds/mbt/tls13/internal/testpeer"
	"github.com/odds/odds/mbt/tls13/internal/wire"
)

var wholeRuns = flag.Bool("whole", false, "give the test peer a default run, and not only the tests that show its fault")

// patientTimeout is for a busy machine, where a test does not wait it out.
const patientTimeout = 20 * time.Second

// A catch is a fault, the rule that it breaks, and the test that shows it. Without a test,
// the rule is named after a violation, which is the test.
type catch struct {
	fault      peer.Fault
	rule, test string
}

var catchesOfBoth = []catch{
	{peer.AcceptsBadTag, "bad-tag", ""},
	{peer.DropsBadRecord, "bad-tag", ""},
	{peer.AcceptsLongRecord, "oversized-record", ""},
	{peer.AcceptsLongContent, "oversized-content", ""},
	{peer.AcceptsPlaintext, "unprotected-finished", ""},
	{peer.AcceptsSpanningMessage, "finished-spans-keys", ""},
	{peer.AcceptsBadCCS, "bad-change-cipher-spec", ""},
	{peer.AcceptsEarlyData, "data-before-finished", ""},
	{peer.AcceptsEarlyUpdate, "update-before-finished.alert", "violation=update-before-finished"},
	{peer.AcceptsBadUpdate, "bad-update-request", ""},
	{peer.AcceptsRepeat, "repeated-certificate", ""},
	{peer.AcceptsNoVerify, "skipped-verify", ""},
	{peer.AcceptsNoCertificate, "skipped-authentication", ""},
	{peer.AcceptsUnknownScheme, "scheme-not-offered", ""},
	{peer.AcceptsZeroSecret, "zero-secret", ""},
	{peer.SkipsSignature, "corrupt-verify", ""},
	{peer.SkipsFinished, "corrupt-finished", ""},
	{peer.ChecksShortFinished, "corrupt-finished", ""},
	{peer.IgnoresUpdateRequest, "answers-key-update", "traffic=update-request"},
	{peer.RefusesFragments, "records=fragmented", "records=fragmented"},
	{peer.RefusesPadding, "records=padded", "records=padded"},
	{peer.SendsWrongAlert, "corrupt-finished.alert", "violation=corrupt-finished"},
	{peer.SendsWarnings, "alert-level", "violation=corrupt-finished"},
	{peer.SendsNoAlert, "sends-alert", "violation=corrupt-finished"},
	{peer.SendsNoCloseNotify, "sends-close-notify", "plain"},
	{peer.DiesOnBadShare, "crash", "violation=zero-secret"},
	{peer.StallsOnBadShare, "zero-secret", ""},
}

var catchesOfServer = []catch{
	{peer.SignsBadlyInOneScheme, "bad-signature", "schemes=rsa_pss_rsae_sha384"},
	{peer.SignsInAnyScheme, "scheme-offered", "schemes=rsa_pss_rsae_sha384"},
	{peer.AcceptsAnyScheme, "scheme-not-offered", ""},
	{peer.RetriesWithSHA256, "unreadable-record", "shares=none,suites=TLS_AES_256_GCM_SHA384"},
	{peer.AcceptsCompression, "compression-1-0", ""},
	{peer.AcceptsLongSessionID, "long-session-id", ""},
	{peer.AcceptsSSL3, "legacy-version-0300", ""},
	{peer.AcceptsNoKeyShare, "no-key-share", ""},
	{peer.AcceptsNoSchemes, "no-signature-algorithms", ""},
	{peer.AcceptsEarlyPSK, "psk-not-last", ""},
	{peer.AcceptsPSKWithoutModes, "psk-without-modes", ""},
	{peer.SkipsBinder, "corrupt-binder", ""},
	{peer.DropsSessionID, "session-id-echo", "plain"},
	{peer.PicksOwnSuite, "suite-offered", "suites=TLS_AES_128_CCM_SHA256"},
	{peer.ChangesSuite, "retry-suite-kept", "shares=none"},
	{peer.RetriesNeedlessly, "retry-group", "shares=all"},
	{peer.RetriesTwice, "retry-without-share", ""},
	{peer.SendsNoSentinel, "downgrade-sentinel", "versions=1.2"},
	{peer.SendsUnsolicited, "unsolicited-extension-sent", "plain"},
	{peer.ReadsLegacyVersion, "version-offered", "legacy-version=1.0"},
	{peer.MisnamesLegacyVersion, "legacy-version=1.0", "legacy-version=1.0"},
	{peer.MisnamesMissingGroups, "no-supported-groups.alert", "shares=none,violation=no-supported-groups"},
	{peer.RequiresCCS, "change-cipher-spec=no", "change-cipher-spec=no"},
	{peer.SendsNoCCS, "sends-change-cipher-spec", "plain"},
	{peer.SendsCCSEarly, "sends-change-cipher-spec", "plain"},
	{peer.SendsCCSLate, "sends-change-cipher-spec", "shares=none"},
	{peer.RefusesGREASESuite, "unknown=grease", "unknown=grease"},
	{peer.RefusesGREASEExtension, "unknown=grease", "unknown=grease"},
	{peer.RefusesGREASEVersion, "unknown=grease", "unknown=grease"},
}

var catchesOfClient = []catch{
	{peer.SignsBadlyInOneScheme, "bad-signature", "request=rsa_pss_rsae_sha384"},
	{peer.SignsInAnyScheme, "scheme-offered", "request=ed25519"},
	{peer.RetriesWithSHA256, "unreadable-record", "cookie=yes,suite=TLS_AES_256_GCM_SHA384"},
	{peer.AcceptsOtherSessionID, "wrong-session-id", ""},
	{peer.AcceptsAnySuite, "suite-not-offered", ""},
	{peer.AcceptsChangedSuite, "suite-changed-after-retry", ""},
	{peer.AcceptsSecondRetry, "second-retry", ""},
	{peer.AcceptsIdleRetry, "retry-without-change", ""},
	{peer.AcceptsNeedlessRetry, "retry-for-shared-group", ""},
	{peer.AcceptsUnsolicited, "unsolicited-encrypted-extension", ""},
	{peer.AcceptsMisplaced, "misplaced-encrypted-extension", ""},
	{peer.AcceptsAnyOrder, "late-request", ""},
	{peer.AcceptsNoExtensions, "skipped-extensions", ""},
	{peer.AcceptsEmptyChain, "empty-certificate", ""},
	{peer.AcceptsUntrusted, "untrusted-certificate", ""},
	{peer.AcceptsWrongName, "wrong-name", ""},
	{peer.AcceptsAnyIdentity, "psk-not-offered", "resume=yes,violation=psk-not-offered"},
	{peer.SkipsSentinel, "downgrade", ""},
	{peer.DropsCookie, "cookie-echo", "cookie=yes"},
	{peer.ChangesRandom, "second-hello", "cookie=yes"},
	{peer.OffersCompression, "hello-constants", "plain"},
}

var peerAuthority = pki.NewAuthority("test peer")

// narrowPeer supports little, which keeps learning short and leaves something that was not offered.
func narrowPeer(fault peer.Fault) peer.Config {
	config := peer.Config{Fault: fault, Suites: wire.Suites[:2], Groups: wire.Groups[:2], Schemes: []wire.Scheme{wire.ECDSAP256}, TLS12: true}
	// A greeting cannot be told from an answer that came without the KeyUpdate.
	config.Silent = fault == peer.IgnoresUpdateRequest
	switch fault {
	case peer.AcceptsAnyScheme, peer.SignsBadlyInOneScheme, peer.SignsInAnyScheme:
		config.Schemes = append(config.Schemes, wire.PSSSHA256)
	case peer.AcceptsUnknownScheme:
		config.Schemes = nil // which leaves the tester only an unknown one
	}
	return config
}

func TestACorrectPeerHasNoFinding(t *testing.T) {
	for name, config := range map[string]peer.Config{"wide": {Cookies: true}, "narrow": narrowPeer("")} {
		for _, side := range []wire.Side{wire.Server, wire.Client} {
			t.Run(fmt.Sprint(side, "/", name), func(t *testing.T) {
				t.Parallel()
				options := tls13.Options{Strength: 1, Timeout: patientTimeout}
				if *wholeRuns {
					options.Strength = tls13.DefaultStrength
				}
				report := testPeer(t, side, config, options)
				t.Logf("%d tests in %.1f s; not planted: %v", report.Tests, report.Seconds, report.Coverage.NotPlanted)
				if len(report.Findings) > 0 || report.Inconclusive > 0 || !report.Complete {
					t.Errorf("complete: %v; %d inconclusive: %q; findings: %+v", report.Complete, report.Inconclusive, report.Causes, report.Findings)
				}
			})
		}
	}
}

func TestEveryPlantedFaultIsCaught(t *testing.T) {
	for side, catches := range map[wire.Side][]catch{wire.Server: catchesOfServer, wire.Client: catchesOfClient} {
		for _, c := range slices.Concat(catchesOfBoth, catches) {
			t.Run(fmt.Sprint(side, "/", c.fault), func(t *testing.T) {
				t.Parallel()
				options := tls13.Options{Only: c.test, Timeout: patientTimeout}
				if c.fault == peer.StallsOnBadShare || *wholeRuns {
					options.Timeout = tls13.DefaultTimeout
				}
				if *wholeRuns {
					options.Only = ""
				} else if c.test == "" {
					options.Only = "violation=" + c.rule
				}
				report := testPeer(t, side, narrowPeer(c.fault), options)
				var found []string
				for _, f := range report.Findings {
					found = append(found, f.ID)
					t.Logf("%s (%s): %s", f.ID, f.Input, f.Got)
				}
				t.Logf("%d tests in %.1f s, %d inconclusive %q", report.Tests, report.Seconds, report.Inconclusive, report.Causes)
				if !slices.Contains(found, c.rule) {
					t.Errorf("found %q, want %s", found, c.rule)
				}
			})
		}
	}
}

// testPeer gives the peer its certificates, and tests it.
func testPeer(t *testing.T, side wire.Side, config peer.Config, options tls13.Options) *tls13.Report {
	t.Helper()
	kinds := []wire.KeyKind{wire.KeyP256}
	if slices.Contains(config.Schemes, wire.PSSSHA256) {
		kinds = []wire.KeyKind{wire.KeyRSA} // the only kind that signs in several schemes
	} else if config.Schemes == nil {
		kinds = append(kinds, wire.KeyP384, wire.KeyEd25519, wire.KeyRSA)
	}
	certificate := writeIdentity(t, peerAuthority.Issue(kinds[0], "client"))
	checked := func(report *tls13.Report, err error) *tls13.Report {
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	if side == wire.Client {
		command := []string{sure(os.Executable()), peerCommand, string(sure(json.Marshal(config))), "{host}:{port}", "{ca}", certificate}
		return checked(tls13.TestClient(t.Context(), command, options))
	}
	for _, kind := range kinds {
		config.Identities = append(config.Identities, peerAuthority.Issue(kind, pki.Host))
	}
	config.Roots = x509.NewCertPool()
	config.Roots.AppendCertsFromPEM(peerAuthority.PEM())
	server := sure(peer.Listen(config))
	defer func() { _ = server.Close() }()
	options.CertFile = certificate
	return checked(tls13.TestServer(t.Context(), server.Addr().String(), options))
}

func writeIdentity(t *testing.T, identity pki.Identity) string {
	name := filepath.Join(t.TempDir(), "identity.pem")
	text := slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: identity.Chain[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: sure(x509.MarshalPKCS8PrivateKey(identity.Key))}))
	if err := os.WriteFile(name, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

// peerCommand, as its first argument, makes the test binary the peer's client.
const peerCommand = "test-peer"

func init() {
	if len(os.Args) < 2 || os.Args[1] != peerCommand {
		return
	}
	config, address, authority, identity := os.Args[2], os.Args[3], os.Args[4], os.Args[5]
	var client peer.Client
	err := json.Unmarshal([]byte(config), &client.Config)
	pair := sure(tls.LoadX509KeyPair(identity, identity))
	client.Identities, client.Roots = []pki.Identity{{Chain: pair.Certificate, Key: pair.PrivateKey.(crypto.Signer)}}, x509.NewCertPool()
	client.Roots.AppendCertsFromPEM(sure(os.ReadFile(authority)))
	if err == nil {
		err = client.Connect(address)
	}
	if err == nil && client.CanResume() {
		err = client.Connect(address)
	}
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
