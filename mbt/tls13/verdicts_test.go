package tls13_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/mbt/tls13"
	peer "github.com/odds/odds/mbt/tls13/internal/testpeer"
	"github.com/odds/odds/mbt/tls13/internal/wire"
)

// unassignedAlert is defined by neither RFC.
const unassignedAlert wire.Alert = 200

func ids(report *tls13.Report) (list []string) {
	for _, f := range report.Findings {
		list = append(list, f.ID)
	}
	return list
}

func wantFindings(t *testing.T, report *tls13.Report, want ...string) {
	t.Helper()
	if !slices.Equal(ids(report), want) || report.Inconclusive > 0 || !report.Complete {
		t.Fatalf("want %q; complete: %v; inconclusive: %q; findings: %v", want, report.Complete, report.Causes, report.Findings)
	}
}

func TestWhatEitherRFCAllowsIsNoFinding(t *testing.T) {
	for _, c := range []struct {
		side    wire.Side
		liberty peer.Liberty
		test    string
		alert   string // that the peer sends in the test, if any
	}{
		{wire.Server, peer.RefusesLegacyVersion, "legacy-version=1.0", "protocol_version"},
		{wire.Server, peer.RefusesLegacyVersion, "legacy-version=1.0,violation=compression-1", "protocol_version"},
		{wire.Server, peer.RefusesLegacyVersion, "violation=legacy-version-0300", "protocol_version"},
		{wire.Server, peer.RefusesLegacyVersion, "violation=legacy-version-0304", "protocol_version"},
		{wire.Server, peer.ChecksSharesFirst, "violation=no-supported-groups", "illegal_parameter"},
		{wire.Server, peer.ChecksSharesFirst, "shares=none,unknown=share,violation=no-supported-groups", "illegal_parameter"},
		{wire.Server, peer.ChecksSharesFirst, "violation=share-outside-groups", "illegal_parameter"},
		{wire.Server, peer.WarnsInTLS12, "versions=1.2", "unrecognized_name"},
		{wire.Server, peer.NamesServerInRequest, "plain", ""},
		{wire.Server, peer.FallsBack, "schemes=ed25519", ""},
		{wire.Server, peer.FallsBack, "schemes=rsa_pkcs1_sha256", ""},
		{wire.Server, peer.FallsBack, "violation=no-common-scheme", ""},
		{wire.Client, peer.TakesFallback, "violation=scheme-not-offered", ""},
		{wire.Client, peer.InsistsOnCCS, "change-cipher-spec=no", "unexpected_message"},
	} {
		t.Run(fmt.Sprint(c.side, "/", c.liberty, "/", c.test), func(t *testing.T) {
			t.Parallel()
			config := narrowPeer("")
			config.Liberty = c.liberty
			report := testPeer(t, c.side, config, tls13.Options{Only: c.test, Timeout: patientTimeout})
			wantFindings(t, report)
			alerts := report.Coverage.Alerts
			if c.alert == "" && len(alerts) > 0 || c.alert != "" && alerts[c.alert] == 0 {
				t.Errorf("the alerts are %v, want %q", alerts, c.alert)
			}
		})
	}
}

func TestAFallbackIsNotSupportForAScheme(t *testing.T) {
	t.Parallel()
	config := narrowPeer("")
	config.Liberty = peer.FallsBack
	report := testPeer(t, wire.Server, config, tls13.Options{Strength: 1, Timeout: patientTimeout})
	wantFindings(t, report)
	schemes := report.Coverage.Parameters[2]
	if !slices.Equal(schemes.Supported, []string{"all", "reversed", "ecdsa_secp256r1_sha256"}) {
		t.Errorf("a server with one P-256 key supports the %s %q", schemes.Name, schemes.Supported)
	}
}

func TestGeneralErrorStandsForAnyAlert(t *testing.T) {
	for _, side := range []wire.Side{wire.Server, wire.Client} {
		t.Run(side.String(), func(t *testing.T) {
			t.Parallel()
			config := narrowPeer("")
			config.Alert = wire.GeneralError
			report := testPeer(t, side, config, tls13.Options{Strength: 1, Timeout: patientTimeout})
			wantFindings(t, report)
			if alerts := report.Coverage.Alerts; len(alerts) != 1 || alerts["general_error"] == 0 {
				t.Errorf("the alerts are %v", alerts)
			}
		})
	}
}

func TestAnAlertExcusesNoMoreThanTheRFCsSay(t *testing.T) {
	for _, c := range []struct {
		alert wire.Alert
		fault peer.Fault
		test  string
		want  []string
	}{
		{unassignedAlert, "", "violation=zero-secret", nil},
		{unassignedAlert, "", "violation=untrusted-certificate", nil},
		{unassignedAlert, peer.SendsWarnings, "violation=legacy-scheme", nil},
		{unassignedAlert, "", "violation=corrupt-finished", []string{"corrupt-finished.alert"}},
		{wire.GeneralError, peer.RefusesPadding, "records=padded", []string{"records=padded"}},
	} {
		for _, side := range []wire.Side{wire.Server, wire.Client} {
			t.Run(fmt.Sprint(side, "/", c.alert, "/", c.test), func(t *testing.T) {
				t.Parallel()
				config := narrowPeer(c.fault)
				config.Alert = c.alert
				report := testPeer(t, side, config, tls13.Options{Only: c.test, Timeout: patientTimeout})
				wantFindings(t, report, c.want...)
				if report.Coverage.Alerts[c.alert.String()] == 0 || c.want != nil && report.Findings[0].Got != c.alert.String() {
					t.Errorf("the alerts are %v, and the findings %v", report.Coverage.Alerts, report.Findings)
				}
			})
		}
	}
}

func TestAMissingChangeCipherSpecHidesNoOtherTest(t *testing.T) {
	for fault, next := range map[peer.Fault]string{peer.SendsNoCCS: "EncryptedExtensions", peer.SendsCCSLate: "ServerHello"} {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			report := testPeer(t, wire.Server, narrowPeer(fault), tls13.Options{Strength: 1, Timeout: patientTimeout})
			wantFindings(t, report, "sends-change-cipher-spec")
			f := report.Findings[0]
			if !report.Failed() || f.Section != "D.4" || f.Section9846 != "E.4" || !strings.HasPrefix(f.Got, next) {
				t.Errorf("the finding is %+v", f)
			}
			if report.Coverage.Planted["retry-without-share"] == 0 {
				t.Errorf("too little was covered:\n%s", report.Coverage)
			}
		})
	}
}
