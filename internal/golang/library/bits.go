package library

import (
	"math/bits"

	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/golang/machine/arith"
)

func bitsRoutines() machine.Routines {
	routines := machine.Routines{}
	for _, size := range []string{"", "8", "16", "32", "64"} {
		routines["Len"+size], routines["TrailingZeros"+size], routines["OnesCount"+size] = bitLen, trailingZeros, onesCount
	}
	for _, size := range []string{"", "64"} {
		routines["Mul"+size], routines["Div"+size] = multiplyWide, divideWide
		routines["Add"+size], routines["Sub"+size] = carrying(bits.Add64, +1), carrying(bits.Sub64, -1)
	}
	return inPackage("math/bits", routines)
}

func bitLen(c call) {
	if c.IsLazy(0) {
		c.GiveLazy(arith.Must(c.Space().BitLen(c.Integer(0))))
	} else {
		c.GiveInt(bits.Len64(c.Word(0)))
	}
}

func trailingZeros(c call) {
	if width := 8 * c.Args[0].Type.Size; c.IsLazy(0) {
		c.GiveLazy(arith.Must(c.Space().TrailingZeros(c.Integer(0), width)))
	} else {
		c.GiveInt(min(bits.TrailingZeros64(c.Word(0)), width))
	}
}

// onesCount adds up the bits of a wide lazy integer, which leaves them lazy.
func onesCount(c call) {
	if !c.IsLazy(0) {
		c.GiveInt(bits.OnesCount64(c.Word(0)))
		return
	}
	s, x, two := c.Space(), c.Integer(0), lazy.Int(2)
	if s.Count(x) <= arith.FewValues {
		c.GiveInt(bits.OnesCount64(arith.Must(s.Pin(x)).Uint64()))
		return
	}
	var sum lazy.Value
	for range 8 * c.Args[0].Type.Size {
		sum = arith.Must(s.Add(sum, arith.Must(s.Mod(x, two))))
		x = arith.Must(s.FloorDiv(x, two))
	}
	c.GiveLazy(sum)
}

func giveHalves(c call, first, second lazy.Value) {
	c.GiveNumbers(arith.Integer(first), arith.Integer(second))
}

func multiplyWide(c call) {
	if !c.IsLazy(0) && !c.IsLazy(1) {
		c.Give(bits.Mul64(c.Word(0), c.Word(1)))
		return
	}
	s := c.Space()
	product := arith.Must(s.Mul(c.Integer(0), c.Integer(1)))
	giveHalves(c, arith.Must(s.FloorDiv(product, arith.PowerOfTwo(64))), arith.Must(s.Wrap(product, 64, false)))
}

// carrying is bits.Add64 or bits.Sub64.
func carrying(concrete func(x, y, carry uint64) (uint64, uint64), sign int64) machine.Routine {
	return func(c call) {
		if !c.IsLazy(0) && !c.IsLazy(1) && !c.IsLazy(2) {
			c.Give(concrete(c.Word(0), c.Word(1), c.Word(2)))
			return
		}
		s := c.Space()
		total := arith.Must(s.Add(c.Integer(0), arith.Must(s.Mul(arith.Must(s.Add(c.Integer(1), c.Integer(2))), lazy.Int(sign)))))
		low := arith.Must(s.Wrap(total, 64, false))
		giveHalves(c, low, arith.Must(s.Mul(arith.Must(s.FloorDiv(total, arith.PowerOfTwo(64))), lazy.Int(sign))))
	}
}

func divideWide(c call) {
	switch divisor := c.Word(2); {
	case divisor == 0:
		machine.PanicDivide()
	case c.IsLazy(0) || c.IsLazy(1):
		if s, d := c.Space(), lazy.Uint(divisor); arith.Must(s.Less(c.Integer(0), d)) {
			dividend := arith.Must(s.Add(arith.Must(s.Mul(c.Integer(0), arith.PowerOfTwo(64))), c.Integer(1)))
			giveHalves(c, arith.Must(s.FloorDiv(dividend, d)), arith.Must(s.Mod(dividend, d)))
			return
		}
	case c.Word(0) < divisor:
		c.Give(bits.Div64(c.Word(0), c.Word(1), divisor))
		return
	}
	machine.PanicRuntime("integer overflow")
}
