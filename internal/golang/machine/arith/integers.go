package arith

import (
	"math/big"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
)

// Constant returns the integer in a word.
func Constant(word uint64, signed bool) lazy.Value {
	if signed {
		return lazy.Int(int64(word))
	}
	return lazy.Uint(word)
}

// PowerOfTwo returns 2^exponent, but no more than 2^64.
func PowerOfTwo(exponent uint64) lazy.Value {
	if exponent < 64 {
		return lazy.Uint(1 << exponent)
	}
	return lazy.BigInt(new(big.Int).Lsh(big.NewInt(1), 64))
}

// BytesOf returns the unsigned number in count bytes of v, from the first on.
func BytesOf(s *lazy.Space, v lazy.Value, first, count int) lazy.Value {
	if first > 0 {
		v = Must(s.FloorDiv(v, lazy.Uint(1<<(8*first))))
	} else if count == code.Word {
		return v // pinning it needs no wrapping, and reading it wraps anyway
	}
	return Must(s.Wrap(v, 8*count, false))
}

// InRange reports whether 0 <= index < length.
func InRange(s *lazy.Space, index lazy.Value, length int) bool {
	return !Must(s.Less(index, lazy.Int(0))) && Must(s.Less(index, lazy.Int(int64(length))))
}

// CompareIntegers gives the truth of a comparison, or of a conditional jump.
func CompareIntegers(s *lazy.Space, op code.Op, x, y lazy.Value) bool {
	switch op {
	case code.Eq, code.JumpEq, code.JumpEqK:
		return Must(s.Equal(x, y))
	case code.Ne, code.JumpNe, code.JumpNeK:
		return !Must(s.Equal(x, y))
	case code.LtS, code.LtU, code.JumpLtS, code.JumpLtU, code.JumpLtK:
		return Must(s.Less(x, y))
	case code.JumpGeK:
		return !Must(s.Less(x, y))
	}
	return !Must(s.Less(y, x))
}

// IntegerOp gives the result of an arithmetic instruction, wrapped to a word.
func IntegerOp(s *lazy.Space, op code.Op, x, y lazy.Value, signed bool) lazy.Value {
	var result lazy.Value
	var err error
	switch op {
	case code.Add, code.AddK:
		result, err = s.Add(x, y)
	case code.Sub:
		result, err = s.Sub(x, y)
	case code.Mul, code.MulK:
		result, err = s.Mul(x, y)
	case code.DivS, code.DivU, code.DivK:
		result, err = s.Div(x, y)
	case code.RemS, code.RemU, code.RemK:
		result, err = s.Rem(x, y)
	case code.And, code.AndK:
		result, err = s.And(x, y)
	case code.Or:
		result, err = s.Or(x, y)
	case code.Xor, code.XorK:
		result, err = s.Xor(x, y)
	case code.AndNot:
		result, err = s.AndNot(x, y)
	case code.Shl:
		result, err = s.Mul(x, PowerOfTwo(Must(s.Pin(y)).Uint64()))
	default:
		result, err = s.FloorDiv(x, PowerOfTwo(Must(s.Pin(y)).Uint64()))
	}
	return Must(s.Wrap(Must(result, err), 64, signed))
}

// LookUp reads table[index] without choosing the index, as a sum over the table's runs
// of consecutive bytes. A random token then splits only where it is read. The table
// must have few runs, or be an alphabet.
func LookUp(s *lazy.Space, table []byte, index lazy.Value) (entry lazy.Value, ok bool) {
	const maxBreaks = 6
	var breaks []int
	for i := 1; i < len(table); i++ {
		if int(table[i]) != int(table[i-1])+1 {
			breaks = append(breaks, i)
		}
	}
	if fewRuns := len(breaks) <= maxBreaks && 4*len(breaks) < len(table); !fewRuns && !isAlphabet(table) {
		return entry, false
	}
	entry = Must(s.Add(index, lazy.Int(int64(table[0]))))
	for _, at := range breaks {
		passed := Must(s.FloorDiv(Must(s.Add(index, lazy.Int(int64(len(table)-at)))), lazy.Int(int64(len(table)))))
		jump := int64(table[at]) - int64(table[at-1]) - 1
		entry = Must(s.Add(entry, Must(s.Mul(passed, lazy.Int(jump)))))
	}
	return entry, true
}

// isAlphabet reports whether table is many different printable characters.
func isAlphabet(table []byte) bool {
	var seen [256]bool
	for _, letter := range table {
		if letter <= ' ' || letter > '~' || seen[letter] {
			return false
		}
		seen[letter] = true
	}
	return len(table) >= 16
}
