package generate

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// NumericPrelude begins a file of the functions that [Numeric] writes. Every draw
// comes from one of two generators, which a native run may seed as it likes.
const NumericPrelude = `package subject

import (
	"math"
	oldrand "math/rand"
	"math/rand/v2"
	"time"
)

var (
	New = rand.New(rand.NewPCG(1, uint64(time.Now().UnixNano())))
	Old = oldrand.New(oldrand.NewSource(time.Now().UnixNano()))
)

var _ = math.Abs

// These two keep the compiler from folding constants and from fusing operations.

func f64(x float64) float64 { return float64(x) }
func f32(x float32) float32 { return float32(x) }

func pcg(seed int64) *rand.PCG { return rand.NewPCG(uint64(seed), 7) }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
`

// Numeric returns a function that mixes seeds, wide draws, float arithmetic and
// conversions, and returns a small integer. Its constants are chosen so that
// rounding often decides the result.
func Numeric(name string, seed uint64) string {
	n := &numeric{Rand: rand.New(rand.NewPCG(seed, 1)), generator: "New"}
	n.generators()
	n.draw()
	for range 1 + n.IntN(4) {
		n.operate()
	}
	result := n.observe()
	if n.IntN(2) == 0 {
		result += " + 10*" + n.observe()
	}
	return fmt.Sprintf("func %s() int {\n%s\treturn %s%s\n}\n", name, &n.body, result, n.agreement)
}

type numeric struct {
	*rand.Rand
	body      strings.Builder
	generator string // that the number is drawn from
	agreement string // a term of the result that compares two generators
	values    []number
}

// A number is a variable of the function, with about the range that it has.
type number struct {
	name, kind string
	lo, hi     float64
}

func (n *numeric) line(format string, arguments ...any) {
	fmt.Fprintf(&n.body, "\t"+format+"\n", arguments...)
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (n *numeric) seed() string {
	return oneOf(n.Rand, "New.Int64()", "time.Now().UnixNano()", "int64(New.IntN(3))", "int64(42)", "New.Int64() & 3", "Old.Int63n(1 << 40)")
}

// generators makes two, whose streams may be the same, and compares a draw of each.
func (n *numeric) generators() {
	if n.IntN(2) == 0 {
		return
	}
	n.line("seed := %s", n.seed())
	n.line("first := pcg(seed)")
	if n.IntN(3) == 0 {
		n.line("first.Uint64()")
	}
	n.line("second := %s", oneOf(n.Rand, "pcg(seed)", "new(*first)", "pcg(seed + 1)", "pcg(seed + int64(New.IntN(2)))", "pcg("+n.seed()+")", "first"))
	n.line("a, b := rand.New(first), rand.New(second)")
	n.line("same := a.IntN(3) == b.IntN(%d)", oneOf(n.Rand, 3, 3, 3, 3, 3, 2))
	n.generator, n.agreement = "a", " + 100*bit(same)"
}

func (n *numeric) define(kind string, lo, hi float64, format string, arguments ...any) {
	v := number{fmt.Sprint("x", len(n.values)), kind, min(lo, hi), max(lo, hi)}
	n.line("%s := %s", v.name, fmt.Sprintf(format, arguments...))
	n.line("_ = %s", v.name)
	n.values = append(n.values, v)
}

func (n *numeric) draw() {
	switch n.IntN(8) {
	case 0, 1:
		n.define("float64", 0, 1, "%s.Float64()", oneOf(n.Rand, n.generator, "Old"))
	case 2, 3:
		n.define("float32", 0, 1, "%s.Float32()", oneOf(n.Rand, n.generator, "Old"))
	default:
		size := oneOf(n.Rand, 70_000, 70_000, 1e9, 1<<53, 1<<62)
		n.define("int64", 0, size, "%s.Int64N(%.0f)", n.generator, size)
		kind := oneOf(n.Rand, "float64", "float64", "float32")
		n.define(kind, 0, size, "%s(x0)", kind)
	}
}

func (n *numeric) last() number { return n.values[len(n.values)-1] }

// constant writes c so that the operation that it meets is rounded by itself.
func constant(kind string, c float64) string {
	if kind == "int64" {
		return fmt.Sprintf("int64(%.0f)", c)
	}
	return fmt.Sprintf("f%s(%g)", kind[len("float"):], c)
}

func (n *numeric) operate() {
	x := n.last()
	magnitude := max(-x.lo, x.hi, 1e-30)
	if x.kind == "int64" || n.IntN(6) == 0 && magnitude < 1e30 {
		kind := oneOf(n.Rand, "float64", "float32")
		n.define(kind, x.lo, x.hi, "%s(%s)", kind, x.name)
		return
	}
	coarse, extreme := 1e15, 1e300 // an offset that leaves few floats, and a factor near overflow
	if x.kind == "float32" {
		coarse, extreme = 1e6, 1e37
	}
	apply := func(operator string, c, lo, hi float64) {
		if max(-lo, hi) < extreme {
			n.define(x.kind, lo, hi, "%s(%s %s %s)", x.kind, x.name, operator, constant(x.kind, c))
		}
	}
	switch c := oneOf(n.Rand, 0.1, 1.1, 3, 10, 100, -7, 0.5, 1e6, 1.0/3); n.IntN(10) {
	case 0, 1:
		apply("*", c, x.lo*c, x.hi*c)
	case 2:
		apply("/", c, x.lo/c, x.hi/c)
	case 3:
		apply("+", c, x.lo+c, x.hi+c)
	case 4:
		offset := min(coarse*(x.hi-x.lo), extreme/2)
		apply("+", offset, x.lo+offset, x.hi+offset)
		n.define(x.kind, x.lo, x.hi, "%s - %s", n.last().name, constant(x.kind, offset))
	case 5:
		n.define(x.kind, x.lo, x.hi, "%s(%s/%s) * %[3]s", x.kind, x.name, constant(x.kind, c))
	case 6:
		n.define(x.kind, x.lo, x.hi, "%s(math.%s(float64(%s)))", x.kind, oneOf(n.Rand, "Floor", "Ceil", "Round", "Trunc", "RoundToEven", "Abs"), x.name)
	case 7:
		if magnitude < 1e18 {
			n.define("int64", x.lo, x.hi, "int64(%s)", x.name)
		}
	case 8:
		other := oneOf(n.Rand, n.values...)
		n.define(x.kind, x.lo+other.lo, x.hi+other.hi, "%s + %s(%s)", x.name, x.kind, other.name)
	default: // through overflow or underflow, and back
		scale := constant(x.kind, oneOf(n.Rand, extreme, 1/extreme))
		near := constant(x.kind, min(max(oneOf(n.Rand, 4e8, 1e-22, 60, 1e-7)/magnitude, 1/extreme), extreme))
		n.define(x.kind, x.lo, x.hi, "%s(%[1]s(%[1]s(%s*%s)*%s)/%[4]s) / %[3]s", x.kind, x.name, near, scale)
		n.line("%s = min(max(%[1]s, %s), %s)", n.last().name, constant(x.kind, x.lo-1), constant(x.kind, x.hi+1))
	}
}

// observe returns an expression for a digit.
func (n *numeric) observe() string {
	x, other := n.last(), oneOf(n.Rand, n.values...)
	level := constant(x.kind, x.lo+(x.hi-x.lo)*oneOf(n.Rand, 0, 0.1, 0.25, 0.5, 0.7, 1))
	comparison := oneOf(n.Rand, "<", "<=", "==", ">=")
	switch width := x.hi - x.lo; n.IntN(6) {
	case 0:
		if max(-other.lo, other.hi) < 1e18 {
			return fmt.Sprintf("bit(%s %s %s(%s))", x.name, comparison, x.kind, other.name)
		}
	case 1:
		if max(-x.lo, x.hi) < 1e18 {
			return fmt.Sprintf("int(int64(%s) %% %d)", x.name, oneOf(n.Rand, 2, 3))
		}
	case 2:
		if width > 1e-20 && max(-x.lo, x.hi)/width < 1e17 {
			return fmt.Sprintf("int((float64(%s)-%s)/%s)", x.name, constant("float64", x.lo), constant("float64", width/4))
		}
	case 3:
		return fmt.Sprintf("bit(math.Signbit(float64(%s)))", x.name)
	}
	return fmt.Sprintf("bit(%s %s %s)", x.name, comparison, level)
}
