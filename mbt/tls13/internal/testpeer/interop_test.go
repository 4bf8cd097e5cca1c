package testpeer

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"testing"

	"github.com/odds/odds/mbt/tls13/internal/pki"
	"github.com/odds/odds/mbt/tls13/internal/wire"
)

// eachSetting pairs the test peer with crypto/tls, which lacks CCM, in each group, suite and
// kind of key. Both sides show certificates.
func eachSetting(t *testing.T, test func(*testing.T, Config, *tls.Config)) {
	authority, roots := pki.NewAuthority("test"), x509.NewCertPool()
	roots.AppendCertsFromPEM(authority.PEM())
	for i, kind := range []wire.KeyKind{wire.KeyP256, wire.KeyP384, wire.KeyP521, wire.KeyEd25519, wire.KeyRSA} {
		identity, group := authority.Issue(kind, pki.Host), wire.Groups[i]
		for _, suite := range wire.Suites[:3] {
			t.Run(fmt.Sprint(group, "/", suite), func(t *testing.T) {
				test(t, Config{Suites: []wire.Suite{suite}, Groups: []wire.Group{group}, Identities: []pki.Identity{identity}, Roots: roots, Cookies: true},
					&tls.Config{
						Certificates: []tls.Certificate{{Certificate: identity.Chain, PrivateKey: identity.Key}}, RootCAs: roots, ClientCAs: roots,
						ClientAuth: tls.RequireAndVerifyClientCert, ServerName: pki.Host, ClientSessionCache: tls.NewLRUClientSessionCache(1),
					})
			})
		}
	}
}

// converse expects its words back after the greeting, and then a close_notify.
func converse(t *testing.T, c *tls.Conn, greeting string, config Config, resumed, retried bool) {
	t.Helper()
	defer func() { _ = c.Close() }()
	_, err := io.WriteString(c, "ping")
	err = errors.Join(err, c.CloseWrite())
	reply, readErr := io.ReadAll(c)
	if err = errors.Join(err, readErr); err != nil || string(reply) != greeting+"ping" {
		t.Fatalf("got %q, %v", reply, err)
	}
	s := c.ConnectionState()
	got := fmt.Sprint(wire.Suite(s.CipherSuite), wire.Group(s.CurveID), s.DidResume, s.HelloRetryRequest)
	if want := fmt.Sprint(config.Suites[0], config.Groups[0], resumed, retried); got != want {
		t.Errorf("the suite, group, resumption and retry are %s, want %s", got, want)
	}
}

func TestServerWithCryptoTLS(t *testing.T) {
	eachSetting(t, func(t *testing.T, config Config, theirs *tls.Config) {
		server, err := Listen(config)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = server.Close() }()
		for _, resumed := range []bool{false, true} {
			c, err := tls.Dial("tcp", server.Addr().String(), theirs)
			if err != nil {
				t.Fatal(err)
			}
			converse(t, c, "", config, resumed, config.Groups[0] != wire.X25519 && config.Groups[0] != wire.X25519MLKEM768)
		}
	})
}

func TestClientWithCryptoTLS(t *testing.T) {
	eachSetting(t, func(t *testing.T, config Config, theirs *tls.Config) {
		theirs.CurvePreferences = []tls.CurveID{tls.CurveID(config.Groups[0])}
		listener, err := net.Listen("tcp", pki.Host+":0")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = listener.Close() }()
		client, result := Client{Config: config}, make(chan error)
		client.Groups = nil
		for _, resumed := range []bool{false, true} {
			go func() { result <- client.Connect(listener.Addr().String()) }()
			socket, err := listener.Accept()
			if err != nil {
				t.Fatal(err)
			}
			converse(t, tls.Server(socket, theirs), Greeting, config, resumed, config.Groups[0] != wire.Groups[0])
			if err := <-result; err != nil {
				t.Fatal(err)
			}
		}
	})
}
