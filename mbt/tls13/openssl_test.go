package tls13_test

import (
	"bufio"
	"flag"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/mbt/tls13"
)

var withOpenSSL = flag.Bool("openssl", false, "test against the openssl on PATH, which must be of the series 3.0")

const allSuites = "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_CCM_SHA256:TLS_AES_128_CCM_8_SHA256"

// opensslIdentity returns a file with a new key and its self-signed certificate.
func opensslIdentity(t *testing.T, key ...string) string {
	if !*withOpenSSL {
		t.Skip("needs -openssl")
	}
	t.Parallel()
	name := filepath.Join(t.TempDir(), "identity.pem")
	arguments := slices.Concat([]string{"req", "-x509", "-nodes", "-subj", "/CN=localhost", "-keyout", name, "-out", name, "-newkey"}, key)
	if output, err := exec.Command("openssl", arguments...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return name
}

func serveOpenSSL(t *testing.T, arguments ...string) string {
	server := exec.CommandContext(t.Context(), "openssl", slices.Concat([]string{"s_server", "-accept", "127.0.0.1:0", "-rev", "-ciphersuites", allSuites}, arguments)...)
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "ACCEPT "); ok {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return address
		}
	}
	t.Fatal("openssl s_server did not start")
	return ""
}

func wantAllSuites(t *testing.T, report *tls13.Report) {
	if suites := report.Coverage.Parameters[0]; len(suites.Others) > 0 {
		t.Errorf("no handshake went through with %v", suites.Others)
	}
}

func TestOpenSSLServer(t *testing.T) {
	checked := []string{"bad-change-cipher-spec.alert", "legacy-version-0300.alert", "request-has-schemes", "unsolicited-certificate-extension"}
	for _, c := range []struct {
		name     string
		key      []string
		strength int
		flags    []string
	}{
		{"ECDSA, with TLS 1.2", []string{"ec", "-pkeyopt", "ec_paramgen_curve:P-256"}, 2, nil},
		{"RSA-PSS, resuming without a share", []string{"rsa-pss", "-pkeyopt", "rsa_keygen_bits:2048"}, 1, []string{"-tls1_3", "-allow_no_dhe_kex"}},
		{"Ed25519, requiring a certificate", []string{"ed25519"}, 1, []string{"-tls1_3", "-Verify", "1", "-verify_return_error"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			identity := opensslIdentity(t, c.key...)
			options := tls13.Options{Strength: c.strength, Timeout: patient}
			if slices.Contains(c.flags, "-Verify") {
				options.CertFile = identity
			}
			report, err := tls13.TestServer(t.Context(), serveOpenSSL(t, append(c.flags, "-cert", identity, "-CAfile", identity)...), options)
			expect(t, report, err, []string{"compression-1.alert"}, checked)
			wantAllSuites(t, report)
		})
	}
}

func TestOpenSSLClient(t *testing.T) {
	identity := opensslIdentity(t, "ed25519")
	command := strings.Fields("openssl s_client -connect {host}:{port} -no-CApath -no-CAstore -CAfile {ca} -verify_return_error -verify_ip {host} -ciphersuites " + allSuites)
	report, err := tls13.TestClient(t.Context(), append(command, "-cert", identity), tls13.Options{Timeout: patient, Workers: 2})
	expect(t, report, err, nil, []string{
		"bad-change-cipher-spec.alert", "unsolicited-certificate-extension", "unsolicited-encrypted-extension", "unsolicited-extension",
	})
	wantAllSuites(t, report)
}
