package machine

import (
	"go/token"
	"math/big"
	"reflect"
	"slices"
	"strconv"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
	"github.com/odds/odds/internal/num/curve"
	"github.com/odds/odds/internal/num/rational"
)

// A Branch is a draw or a choice that the machine waits for. The parts of a draw with neither
// Weights nor Split are equally likely. Those of a choice have no probability.
type Branch struct {
	Parts   uint64
	Subject Subject    // Chance, for a draw
	Weights []*big.Rat // the probability of each part; some may be zero, and none may be changed
	Split   *lazy.Split

	again bool // the routine runs again, and takes the part itself
}

// Choose takes one part of a branch, in the state that the branch came from.
func (m *Machine) Choose(branch *Branch, part uint64) {
	m.stop = running
	if branch.again {
		m.chosen = part + 1
		return
	}
	if branch.Split == nil {
		top := m.top()
		c := Call{&m.Memory, &top.Fn.Natives[top.Fn.Code[top.PC].K], m, top.base}
		c.drew()
		if m.hasLazy || m.Tracing {
			c.Give(part)
			c.record(0)
		} else {
			*m.registersAt(top.base).uint(c.Result.At) = part
		}
		top.PC++
		return
	}
	if cost := branch.Split.Cost(); cost > 0 {
		m.SetWords(m.Writable(m.image.runtimeVariable("spent"), code.Word), uint64(m.space.Spent()+cost))
	}
	m.space.Apply(branch.Split, part)
	m.settle()
}

// A Sampler makes the draws and the choices of a single run.
type Sampler interface {
	// Integer chooses from [0,n), where an n of 0 means 2^64.
	Integer(n uint64) (uint64, error)
	BigInteger(n *big.Int) (*big.Int, error)
	Weighted(probabilities []*big.Rat) (int, error)
	// Float chooses from the named distribution.
	Float(distribution Distribution) (float64, error)
	// Goroutine chooses among the numbers of those that can run, which ascend. While there are several
	// goroutines it is asked before each operation and each draw, even if only one can run.
	Goroutine(ready []int) (int, error)
}

// A Distribution is one that a Sampler draws floats from.
type Distribution int

// The distributions, as package odds/machine numbers them too.
const (
	Uniform64 Distribution = iota
	Uniform32
	Normal
	Exponential
	// These are math/rand's. The first two round a float of 63 bits.
	OldUniform64
	OldUniform32
	OldNormal
	OldExponential
)

var ziggurats = [...]curve.Ziggurat{Normal: curve.Normal, Exponential: curve.Exponential, OldNormal: curve.OldNormal, OldExponential: curve.OldExponential}

var grids = [len(ziggurats)]lazy.Grid{Uniform64: lazy.Grid64, Uniform32: lazy.Grid32, OldUniform64: lazy.OldGrid64, OldUniform32: lazy.OldGrid32}

// ChoicePackage is the one package of odds that a program may import.
const ChoicePackage = "github.com/odds/odds/choice"

// branchesAtOnce is the most values that a draw may have and not stay lazy.
const branchesAtOnce = 256

// drew counts a draw, where one is allowed.
func (c Call) drew() {
	if c.writesImage || c.evaluation != nil {
		Refuse("it makes a random choice", "")
	}
	if c.m.HoldsDraws {
		panic(heldDraw{})
	}
	if check := c.image.library.BeforeDraw; check != nil {
		check(c)
	}
	if c.concurrent() && c.Name != drawCase {
		c.m.afterDraw()
	}
	c.m.Draws++
	c.image.note(&c.image.drew)
}

func (m *Machine) sampling() bool { return m.Sampler != nil || m.HoldsDraws }

// Sampling reports whether this is a single run, whose draws are concrete.
func (c Call) Sampling() bool { return c.m.sampling() }

// SampledWide reports whether a single run has made a draw that would be lazy in the chain.
func (c Call) SampledWide() bool { return c.m.sampledWide }

func sampled[T uint64 | int | float64 | *big.Int](c Call, choose func() (T, error)) T {
	c.drew()
	return sample(c.m, choose)
}

func sample[T uint64 | int | float64 | *big.Int](m *Machine, choose func() (T, error)) T {
	m.irrevocable()
	if m.watchesClock() {
		m.countLook()
	}
	value, err := choose()
	Check(err)
	m.progressed()
	return value
}

// Draw gives an integer uniform on [0,n), where an n of 0 means 2^64.
func (c Call) Draw(n uint64, alwaysLazy bool) {
	if c.m.mayDraw(Chance) {
		c.draw(n, alwaysLazy)
	}
}

// DrawBelowLazy is Draw for an n in the first argument that has too many values to try each. It reports whether that is so.
func (c Call) DrawBelowLazy() bool {
	if !c.IsLazy(0) || c.space.CanPin(c.Integer(0)) || !arith.Must(c.space.Less(lazy.Value{}, c.Integer(0))) {
		return false
	}
	c.m.beforeDraw(Chance)
	drawn, ok := c.space.UniformBelow(c.Integer(0))
	if ok {
		c.drew()
		c.GiveLazy(drawn)
		c.record(0)
	}
	return ok
}

func (c Call) draw(n uint64, alwaysLazy bool) {
	switch {
	case c.Sampling():
		c.giveSampled(sampled(c, func() (uint64, error) { return c.m.Sampler.Integer(n) }), n, alwaysLazy || n-1 >= branchesAtOnce)
	case n == 1 || c.Discarded:
		c.drew()
		c.Give(0)
	case n-1 < branchesAtOnce && !alwaysLazy && !c.writesImage && c.evaluation == nil:
		c.m.stop, c.m.Branch = Branched, Branch{Parts: n}
		return
	default:
		c.drew()
		c.GiveLazy(c.space.Uniform(n))
	}
	c.record(0)
}

// giveSampled gives a sampled draw from [0,n). If the draw is wide, and so would
// be lazy in the chain, a seed that is made from it must be known as such.
func (c Call) giveSampled(value, n uint64, wide bool) {
	c.m.sampledWide = c.m.sampledWide || wide
	if wide && c.image.Options.Replays && c.image.Meets(NeedsOrigins) {
		c.GiveLazy(c.space.Sampled(0, n, value))
	} else {
		c.Give(value)
	}
}

// markDraws marks the draws that exec can stop at without calling their routine.
func (im *Image) markDraws(fn *code.Function) {
	for pc := range fn.Code {
		if in := &fn.Code[pc]; in.Op == code.CallNative {
			native := &fn.Natives[in.K]
			if !native.Discarded && slices.Contains(im.library.Draws, native.Name) {
				in.B, in.C = native.Args[0].At, code.DrawsBelow
			}
		}
	}
}

// branchesAt does what draw would, for a CallNative that is sure to branch.
func (m *Machine) branchesAt(in *code.Instr) bool {
	if in.C != code.DrawsBelow {
		return false
	}
	n := *m.registersAt(m.top().base).uint(in.B)
	if n < 2 || n > branchesAtOnce || m.sampling() || m.writesImage || m.evaluation != nil || m.concurrent() {
		return false
	}
	m.stop, m.Branch = Branched, Branch{}
	m.Branch.Parts = n // a literal that had it would be built and then copied, which stalls the processor
	return true
}

// DrawFloat gives a float from a distribution.
func (c Call) DrawFloat(distribution Distribution) {
	switch {
	case !c.m.mayDraw(Chance):
	case c.Sampling():
		c.GiveFloat(sampled(c, func() (float64, error) { return c.m.Sampler.Float(distribution) }))
	case grids[distribution] != lazy.NoGrid:
		c.drew()
		grid, size := grids[distribution], code.Word
		c.setLazy(c.result(), arith.Number{Value: c.space.RandomFloat(grid), FloatSize: code.Word, Grid: grid})
		if grid == lazy.Grid32 || grid == lazy.OldGrid32 {
			size = 4
		}
		c.record(size)
	default:
		c.drew()
		c.GiveLazy(c.space.Sample(ziggurats[distribution]))
		c.record(code.Word)
	}
}

// DrawWeighted gives an index. Floats holds the weight of each or, for a coin, the probability of 1.
func (c Call) DrawWeighted(floats []byte, coin bool) {
	if !c.m.mayDraw(Chance) {
		return
	}
	probabilities := c.m.weights.probabilities(floats, coin)
	possible, only := 0, 0
	for i, p := range probabilities {
		if p.Sign() > 0 {
			possible, only = possible+1, i
		}
	}
	switch {
	case c.Sampling():
		c.GiveInt(sampled(c, func() (int, error) { return c.m.Sampler.Weighted(probabilities) }))
	case possible == 1 || c.evaluation != nil:
		c.drew()
		c.GiveInt(only)
		c.record(0)
	default:
		c.m.stop, c.m.Branch = Branched, Branch{Parts: uint64(len(probabilities)), Weights: probabilities}
	}
}

// SampleBig returns an integer below limit. The run must be Sampling.
func (c Call) SampleBig(limit *big.Int) *big.Int {
	c.m.beforeDraw(Chance)
	return sampled(c, func() (*big.Int, error) { return c.m.Sampler.BigInteger(limit) })
}

// IsChoice reports whether each part of the branch is an action.
func (b *Branch) IsChoice() bool { return b.Subject != Chance || b.Split != nil && b.Split.IsGuess() }

// Family returns the narrow draw that the branch splits, if it splits one.
func (b *Branch) Family() (lazy.Family, bool) {
	if b.Split == nil {
		return 0, false
	}
	return b.Split.Family()
}

// A weightCache keeps probabilities, since most programs ask for the same few again and again.
type weightCache struct {
	known map[string][]*big.Rat
	key   []byte
}

// probabilities returns those of a coin, or else scales the weights in floats,
// which package choice has checked.
func (w *weightCache) probabilities(floats []byte, coin bool) []*big.Rat {
	const mostKept, longestKept = 1 << 10, 1 << 10
	w.key = append(append(w.key[:0], floats...), byte(arith.Truth(coin)))
	if known, ok := w.known[string(w.key)]; ok {
		return known
	}
	var weights []*big.Rat
	total := new(big.Rat)
	for float := range slices.Chunk(floats, code.Word) {
		weights = append(weights, rational.FloatMeaning(arith.FloatIn(float), 64))
		total.Add(total, weights[len(weights)-1])
	}
	if coin {
		weights = []*big.Rat{new(big.Rat).Sub(total.SetInt64(1), weights[0]), weights[0]}
	}
	for _, weight := range weights {
		weight.Quo(weight, total)
	}
	if w.known == nil || len(w.known) == mostKept {
		w.known = map[string][]*big.Rat{}
	}
	if len(floats) <= longestKept {
		w.known[string(w.key)] = weights
	}
	return weights
}

// A machine that traces keeps a list of its draws and choices in the heap, last first, so
// that a lazy one is narrowed along with the program's own copies. A node is
// (next, position, size of float or 0, subject, value).

// maxTrace is the most draws between two states that a trace holds.
const maxTrace = 1 << 16

// TurnPrefix and its number say in a list of draws that a goroutine takes the next step.
const TurnPrefix = "g"

// A Draw is one call that returned a random value, or one choice.
type Draw struct {
	Pos     token.Pos
	Subject Subject
	Value   string
	// Passed, if Value is empty, counts loops over maps whose order did not matter. If Opens, the next has its order chosen.
	Passed uint64
	Opens  bool
}

// These stand in a trace where a draw has the size of its float. The value is Memory.Passed.
const passedInTrace, opensInTrace = -2, -3

func (m *Memory) tracePassed(kind int) {
	passed := m.Passed
	m.SetWords(m.extendTrace(kind, MapOrder), passed)
}

// record adds the result of the running routine to the trace.
func (c Call) record(floatSize int) {
	if !c.m.Tracing || c.m.TraceFull() {
		return
	}
	c.Copy(c.extendTrace(floatSize, Chance), c.result())
}

// extendTrace adds a node to the trace, and returns the place for its value.
func (m *Memory) extendTrace(floatSize int, subject Subject) View {
	t := m.image.types.Record(unsafePointer, intType, intType, intType, intType)
	node, _ := m.Allocate(t, 1)
	fields := m.Writable(node, t.Size)
	m.SetWords(fields, uint64(m.trace), uint64(m.userPos()), uint64(floatSize), uint64(subject))
	m.trace, m.Passed = node, 0
	return fields.Part(4*code.Word, code.Word)
}

// ForgetTrace starts the trace again.
func (m *Machine) ForgetTrace() { m.trace = 0 }

// TraceFull reports whether the trace has lost draws since the last Restore.
func (m *Machine) TraceFull() bool { return m.Draws+m.Choices > maxTrace }

// Trace returns the draws so far. Each lazy one gets a value of its domain.
func (m *Memory) Trace() []Draw {
	var draws []Draw
	for node := m.trace; node != 0; node = m.LoadPointer(node) {
		fields := m.Read(node, 5*code.Word)
		value, floatSize := fields.Part(4*code.Word, code.Word), intIn(fields.Bytes, 2)
		word, pos := le.Uint64(value.Bytes), token.Pos(intIn(fields.Bytes, 1))
		if floatSize == passedInTrace || floatSize == opensInTrace {
			draws = append(draws, Draw{Pos: pos, Subject: MapOrder, Passed: word, Opens: floatSize == opensInTrace})
			continue
		}
		if drawn, ok := m.whole(value); ok {
			word = drawn.Bits(m.space.Member(m.space.OnGrid(drawn.Value, drawn.Grid)))
		}
		text := strconv.FormatUint(word, 10)
		if floatSize == turnInTrace {
			text = TurnPrefix + text
		} else if floatSize > 0 {
			text = strconv.FormatFloat(arith.FloatOf(word, reflect.Float64), 'g', -1, 8*floatSize)
		}
		draws = append(draws, Draw{Pos: pos, Subject: Subject(intIn(fields.Bytes, 3)), Value: text})
	}
	slices.Reverse(draws)
	return draws
}

// TracedSites appends the position of each draw in the trace, last first. It
// reports whether the trace is sure to have lost none.
func (m *Machine) TracedSites(sites []token.Pos) (_ []token.Pos, whole bool) {
	before := len(sites)
	for node := m.trace; node != 0; node = m.LoadPointer(node) {
		if fields := m.Read(node, 3*code.Word).Bytes; intIn(fields, 2) >= 0 { // and so no turn or loop over a map
			sites = append(sites, token.Pos(intIn(fields, 1)))
		}
	}
	return sites, len(sites)-before < maxTrace && !m.TraceFull()
}
