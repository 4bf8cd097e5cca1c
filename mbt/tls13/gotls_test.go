package tls13_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/odds/odds/mbt/tls13"
	"github.com/odds/odds/mbt/tls13/internal/pki"
	"github.com/odds/odds/mbt/tls13/internal/wire"
)

// patient is a timeout that a busy machine does not reach.
const patient = 10 * time.Second

var authority = pki.NewAuthority("tests")

func goConfig(kind wire.KeyKind) *tls.Config {
	identity := authority.Issue(kind, pki.Host)
	return &tls.Config{MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{{Certificate: identity.Chain, PrivateKey: identity.Key}}}
}

// listen serves on loopback until the test ends, and returns the address.
func listen(t *testing.T, handle func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go handle(conn)
		}
	}()
	return listener.Addr().String()
}

func echo(conn *tls.Conn) { _, _ = io.Copy(conn, conn) }

// serveGo runs crypto/tls under an application, and closes each connection after it.
func serveGo(t *testing.T, config *tls.Config, application func(*tls.Conn)) string {
	return listen(t, func(socket net.Conn) {
		conn := tls.Server(socket, config)
		application(conn)
		_ = conn.Close()
	})
}

// identityFile writes a certificate and its key in PEM.
func identityFile(t *testing.T, kind wire.KeyKind) string {
	identity := authority.Issue(kind, pki.Host)
	key, err := x509.MarshalPKCS8PrivateKey(identity.Key)
	if err != nil {
		t.Fatal(err)
	}
	return writeFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: identity.Chain[0]}))+string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
}

func writeFile(t *testing.T, text string) string {
	name := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

// expect checks that a run was whole, found all that is known, and found nothing beyond
// what has been checked against the RFC. A later release of a stack may mend the latter.
func expect(t *testing.T, report *tls13.Report, err error, known, checked []string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d tests in %.1f s", report.Tests, report.Seconds)
	if !report.Complete {
		t.Errorf("the run is not complete: %q", report.Causes)
	}
	var found []string
	for _, f := range report.Findings {
		found = append(found, f.ID)
		if !slices.Contains(known, f.ID) && !slices.Contains(checked, f.ID) {
			t.Errorf("unexpected %s", f)
		}
	}
	for _, id := range known {
		if !slices.Contains(found, id) {
			t.Errorf("%s was not found; the findings are %v", id, found)
		}
	}
}

// Hand-built hellos show these, without the tester.
var goServerKnown = []string{"long-session-id", "no-key-share", "no-supported-groups.alert"}

var goServerChecked = []string{
	"bad-change-cipher-spec.alert", "bad-update-request.alert", "late-change-cipher-spec", "legacy-version-0300",
	"protected-change-cipher-spec", "psk-not-last.alert", "psk-without-modes", "unsolicited-certificate-extension",
}

func TestGoServerInTheDefaultRun(t *testing.T) {
	t.Parallel()
	var mutex sync.Mutex
	hellos := map[string]bool{}
	config := goConfig(wire.KeyP256)
	config.GetConfigForClient = func(h *tls.ClientHelloInfo) (*tls.Config, error) {
		mutex.Lock()
		defer mutex.Unlock()
		hellos[fmt.Sprint(h.CipherSuites, h.SupportedCurves, h.SignatureSchemes, h.SupportedVersions, h.Extensions)] = true
		return nil, nil
	}
	report, err := tls13.TestServer(t.Context(), serveGo(t, config, echo), tls13.Options{Timeout: patient})
	expect(t, report, err, goServerKnown, goServerChecked)
	mutex.Lock()
	defer mutex.Unlock()
	// The server is shown only the lists of a hello, and only if it can parse that.
	if len(hellos) < 500 {
		t.Errorf("the server saw %d different hellos, and the report says %d", len(hellos), report.Coverage.Hellos)
	}
	if c := report.Coverage; c.Retried == 0 || c.Resumed == 0 || !slices.Contains(c.Parameters[1].Supported, "X25519MLKEM768") {
		t.Errorf("too little was covered:\n%s", c)
	}
}

func TestNoConfigurationOfGoIsAFault(t *testing.T) {
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(authority.PEM())
	for _, c := range []struct {
		name        string
		key         wire.KeyKind
		configure   func(*tls.Config, *tls13.Options)
		application func(*tls.Conn)
	}{
		{"TLS 1.0 to 1.3", wire.KeyRSA, func(c *tls.Config, _ *tls13.Options) { c.MinVersion = tls.VersionTLS10 }, echo},
		{"one group, no tickets", wire.KeyEd25519, func(c *tls.Config, _ *tls13.Options) {
			c.CurvePreferences, c.SessionTicketsDisabled = []tls.CurveID{tls.CurveP384}, true
		}, echo},
		{"trusted certificates", wire.KeyP384, func(c *tls.Config, o *tls13.Options) {
			c.ClientAuth, c.ClientCAs, o.CertFile = tls.RequireAndVerifyClientCert, pool, identityFile(t, wire.KeyRSA)
		}, echo},
		{"any certificate", wire.KeyP256, func(c *tls.Config, _ *tls13.Options) { c.ClientAuth = tls.RequireAnyClientCert }, echo},
		{"optional certificates", wire.KeyP256, func(c *tls.Config, _ *tls13.Options) { c.ClientAuth, c.ClientCAs = tls.VerifyClientCertIfGiven, pool }, echo},
		{"a name and a protocol", wire.KeyP256, func(c *tls.Config, o *tls13.Options) {
			c.NextProtos, o.Protocols, o.ServerName = []string{"x"}, []string{"y", "x"}, "a.test"
			certificate := c.Certificates[0]
			c.Certificates, c.GetCertificate = nil, func(h *tls.ClientHelloInfo) (*tls.Certificate, error) {
				return map[string]*tls.Certificate{"a.test": &certificate}[h.ServerName], nil
			}
		}, echo},
		{"speaks first", wire.KeyP256, nil, func(conn *tls.Conn) { _, _ = conn.Write([]byte("220\n")); echo(conn) }},
		{"never speaks", wire.KeyP256, nil, func(conn *tls.Conn) { _, _ = io.Copy(io.Discard, conn) }},
		{"never reads", wire.KeyP256, nil, func(conn *tls.Conn) { _ = conn.Handshake() }},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			config, options := goConfig(c.key), tls13.Options{Strength: 1, Timeout: patient}
			if c.configure != nil {
				c.configure(config, &options)
			}
			report, err := tls13.TestServer(t.Context(), serveGo(t, config, c.application), options)
			expect(t, report, err, goServerKnown, goServerChecked)
		})
	}
}

var goClientChecked = []string{
	"bad-change-cipher-spec.alert", "bad-update-request.alert", "late-change-cipher-spec", "misplaced-encrypted-extension",
	"misplaced-extension", "old-version-in-extension.alert", "protected-change-cipher-spec",
	"unsolicited-certificate-extension", "unsolicited-encrypted-extension", "unsolicited-extension",
}

func TestGoClient(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "gopeer.exe")
	if output, err := exec.Command("go", "build", "-o", program, "../../examples/tls/gopeer").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	command := []string{program, "-tls12", "-identity", identityFile(t, wire.KeyP256), "-ca", "{ca}", "-connect", "{host}:{port}"}
	report, err := tls13.TestClient(t.Context(), command, tls13.Options{Strength: 1, Timeout: patient})
	expect(t, report, err, nil, goClientChecked)
	if c := report.Coverage; c.Retried == 0 || c.Resumed == 0 || c.Planted["downgrade"] == 0 || c.Alerts["bad_certificate"] == 0 {
		t.Errorf("too little was covered:\n%s", c)
	}
}
