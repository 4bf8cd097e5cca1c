package dtmc

import (
	"cmp"
	"fmt"
	"math"

	"github.com/odds/odds/internal/num/bounded"
)

// Interval holds a true value between two float64s: Lower ≤ truth ≤ Upper. Its
// method Value returns the middle.
type Interval = bounded.Interval

// Value is the answer to a query. It embeds an [Interval], and has two more fields:
//
//   - Exact, a *big.Rat, is set when Options.Exact asks for it, or when the graph alone
//     shows the answer to be 0 or 1. It is nil if unexplored states can affect the answer.
//   - Wide, a *[WideInterval], is set only where a float64 loses precision, as for 1e-400.
type Value = bounded.Value

// WideInterval is an Interval whose ends are *big.Float, and neither underflow nor overflow.
type WideInterval = bounded.WideInterval

// Options says how well to answer. The zero value is ready to use.
type Options struct {
	// Precision is the width to aim for, relative to the answer; 0 means 1e-6.
	// An interval is usually far narrower. It is wider, but still true, where
	// states are unexplored or floating point cannot do better.
	Precision float64
	// Exact computes in fractions, whose size may grow with that of the chain.
	Exact bool
	// Signs, in a query that returns a Vector, asks only which values are
	// positive. Those are reported as 1. It takes no arithmetic, and overrides Exact.
	Signs bool
	// Workers is the most goroutines to compute on; 0 means one. The answer is
	// the same, bit for bit, for any number.
	Workers int
	// Cache, if set, carries work from one query to the next.
	Cache *Cache
}

const defaultPrecision = 1e-6

func (o Options) precision() float64 { return cmp.Or(o.Precision, defaultPrecision) }

func (o Options) check() error {
	if math.IsNaN(o.Precision) || o.Precision < 0 {
		return fmt.Errorf("the precision is %v, but must be positive", o.Precision)
	}
	return nil
}
