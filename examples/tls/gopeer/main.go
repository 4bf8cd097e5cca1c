// Gopeer is crypto/tls as a peer for odds tls: an echo server on a free port of loopback,
// or with -connect a client that echoes.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
)

var (
	identity = flag.String("identity", "", "a PEM `file` with a certificate and its key")
	roots    = flag.String("ca", "", "a PEM `file` of trusted certificates; with it a server requires one of its clients")
	address  = flag.String("connect", "", "be a client of this `address`")
	tls12    = flag.Bool("tls12", false, "allow TLS 1.2 too")
)

func main() {
	flag.Parse()
	config, err := configure()
	if err == nil && *address == "" {
		err = serve(config)
	} else if err == nil {
		err = connect(config)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func configure() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS13, ClientSessionCache: tls.NewLRUClientSessionCache(1)}
	if *tls12 {
		config.MinVersion = tls.VersionTLS12
	}
	if *identity != "" {
		certificate, err := tls.LoadX509KeyPair(*identity, *identity)
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	if *roots != "" {
		pem, err := os.ReadFile(*roots)
		if err != nil {
			return nil, err
		}
		pool := x509.NewCertPool()
		if !pool.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no certificate", *roots)
		}
		config.RootCAs, config.ClientCAs, config.ClientAuth = pool, pool, tls.RequireAndVerifyClientCert
	}
	return config, nil
}

func serve(config *tls.Config) error {
	listener, err := tls.Listen("tcp", "127.0.0.1:0", config)
	if err != nil {
		return err
	}
	fmt.Println("ACCEPT", listener.Addr())
	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		go func() { _ = echo(conn) }() // the client is told of an error
	}
}

// connect goes twice, so that the second connection can resume.
func connect(config *tls.Config) error {
	for range 2 {
		conn, err := tls.Dial("tcp", *address, config)
		if err != nil {
			return err
		}
		if err := echo(conn); err != nil {
			return err
		}
	}
	return nil
}

func echo(conn io.ReadWriteCloser) error {
	defer func() { _ = conn.Close() }()
	_, err := io.Copy(conn, conn)
	return err
}
