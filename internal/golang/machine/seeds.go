package machine

import (
	"slices"
	"sync"

	"github.com/odds/odds/internal/target"
)

// A SeedPlan is what states must remember of generators. It starts empty, since
// all of it costs states or time, and grows as runs find a need. The images of
// one program share it.
type SeedPlan struct {
	mu    sync.Mutex
	needs []SeedNeed
}

// A SeedNeed is one of the constants below. Each site that seeds generators has two
// more: for the history of their draws, and for a table of its seeds.
type SeedNeed uint64

const (
	NeedsGlobal  SeedNeed = iota // rand.Seed takes effect, so rand.Intn cannot go straight to a draw
	NeedsOrigins                 // of wide draws that are replayed, as they may be seeds
)

func (p *SeedPlan) current() []SeedNeed {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.needs)
}

func (im *Image) Meets(need SeedNeed) bool { return slices.Contains(im.seedNeeds, need) }

// Require gives the run up, unless the image already meets the need.
func (im *Image) Require(need SeedNeed) {
	if im.Meets(need) {
		return
	}
	im.Grow()
	plan := im.Options.Seeds
	plan.mu.Lock()
	defer plan.mu.Unlock()
	if !slices.Contains(plan.needs, need) {
		plan.needs = append(plan.needs, need)
	}
	panic(&Refusal{Cause: target.ErrRestart.Error(), Fatal: true, restart: true, unplaced: true})
}

// FixedSeeds says what becomes of a generator whose seed is constant, or has few values.
type FixedSeeds uint8

// The rules for fixed seeds.
const (
	NotedSeeds FixedSeeds = iota // it runs as written, with a note
	RealSeeds                    // it runs as written
	IdealSeeds
)

// NoteFixedSeed notes that the user's line has given a generator a fixed seed.
func (m *Memory) NoteFixedSeed() {
	if im := m.image; im.fixedSeed == "" {
		im.Grow()
		im.fixedSeed = m.Where()
	}
}
