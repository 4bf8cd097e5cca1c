//odds:declarations-only

package rand

import (
	"io"
	"math/big"

	"odds/machine"
)

type oddsReader struct{}

func (oddsReader) Read(p []byte) (int, error) { return machine.Read(p) }

var Reader io.Reader = oddsReader{}

func Read(b []byte) (int, error) {
	if _, err := io.ReadFull(Reader, b); err != nil {
		machine.Crash("crypto/rand: failed to read random data: " + err.Error())
	}
	return len(b), nil
}

func Text() string { return original_Text() }

func Int(rand io.Reader, max *big.Int) (*big.Int, error) {
	switch {
	case rand != (oddsReader{}) || max.Sign() <= 0:
	case max.IsUint64():
		n := new(big.Int).SetUint64(machine.Draw(max.Uint64()))
		if n.Sign() == 0 && max.BitLen() > 29 {
			machine.DrewZero = true
		}
		return n, nil
	case machine.Sampling():
		n, _ := new(big.Int).SetString(machine.SampleBig(max.Text(16)), 16)
		return n, nil
	}
	return original_Int(rand, max)
}
