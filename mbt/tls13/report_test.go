package tls13_test

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/odds/odds/mbt/tls13"
	"github.com/odds/odds/mbt/tls13/internal/wire"
)

func TestAFindingRepeatsAndCanBeAccepted(t *testing.T) {
	t.Parallel()
	address := serveGo(t, goConfig(wire.KeyP256), echo)
	options := tls13.Options{Only: "violation=no-key-share, shares=all", Timeout: patient}
	report, err := tls13.TestServer(t.Context(), address, options)
	if err != nil || len(report.Findings) != 1 || !report.Failed() {
		t.Fatalf("%v, %+v", err, report)
	}
	f := report.Findings[0]
	if want := "odds tls server " + address + " --timeout 10s --only violation=no-key-share"; f.Repeat != want ||
		f.Allowed != "missing_extension" || !strings.HasPrefix(f.Got, "HelloRetryRequest") {
		t.Errorf("the finding is %+v", f)
	}
	var head struct {
		Findings []struct{ Level, Section string }
	}
	if text, _ := json.Marshal(report); json.Unmarshal(text, &head) != nil || head.Findings[0].Level != "MUST" || head.Findings[0].Section != "9.2" {
		t.Errorf("the JSON is %s", text)
	}
	wantFailures(t, report, 1)

	options.AcceptFile = writeFile(t, "\ufeffversion 1\r\n# reported\r\n\r\n  no-key-share  # §9.2\r\n")
	if report, err = tls13.TestServer(t.Context(), address, options); err != nil || report.Failed() || !report.Findings[0].Accepted {
		t.Fatalf("%v, %+v", err, report)
	}
	wantFailures(t, report, 0)

	// To accept a wrong alert is not to accept that the server goes on.
	options.AcceptFile = writeFile(t, "no-key-share.alert")
	if report, err = tls13.TestServer(t.Context(), address, options); err != nil || !report.Failed() {
		t.Fatalf("%v, %+v", err, report)
	}
}

func wantFailures(t *testing.T, report *tls13.Report, want int) {
	t.Helper()
	var document strings.Builder
	var totals struct {
		Failures int `xml:"failures,attr"`
	}
	if err := errors.Join(report.WriteJUnit(&document), xml.Unmarshal([]byte(document.String()), &totals)); err != nil || totals.Failures != want {
		t.Errorf("%v; want %d failures in %s", err, want, &document)
	}
}

func TestWithoutAValidHandshakeThereIsNoReport(t *testing.T) {
	old, strict := goConfig(wire.KeyP256), goConfig(wire.KeyP256)
	old.MinVersion, old.MaxVersion = tls.VersionTLS12, tls.VersionTLS12
	strict.ClientAuth = tls.RequireAndVerifyClientCert
	closing := func(handle func(net.Conn)) string {
		return listen(t, func(conn net.Conn) { handle(conn); _ = conn.Close() })
	}
	for _, c := range []struct {
		address, want string
		timeout       time.Duration
	}{
		{serveGo(t, old, echo), "protocol_version; is TLS 1.3 enabled?", patient},
		{serveGo(t, strict, echo), "--cert", patient},
		{closing(func(conn net.Conn) { _, _ = conn.Write([]byte("SSH-2.0\r\n")); _, _ = io.Copy(io.Discard, conn) }), "not TLS", patient},
		{closing(func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }), "no reply came", 300 * time.Millisecond},
		{closing(func(net.Conn) {}), "the reply", patient},
	} {
		report, err := tls13.TestServer(t.Context(), c.address, tls13.Options{Timeout: c.timeout})
		if report != nil || !errors.Is(err, tls13.ErrNoHandshake) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v and %v, want an error with %q", report, err, c.want)
		}
	}
}

func TestLostConnectionsAreInconclusive(t *testing.T) {
	t.Parallel()
	config := goConfig(wire.KeyP256)
	var connections atomic.Int64
	address := listen(t, func(socket net.Conn) {
		defer func() { _ = socket.Close() }()
		if connections.Add(1)%23 == 0 {
			_, _ = socket.Read(make([]byte, 1<<16))
			return
		}
		conn := tls.Server(socket, config)
		echo(conn)
		_ = conn.Close()
	})
	report, err := tls13.TestServer(t.Context(), address, tls13.Options{Strength: 1, Timeout: patient})
	expect(t, report, err, nil, slices.Concat(goServerKnown, goServerChecked))
	if report.Inconclusive == 0 {
		t.Error("no test was inconclusive")
	}
}

func TestAnOutageIsACrashOnlyIfATestRepeatsIt(t *testing.T) {
	for name, bringsDown := range map[string]func(connection int64, err error) bool{
		"by chance": func(connection int64, _ error) bool { return connection == 70 },
		"by a test": func(_ int64, err error) bool { return err != nil && strings.Contains(err.Error(), "compression") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := goConfig(wire.KeyP256)
			var connections, refusals atomic.Int64
			address := listen(t, func(socket net.Conn) {
				defer func() { _ = socket.Close() }()
				if refusals.Add(-1) >= 0 {
					return
				}
				// The alert waits, so that the outage has begun when it arrives.
				held := &heldConn{Conn: socket}
				conn := tls.Server(held, config)
				err := conn.Handshake()
				if bringsDown(connections.Add(1), err) {
					refusals.Store(4)
				}
				held.release()
				echo(conn)
				_ = conn.Close()
			})
			report, err := tls13.TestServer(t.Context(), address, tls13.Options{Strength: 1, Timeout: 6 * time.Second})
			if err != nil {
				t.Fatal(err)
			}
			i := slices.IndexFunc(report.Findings, func(f tls13.Finding) bool { return f.ID == "crash" })
			if name == "by chance" && (i >= 0 || !report.Complete) || name == "by a test" && (i < 0 || !strings.Contains(report.Findings[i].Input, "compression")) {
				t.Errorf("complete: %v; findings: %v", report.Complete, report.Findings)
			}
		})
	}
}

// A heldConn keeps what is written until its next read, or its release.
type heldConn struct {
	net.Conn
	held     []byte
	released bool
}

func (c *heldConn) Write(data []byte) (int, error) {
	if c.released {
		return c.Conn.Write(data)
	}
	c.held = append(c.held, data...)
	return len(data), nil
}

func (c *heldConn) Read(data []byte) (int, error) {
	c.flush()
	return c.Conn.Read(data)
}

func (c *heldConn) flush() {
	_, _ = c.Conn.Write(c.held)
	c.held = nil
}

func (c *heldConn) release() {
	c.flush()
	c.released = true
}

func TestARunThatIsCutShortSaysSo(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := tls13.Options{Timeout: patient, Progress: func(tests int) {
		if tests == 20 {
			cancel()
		}
	}}
	report, err := tls13.TestServer(ctx, serveGo(t, goConfig(wire.KeyP256), echo), options)
	if err != nil || report.Complete || report.Tests != 20 || report.Coverage.Strength != 0 || len(report.Findings) > 0 {
		t.Errorf("%v, %+v", err, report)
	}
}

func TestBadOptionsAreRefusedBeforeAnyConnection(t *testing.T) {
	address := listen(t, func(net.Conn) { t.Error("a connection was made") })
	for want, options := range map[string]tls13.Options{
		"did you mean no-key-share?":    {AcceptFile: writeFile(t, "no-keyshare\n")},
		`:2: "bad\x96tag" is not UTF-8`: {AcceptFile: writeFile(t, "# caf\xe9\nbad\x96tag\n")},
		":2: a line has one id":         {AcceptFile: writeFile(t, "\nno-key-share, bad-tag\n")},
		"reads version 1":               {AcceptFile: writeFile(t, "version 2\n")},
		"did you mean suites?":          {Only: "suite=all"},
		"given twice":                   {Only: "shares=all,shares=none"},
		"choose from":                   {Only: "shares=some of them"},
		"PEM":                           {CertFile: writeFile(t, "words")},
		"does not match":                {CertFile: identityFile(t, wire.KeyP256), KeyFile: identityFile(t, wire.KeyEd25519)},
		"needs its certificate":         {KeyFile: "key.pem"},
		"host name":                     {ServerName: "https://a.test"},
		"ALPN":                          {Protocols: []string{"h2", ""}},
		"workers":                       {Workers: 100},
		"strength":                      {Strength: 4},
	} {
		if _, err := tls13.TestServer(t.Context(), address, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
