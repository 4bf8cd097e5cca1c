package lazy

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestNumbersSurviveEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		num := big.NewInt(rapid.Int64().Draw(t, "num"))
		den := big.NewInt(rapid.OneOf(rapid.Just[int64](1), rapid.Int64Min(1)).Draw(t, "den"))
		shift := rapid.SampledFrom([]uint{0, 0, 1, 61, 62, 63})
		want := new(big.Rat).SetFrac(num.Lsh(num, shift.Draw(t, "up")), den.Lsh(den, shift.Draw(t, "down")))
		got, rest := new(Decoder).Value(appendNumber([]byte{0}, Rat(want).constant))
		if !got.identical(Rat(want)) || len(rest) > 0 {
			t.Fatalf("%v comes back as %v, with %d bytes over", want, got, len(rest))
		}
	})
}
