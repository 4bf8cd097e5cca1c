package wide

import (
	"math/big"
	"testing"
)

func TestDecimalRoundsInItsDirection(t *testing.T) {
	for text, want := range map[string][2]string{
		"0": {"0", "0"}, "0.25": {"2.5e-01", "2.5e-01"}, "1000": {"1e+03", "1e+03"}, "-Inf": {"-inf", "-inf"},
		"9.9996e-400": {"9.99e-400", "1e-399"}, "-1.2345e400": {"-1.24e+400", "-1.23e+400"}, "7.6543e-9000000": {"7.65e-9000000", "7.66e-9000000"},
	} {
		x, _ := new(big.Float).SetString(text)
		if got := [2]string{Decimal(x, 3, big.ToNegativeInf), Decimal(x, 3, big.ToPositiveInf)}; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
