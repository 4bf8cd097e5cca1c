package rand

import (
	"errors"
	"io"
	"math/big"

	"odds/machine"
)

// Prime is uniform on the primes whose two highest bits are set. Like Go's, it
// reads r only under cryptocustomrand=1, the default of modules older than Go 1.26.
func Prime(r io.Reader, bits int) (*big.Int, error) {
	if machine.Godebug("fips140") == "only" {
		return nil, errors.New("crypto/rand: use of Prime is not allowed in FIPS 140-only mode")
	}
	if bits < 2 {
		return nil, errors.New("crypto/rand: prime size must be at least 2-bit")
	}
	if machine.Godebug("cryptocustomrand") != "1" {
		r = oddsReader{}
	}
	if r != (oddsReader{}) && machine.Draw(2) == 0 {
		r.Read(make([]byte, 1)) // Go skips a byte half the time, so that nobody relies on the stream
	}
	for {
		p, err := oddsLowBits(r, bits)
		if err != nil {
			return nil, err
		}
		if p.SetBit(p, bits-1, 1).SetBit(p, bits-2, 1).SetBit(p, 0, 1).ProbablyPrime(20) {
			return p, nil
		}
	}
}

// oddsLowBits reads a number of that many bits, and drops its two highest.
func oddsLowBits(r io.Reader, bits int) (*big.Int, error) {
	limit := new(big.Int).Lsh(big.NewInt(1), uint(bits-2))
	if r == (oddsReader{}) {
		return Int(r, limit)
	}
	bytes := make([]byte, (bits+7)/8)
	if _, err := io.ReadFull(r, bytes); err != nil {
		return nil, err
	}
	n := new(big.Int).SetBytes(bytes)
	return n.Mod(n, limit), nil
}
