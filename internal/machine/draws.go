package machine

import (
	"go/version"
	"math/big"

	"github.com/odds/odds/internal/lazy"
)

// A Branch is a random choice that the machine waits for. With neither Weights
// nor Split, its parts are equally likely.
type Branch struct {
	Parts   uint64
	Weights []*big.Rat // the probability of each part; some may be zero
	Split   *lazy.Split
}

// Choose takes one part of a branch, in the state that the branch came from.
func (m *Machine) Choose(branch *Branch, part uint64) {
	m.stop = running
	if branch.Split == nil {
		m.chosen, m.choice = true, part
		return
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
)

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
	m.Draws++
	m.image.note(&m.image.drew)
}

// sampling reports whether draws are concrete.
func (m *Machine) sampling() bool { return m.Sampler != nil || m.HoldsDraws }

func sampled[T uint64 | int | float64 | *big.Int](m *Machine, choose func() (T, error)) T {
	m.drew()
	value, err := choose()
	m.check(err)
	m.progressed()
	return value
}

// draw gives an integer uniform on [0,n), where an n of 0 means 2^64.
func (c call) draw(n uint64, alwaysLazy bool) {
	switch {
	case c.chosen:
		c.chosen = false
		c.drew()
		c.give(c.choice)
	case c.sampling():
		c.give(sampled(c.Machine, func() (uint64, error) { return c.Sampler.Integer(n) }))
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
	case distribution == Uniform64:
		c.drew()
		c.giveLazy(c.space.Real(53))
		c.record(8)
	case distribution == Uniform32:
		c.drew()
		c.giveLazy(c.space.Real(24))
		c.record(4)
	default:
		refuseContinuous(c)
	}
}

func refuseContinuous(c call) {
	c.refuse(c.libraryEntry()+" draws from a distribution whose odds are not fractions, so they cannot be exact", adviseSimulate)
}

// drawWeighted gives an index with probability in proportion to its weight.
// Package choice has checked the weights.
func (c call) drawWeighted(weights []*big.Rat) {
	if c.chosen {
		c.draw(0, false)
		return
	}
	total, possible, only := new(big.Rat), 0, 0
	for i, weight := range weights {
		if total.Add(total, weight); weight.Sign() > 0 {
			possible, only = possible+1, i
		}
	}
	for _, weight := range weights {
		weight.Quo(weight, total)
	}
	switch {
	case c.sampling():
		c.giveInt(sampled(c.Machine, func() (int, error) { return c.Sampler.Weighted(weights) }))
	case possible == 1 || c.evaluation != nil:
		c.drew()
		c.giveInt(only)
		c.record(0)
	default:
		c.stop, c.Branch = Branched, Branch{Parts: uint64(len(weights)), Weights: weights}
	}
}

func weighted(c call) {
	s := c.slice(0)
	var weights []*big.Rat
	for floats := c.load(s.start, 8*s.len); len(floats) > 0 && !c.chosen; floats = floats[8:] {
		weights = append(weights, lazy.FloatMeaning(floatIn(floats[:8]), 64))
	}
	c.drawWeighted(weights)
}

func coin(c call) {
	heads := lazy.FloatMeaning(c.float(0), 64)
	c.drawWeighted([]*big.Rat{new(big.Rat).Sub(big.NewRat(1, 1), heads), heads})
}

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
		"machine.SeedIsIdeal":      seedIsIdeal,
		"machine.IgnoreSeed":       ignoreSeed,
		"machine.RealSeeds":        func(c call) { c.giveBool(c.image.options.RealSeeds) },
		"machine.Sampling":         func(c call) { c.giveBool(c.sampling()) },
		"machine.IsLazy": func(c call) {
			_, value := c.held(c.arg(0))
			c.giveBool(c.tagged(value))
		},
		"machine.GoBefore": func(c call) {
			declared := c.image.source.Target.Pkg.GoVersion()
			c.giveBool(declared != "" && version.Compare(declared, c.string(0)) < 0)
		},

		"math/rand/v2.IntN":         bounded("IntN"),
		"math/rand.Intn":            bounded("Intn"),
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
