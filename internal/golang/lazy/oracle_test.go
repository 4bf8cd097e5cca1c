package lazy_test

import (
	"math/big"

	"github.com/odds/odds/internal/golang/lazy"
)

// The operations on plain rationals, written apart from the package's own.

type exactOp func(a, b *big.Rat) *big.Rat // nil for a division by zero

func whole(n *big.Int) *big.Rat { return new(big.Rat).SetInt(n) }
func small(n int) *big.Rat      { return big.NewRat(int64(n), 1) }

func exactFloor(a *big.Rat) *big.Rat { return whole(new(big.Int).Div(a.Num(), a.Denom())) }
func exactTrunc(a *big.Rat) *big.Rat { return whole(new(big.Int).Quo(a.Num(), a.Denom())) }
func exactNeg(a *big.Rat) *big.Rat   { return new(big.Rat).Neg(a) }
func exactCeil(a *big.Rat) *big.Rat  { return exactNeg(exactFloor(exactNeg(a))) }

func exactAdd(a, b *big.Rat) *big.Rat { return new(big.Rat).Add(a, b) }
func exactSub(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) }
func exactMul(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }

func exactRound(a *big.Rat) *big.Rat { return exactTrunc(exactAdd(a, big.NewRat(int64(a.Sign()), 2))) }

func exactRoundToEven(a *big.Rat) *big.Rat {
	if r := exactRound(a); a.Denom().Cmp(big.NewInt(2)) != 0 || r.Num().Bit(0) == 0 {
		return r
	}
	return exactTrunc(a)
}

func quotient(round func(*big.Rat) *big.Rat) exactOp {
	return func(a, b *big.Rat) *big.Rat {
		if b.Sign() == 0 {
			return nil
		}
		return round(new(big.Rat).Quo(a, b))
	}
}

func remainder(round func(*big.Rat) *big.Rat) exactOp {
	return func(a, b *big.Rat) *big.Rat {
		if b.Sign() == 0 {
			return nil
		}
		return exactSub(a, exactMul(b, quotient(round)(a, b)))
	}
}

func bitwise(op func(z, x, y *big.Int) *big.Int) exactOp {
	return func(a, b *big.Rat) *big.Rat { return whole(op(new(big.Int), a.Num(), b.Num())) }
}

func ordered(want int) exactOp {
	return func(a, b *big.Rat) *big.Rat {
		if a.Cmp(b) == want {
			return small(1)
		}
		return small(0)
	}
}

type operation struct {
	name  string
	lazy  binaryOp
	exact exactOp
}

func unary(name string, op unaryOp, exact func(*big.Rat) *big.Rat) operation {
	return operation{
		name,
		func(s *lazy.Space, a, _ lazy.Value) (lazy.Value, error) { return op(s, a) },
		func(a, _ *big.Rat) *big.Rat { return exact(a) },
	}
}

var comparisons = []operation{{"<", less, ordered(-1)}, {">", greater, ordered(1)}, {"==", equal, ordered(0)}}

var roundings = []operation{
	unary("floor", floor, exactFloor),
	unary("ceil", (*lazy.Space).Ceil, exactCeil),
	unary("trunc", trunc, exactTrunc),
	unary("round", (*lazy.Space).Round, exactRound),
	unary("even", (*lazy.Space).RoundToEven, exactRoundToEven),
}

var integerOperations = append([]operation{
	{"%", rem, remainder(exactTrunc)},
	{"+", add, exactAdd},
	{"/", (*lazy.Space).Div, quotient(exactTrunc)},
	{"-", sub, exactSub},
	{"*", mul, exactMul},
	{"&", and, bitwise((*big.Int).And)},
	{"mod", (*lazy.Space).Mod, remainder(exactFloor)},
	{"div", divide, quotient(exactFloor)},
	{"|", or, bitwise((*big.Int).Or)},
	{"^", xor, bitwise((*big.Int).Xor)},
	{"&^", (*lazy.Space).AndNot, bitwise((*big.Int).AndNot)},
	unary("neg", (*lazy.Space).Neg, exactNeg),
	unary("abs", (*lazy.Space).Abs, func(a *big.Rat) *big.Rat { return new(big.Rat).Abs(a) }),
	unary("pin", pin, func(a *big.Rat) *big.Rat { return a }),
	unary("uint4", wrap(4, false), func(a *big.Rat) *big.Rat { return remainder(exactFloor)(a, small(16)) }),
	unary("int3", wrap(3, true), func(a *big.Rat) *big.Rat {
		return exactSub(remainder(exactFloor)(exactAdd(a, small(4)), small(8)), small(4))
	}),
	unary("uint64", wrap(64, false), func(a *big.Rat) *big.Rat {
		return whole(new(big.Int).And(a.Num(), new(big.Int).SetUint64(1<<64-1)))
	}),
	unary("bitlen", (*lazy.Space).BitLen, func(a *big.Rat) *big.Rat { return small(a.Num().BitLen()) }),
	unary("zeros", trailingZeros(5), func(a *big.Rat) *big.Rat {
		return small(int(new(big.Int).SetBit(new(big.Int).Abs(a.Num()), 5, 1).TrailingZeroBits()))
	}),
}, comparisons...)
