package tls13

import (
	"cmp"
	"crypto"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/odds/odds/internal/sys/textfile"
	"github.com/odds/odds/mbt/tls13/internal/pki"
	"github.com/odds/odds/mbt/tls13/internal/wire"
)

// The defaults and limits of [Options].
const (
	DefaultStrength = 2
	MaxStrength     = 3
	DefaultTimeout  = 3 * time.Second
	MaxWorkers      = 8
)

// Options steer a run. The zero value is the default run.
type Options struct {
	// ServerName is sent to a server. By default it is the address's host, unless that is an IP address.
	ServerName string
	// Protocols are offered to a server by ALPN, or selected from a client's offer.
	Protocols []string
	// CertFile and KeyFile are in PEM, for a server that asks for a certificate. The key may be in CertFile.
	CertFile, KeyFile string
	// AcceptFile lists the findings that do not fail the run, an id on each line.
	AcceptFile string

	// Strength is how many parameters are combined in every way. At 1, each value and each violation is tried alone.
	Strength int
	// Seed picks among the arrays of combinations.
	Seed uint64
	// Only is the one test to run once the peer is known, as [Finding.Input] writes it.
	Only string
	// Timeout is how long the peer has for a reply.
	Timeout time.Duration
	// Workers is how many connections are open at once: 1 by default.
	Workers int
	// Progress, if set, is told after each test how many have run.
	Progress func(tests int)
}

func (o Options) validate() error {
	const longestName, mostProtocols = 255, 32
	switch {
	case o.Strength < 0 || o.Strength > MaxStrength:
		return fmt.Errorf("the strength must be from 1 to %d", MaxStrength)
	case o.Workers < 0 || o.Workers > MaxWorkers:
		return fmt.Errorf("there can be 1 to %d workers", MaxWorkers)
	case o.Timeout < 0:
		return errors.New("the timeout must be positive")
	case len(o.ServerName) > longestName || strings.ContainsFunc(o.ServerName, func(r rune) bool { return r <= ' ' || r > '~' || r == ':' || r == '/' }):
		return fmt.Errorf("the server name %q is not a host name in ASCII", o.ServerName)
	case len(o.Protocols) > mostProtocols || slices.ContainsFunc(o.Protocols, func(p string) bool { return p == "" || len(p) > longestName }):
		return fmt.Errorf("ALPN takes up to %d protocols, of 1 to %d bytes each", mostProtocols, longestName)
	case o.KeyFile != "" && o.CertFile == "":
		return errors.New("a key needs its certificate")
	}
	return nil
}

func (o Options) withDefaults() Options {
	o.Strength, o.Timeout, o.Workers = cmp.Or(o.Strength, DefaultStrength), cmp.Or(o.Timeout, DefaultTimeout), cmp.Or(o.Workers, 1)
	if len(o.Protocols) == 0 {
		o.Protocols = nil
	}
	return o
}

// flags returns those that a repeat of one test needs.
func (o Options) flags() (words []string) {
	for _, flag := range [][2]string{{"--sni", o.ServerName}, {"--alpn", strings.Join(o.Protocols, ",")}, {"--cert", o.CertFile}, {"--key", o.KeyFile}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	if o.Timeout != DefaultTimeout {
		words = append(words, "--timeout", o.Timeout.String())
	}
	return words
}

// identity reads the certificate and its key, or returns nil if there is none.
func (o Options) identity() (*pki.Identity, error) {
	if o.CertFile == "" {
		return nil, nil
	}
	chain, err := readText(o.CertFile)
	if err != nil {
		return nil, err
	}
	keyFile := cmp.Or(o.KeyFile, o.CertFile)
	key, err := readText(keyFile)
	if err != nil {
		return nil, err
	}
	if strings.Contains(key, "ENCRYPTED") {
		return nil, fmt.Errorf("%s: the key is encrypted; give a copy that is not", keyFile)
	}
	pair, err := tls.X509KeyPair([]byte(chain), []byte(key))
	if err != nil {
		if cause := textfile.Check(chain + key); cause != nil {
			err = fmt.Errorf("%w; PEM is text, and %w", err, cause)
		}
		return nil, fmt.Errorf("%s: %s", strings.Join(slices.Compact([]string{o.CertFile, keyFile}), " and "), strings.TrimPrefix(err.Error(), "tls: "))
	}
	signer, ok := pair.PrivateKey.(crypto.Signer)
	if !ok || wire.KindOf(signer.Public()) == wire.Legacy {
		return nil, fmt.Errorf("%s: TLS 1.3 has no signature scheme for this key", keyFile)
	}
	return &pki.Identity{Chain: pair.Certificate, Key: signer}, nil
}

func readText(name string) (string, error) {
	const most = 1 << 20
	data, err := textfile.ReadFile(name, most)
	if len(data) > most {
		return "", fmt.Errorf("%s is larger than 1 MiB", name)
	}
	return textfile.Decode(data), err
}
