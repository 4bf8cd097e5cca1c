package machine

import (
	"math/big"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/num/rational"
)

// A Branch is a random choice that the machine waits for. With neither Weights
// nor Split, its parts are equally likely.
type Branch struct {
	Parts   uint64
	Weights []*big.Rat // the probability of each part; some may be zero, and none may be changed
	Split   *lazy.Split
}

// Choose takes one part of a branch, in the state that the branch came from.
func (m *Machine) Choose(branch *Branch, part uint64) {
	m.stop = running
	if branch.Split == nil {
		top := m.top()
		c := call{m, &top.fn.Natives[top.fn.Code[top.pc].K], top.base}
		m.drew()
		if m.careful || m.Tracing {
			c.give(part)
			c.record(0)
		} else {
			*m.registersAt(top.base).uint(c.Result.At) = part
		}
		top.pc++
		return
	}
	if cost := branch.Split.Cost(); cost > 0 {
		m.setWords(m.writable(m.spent(), code.Word), uint64(m.space.Spent()+cost))
	}
	m.space.Apply(branch.Split, part)
	m.settle()
}

// Space returns the lazy draws of the state.
func (m *Machine) Space() *lazy.Space { return m.space }

// A Sampler makes the random choices of a single run.
type Sampler interface {
	// Integer chooses from [0,n), where an n of 0 means 2^64.
	Integer(n uint64) (uint64, error)
	BigInteger(n *big.Int) (*big.Int, error)
	Weighted(probabilities []*big.Rat) (int, error)
	// Float chooses from the named distribution.
	Float(distribution Distribution) (float64, error)
}

// A Distribution is one that a Sampler draws floats from.
type Distribution int

// The distributions, as package odds/machine numbers them too.
const (
	Uniform64 Distribution = iota
	Uniform32
	Normal
	Exponential
	// These two are math/rand's, which round a float of 63 bits.
	OldUniform64
	OldUniform32
)

var grids = [...]lazy.Grid{Uniform64: lazy.Grid64, Uniform32: lazy.Grid32, OldUniform64: lazy.OldGrid64, OldUniform32: lazy.OldGrid32}

const choicePackage = "github.com/odds/odds/choice"

// branchesAtOnce is the most values that a draw may have and not stay lazy.
const branchesAtOnce = 256

func (m *Machine) drew() {
	if m.permanent || m.evaluation != nil {
		m.refuse("it makes a random choice", "")
	}
	if m.HoldsDraws {
		panic(heldDraw{})
	}
	if m.image.sourceWatched {
		m.checkSourceIsCalled()
	}
	m.Draws++
	m.image.note(&m.image.drew)
}

// sampling reports whether draws are concrete.
func (m *Machine) sampling() bool { return m.Sampler != nil || m.HoldsDraws }

func sampled[T uint64 | int | float64 | *big.Int](m *Machine, choose func() (T, error)) T {
	m.drew()
	if m.watchesClock() {
		m.countLook()
	}
	value, err := choose()
	m.check(err)
	m.progressed()
	return value
}

// draw gives an integer uniform on [0,n), where an n of 0 means 2^64.
func (c call) draw(n uint64, alwaysLazy bool) {
	switch {
	case c.sampling():
		c.giveSampled(sampled(c.Machine, func() (uint64, error) { return c.Sampler.Integer(n) }), n, alwaysLazy || n-1 >= branchesAtOnce)
	case n == 1 || c.Discarded:
		c.drew()
		c.give(0)
	case n-1 < branchesAtOnce && !alwaysLazy && !c.permanent && c.evaluation == nil:
		c.stop, c.Branch = Branched, Branch{Parts: n}
		return
	default:
		c.drew()
		c.giveLazy(c.space.Uniform(n))
	}
	c.record(0)
}

// giveSampled gives a sampled draw from [0,n). If the draw is wide, and so would
// be lazy in the chain, a seed that is made from it must be known as such.
func (c call) giveSampled(value, n uint64, wide bool) {
	c.sampledWide = c.sampledWide || wide
	if wide && c.image.options.Replays && c.image.meets(needsOrigins) {
		c.giveLazy(c.space.Sampled(0, n, value))
	} else {
		c.give(value)
	}
}

// markDraws marks the draws that exec can stop at without calling their routine.
func markDraws(fn *code.Function) {
	for pc := range fn.Code {
		if in := &fn.Code[pc]; in.Op == code.CallNative {
			native := &fn.Natives[in.K]
			if !native.Discarded && (native.Name == "machine.Draw" || native.Name == intN || native.Name == intn) {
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
	if n < 2 || n > branchesAtOnce || m.sampling() || m.permanent || m.evaluation != nil {
		return false
	}
	m.stop, m.Branch = Branched, Branch{Parts: n}
	return true
}

const intN, intn = "math/rand/v2.IntN", "math/rand.Intn"

// bounded is a function such as rand.IntN, which most programs draw through.
func bounded(name string) routine {
	return func(c call) {
		n := c.word(0)
		if n == 0 || c.Args[0].Type.Signed() && int64(n) < 0 {
			c.panicString("invalid argument to " + name)
		}
		c.draw(n, false)
	}
}

func drawFloat(c call) {
	distribution := Distribution(c.int(0))
	switch {
	case c.sampling():
		c.giveFloat(sampled(c.Machine, func() (float64, error) { return c.Sampler.Float(distribution) }))
	case grids[distribution] != lazy.NoGrid:
		c.drew()
		grid, size := grids[distribution], code.Word
		c.setLazy(c.result(), lazyValue{c.space.RandomFloat(grid), code.Word, grid})
		if grid == lazy.Grid32 || grid == lazy.OldGrid32 {
			size = 4
		}
		c.record(size)
	default:
		refuseContinuous(c)
	}
}

func refuseContinuous(c call) {
	c.refuse(c.libraryEntry()+" draws from a distribution whose odds are not fractions, so they cannot be exact", adviseSimulate)
}

// drawWeighted gives an index with the given probabilities.
func (c call) drawWeighted(probabilities []*big.Rat) {
	possible, only := 0, 0
	for i, p := range probabilities {
		if p.Sign() > 0 {
			possible, only = possible+1, i
		}
	}
	switch {
	case c.sampling():
		c.giveInt(sampled(c.Machine, func() (int, error) { return c.Sampler.Weighted(probabilities) }))
	case possible == 1 || c.evaluation != nil:
		c.drew()
		c.giveInt(only)
		c.record(0)
	default:
		c.stop, c.Branch = Branched, Branch{Parts: uint64(len(probabilities)), Weights: probabilities}
	}
}

// probabilities returns those of a coin, or else scales the weights in floats,
// which package choice has checked. Most programs ask for the same few again and again.
func (m *Machine) probabilities(floats []byte, coin bool) []*big.Rat {
	const mostKept, longestKept = 1 << 10, 1 << 10
	m.scratch = append(append(m.scratch[:0], floats...), byte(truth(coin)))
	if known, ok := m.weights[string(m.scratch)]; ok {
		return known
	}
	var weights []*big.Rat
	total := new(big.Rat)
	for float := range slices.Chunk(floats, code.Word) {
		weights = append(weights, rational.FloatMeaning(floatIn(float), 64))
		total.Add(total, weights[len(weights)-1])
	}
	if coin {
		weights = []*big.Rat{new(big.Rat).Sub(total.SetInt64(1), weights[0]), weights[0]}
	}
	for _, weight := range weights {
		weight.Quo(weight, total)
	}
	if m.weights == nil || len(m.weights) == mostKept {
		m.weights = map[string][]*big.Rat{}
	}
	if len(floats) <= longestKept {
		m.weights[string(m.scratch)] = weights
	}
	return weights
}

func weighted(c call) {
	s := c.slice(0)
	c.drawWeighted(c.probabilities(c.load(s.start, 8*s.len), false))
}

func coin(c call) { c.drawWeighted(c.probabilities(c.bytes(0), true)) }

// sampleBig is func(limit string) string, in hexadecimal, for a sampled run.
func sampleBig(c call) {
	limit, _ := new(big.Int).SetString(c.string(0), 16)
	c.giveText(sampled(c.Machine, func() (*big.Int, error) { return c.Sampler.BigInteger(limit) }).Append(nil, 16))
}

func init() {
	define(map[string]routine{
		"machine.Draw":             func(c call) { c.draw(c.word(0), false) },
		"machine.DrawByte":         func(c call) { c.draw(256, true) },
		"machine.DrawFloat":        drawFloat,
		"machine.SampleBig":        sampleBig,
		"machine.RefuseContinuous": refuseContinuous,
		"machine.Concrete":         func(c call) { c.give(c.word(0)) },
		"machine.Sampling":         func(c call) { c.giveBool(c.sampling()) },
		"machine.IsLazy": func(c call) {
			_, value := c.held(c.arg(0))
			c.giveBool(c.tagged(value))
		},

		intN:                        bounded("IntN"),
		intn:                        bounded("Intn"),
		choicePackage + ".weighted": weighted,
		choicePackage + ".coin":     coin,
		choicePackage + ".invalid":  func(c call) { c.refuse(c.string(0), "") },
	})
}

// Family returns the narrow draw that the branch splits, if it splits one.
func (b *Branch) Family() (lazy.Family, bool) {
	if b.Split == nil {
		return 0, false
	}
	return b.Split.Family()
}
