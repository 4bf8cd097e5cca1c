package chainfile

import (
	"math"
	"strconv"
	"testing"
)

func TestAppendIntAgreesWithStrconv(t *testing.T) {
	// The two halves of a word are independent, so each takes every value.
	numbers := []int64{math.MinInt64, -1, 1e8, math.MaxInt64}
	for half := range int64(1e4) {
		numbers = append(numbers, half, half*1e4, half*1e4+9999, 9999*1e4+half)
	}
	for _, n := range numbers {
		if got := string(appendInt([]byte("x"), n)); got != "x"+strconv.FormatInt(n, 10) {
			t.Fatalf("%d is written %q", n, got)
		}
	}
}
