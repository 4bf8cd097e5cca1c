package machine

import (
	"errors"
	"hash/fnv"
	"slices"
	"strings"
	"sync"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
)

// ErrRestart says that the program uses its generators in a way that states had
// no room for. Those of a new image, with the same [SeedPlan], will have.
var ErrRestart = errors.New("the program must be run again from its start")

// A SeedPlan is what states must remember of generators. It starts empty, since
// all of it costs states or time, and grows as runs find a need. The images of
// one program share it.
type SeedPlan struct {
	mu    sync.Mutex
	needs []seedNeed
}

// A seedNeed is one of the constants below. Each site that seeds generators has two
// more: for the history of their draws, and for a table of its seeds.
type seedNeed uint64

const (
	needsGlobal  seedNeed = iota // rand.Seed takes effect, so rand.Intn cannot go straight to a draw
	needsOrigins                 // of wide draws that are replayed, as they may be seeds
)

func (p *SeedPlan) current() []seedNeed {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.needs)
}

func (im *Image) meets(need seedNeed) bool { return slices.Contains(im.seedNeeds, need) }

// require gives the run up, unless the image already meets the need.
func (m *Machine) require(need seedNeed) {
	if m.image.meets(need) {
		return
	}
	m.image.grow()
	plan := m.image.options.Seeds
	plan.mu.Lock()
	defer plan.mu.Unlock()
	if !slices.Contains(plan.needs, need) {
		plan.needs = append(plan.needs, need)
	}
	refusal := m.refusal(ErrRestart.Error(), "")
	refusal.Fatal, refusal.restart = true, true
	panic(refusal)
}

// mayHaveGlobalSeed reports whether the functions of math/rand may draw from a seeded generator.
func (im *Image) mayHaveGlobalSeed() bool {
	defaults, _ := im.source.DefaultGODEBUG() // the package's initialiser reports an error
	return im.meets(needsGlobal) || strings.Contains(defaults+strings.Join(im.options.Env, ","), "randautoseed=0")
}

// The kinds of seed, as package odds/machine numbers them too.
const (
	writtenSeed    = iota // its generator runs as written
	freshSeed             // it differs from every earlier one
	repeatableSeed        // it may be an earlier one again
)

// seed returns the words of an argument that is an array.
func (c call) seed(i int) []lazy.Value {
	words := make([]lazy.Value, c.Args[i].Type.Size/code.Word)
	for j := range words {
		v := c.arg(i).part(j*code.Word, code.Word)
		if value, ok := c.whole(v); ok {
			words[j] = value.Value // not wrapped, which would hide differences
		} else {
			words[j] = c.Machine.integer(v, true)
		}
	}
	return words
}

// classifySeed is func(Seed) int. It splits a seed of few values into each.
func classifySeed(c call) {
	im := c.image
	if c.insidePrimalityTest() {
		c.giveInt(writtenSeed)
		return
	}
	if words := c.seed(0); c.tagged(c.arg(0)) && c.space.IsWideSeed(words) {
		kind := repeatableSeed
		if c.space.IsFreshSeed(words) {
			kind = freshSeed
		}
		c.space.NoteSeed(words...)
		c.giveInt(kind)
		return
	}
	c.bytes(0)
	if im.options.Replays && c.sampledWide {
		c.require(needsOrigins)
	}
	switch im.options.FixedSeeds {
	case IdealSeeds:
		c.assume("a generator with a fixed seed is taken as ideal (--real-seeds=false)")
		c.giveInt(repeatableSeed)
		return
	case NotedSeeds:
		if !c.sampledWide {
			c.noteFixedSeed()
		}
	case RealSeeds:
	}
	c.giveInt(writtenSeed)
}

// FixedSeeds says what becomes of a generator whose seed is constant, or has few values.
type FixedSeeds uint8

// The rules for fixed seeds.
const (
	NotedSeeds FixedSeeds = iota // it runs as written, with a note
	RealSeeds                    // it runs as written
	IdealSeeds
)

func (m *Machine) noteFixedSeed() {
	if im := m.image; im.fixedSeed == "" {
		im.grow()
		im.fixedSeed = m.Where()
	}
}

// sameSeed is func(a, b Seed, modulus uint64, manyReadings bool) bool.
func sameSeed(c call) {
	a, s := c.seed(0), c.space
	same := c.decided(s.SameSeed(a, c.seed(1), c.word(2)))
	if same && c.bool(3) && s.Follows(a, startMillis) && !s.IsMarked(a) {
		c.refuse("two generators are seeded by the clock in milliseconds or microseconds, so their seeds may or may not be equal",
			"seed them from one variable, or by time.Now().UnixNano()")
	}
	c.giveBool(same)
}

// seedSite identifies the calls that are seeding a generator, in any image of the program.
func (m *Machine) seedSite() seedNeed {
	const mostCalls = 8
	var positions []byte
	for i := m.userDepth(); i >= 0 && len(positions) < mostCalls*code.Word; i-- {
		if f := &m.frames[i]; f.fn.Users {
			positions = le.AppendUint64(positions, uint64(f.pos()))
		}
	}
	hash := fnv.New32()
	hash.Write(positions)
	return needsOrigins + 1 + 2*seedNeed(hash.Sum32())
}

func init() {
	define(map[string]routine{
		"machine.classifySeed": classifySeed,
		"machine.sameSeed":     sameSeed,
		"machine.seedSite":     func(c call) { c.give(uint64(c.seedSite())) },
		"machine.meets":        func(c call) { c.giveBool(c.image.meets(seedNeed(c.word(0)))) },
		"machine.require":      func(c call) { c.require(seedNeed(c.word(0))) },
		"machine.IdealSeeds":   func(c call) { c.giveBool(c.image.options.FixedSeeds == IdealSeeds) },
	})
}
