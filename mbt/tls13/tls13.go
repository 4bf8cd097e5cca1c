// Package tls13 tests a TLS 1.3 server or client against a model of RFC 8446 and of
// RFC 9846, which replaces it. Where they differ, the peer may follow either.
//
// A run first learns what the peer supports, so that no configuration is called a fault.
// It then tries each choice that the RFCs leave open and each violation alone, and then
// their combinations. Every test is a run of package mbt on the same model.
//
// Test only your own servers: the tests are malformed on purpose, and may crash one.
package tls13

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/odds/odds/mbt/tls13/internal/handshake"
	"github.com/odds/odds/mbt/tls13/internal/wire"
)

// ErrNoHandshake is wrapped by the error of a run in which no valid handshake went through,
// and no finding fails the run.
var ErrNoHandshake = errors.New("no valid handshake")

// TestServer tests the server at an address, such as "127.0.0.1:4433". If ctx ends, the
// report has what was found so far.
func TestServer(ctx context.Context, address string, options Options) (*Report, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil || host == "" || port == "" || strings.Contains(port, "/") {
		return nil, fmt.Errorf("the address %q is not HOST:PORT, such as 127.0.0.1:4433", address)
	}
	c, err := newCampaign(wire.Server, options)
	if err != nil {
		return nil, err
	}
	if _, err := netip.ParseAddr(host); err != nil && options.ServerName == "" {
		c.setup.ServerName = strings.TrimSuffix(host, ".")
	}
	c.report.Target, c.before = address, []string{address}
	return c.execute(ctx, func() handshake.Source { return handshake.Dialer{Address: address, Timeout: c.Timeout} })
}

// TestClient tests a client by starting a command, without a shell, for each test. In its
// words {host} and {port} stand for where to connect, on loopback, and {ca} for a PEM file
// of the authority to trust.
func TestClient(ctx context.Context, command []string, options Options) (*Report, error) {
	if !slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, "{port}") }) {
		return nil, errors.New("the command needs {port}, to learn where to connect; it may also have {host} and {ca}")
	}
	if _, err := exec.LookPath(command[0]); err != nil {
		return nil, err
	}
	if options.ServerName != "" || options.CertFile != "" || options.KeyFile != "" {
		return nil, errors.New("a server name, a certificate and a key are for testing a server")
	}
	c, err := newCampaign(wire.Client, options)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "odds-tls-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	authority := filepath.Join(folder, "ca.pem")
	if err := os.WriteFile(authority, c.setup.Trusted.PEM(), 0o600); err != nil {
		return nil, err
	}
	c.report.Target, c.after = command[0], slices.Concat([]string{"--"}, command)
	return c.execute(ctx, func() handshake.Source { return &handshake.Launcher{Command: command, CAFile: authority} })
}
