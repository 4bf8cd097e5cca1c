package golang

import "github.com/odds/odds/internal/golang/machine"

// Resave restores a state and saves it again.
func (s *System) Resave(state []byte) []byte {
	if _, final := machine.State(state).Final(); final {
		return state
	}
	s.machine.Restore(state)
	return s.machine.Save(nil)
}

// Afresh makes the systems that follow assume all that those of a new program do.
func (p *Program) Afresh(everyOrder bool) {
	p.seeds, p.config.EveryOrder = new(machine.SeedPlan), everyOrder
	p.latestKey = ""
	clear(p.images)
}

// ChooseEveryMapOrder does without the proofs that the order of a map cannot matter.
func (p *Program) ChooseEveryMapOrder() { p.everyMapOrder = true }

// Tick gives the systems that follow the clock of --ticks, or else the usual one.
func (p *Program) Tick(ticks bool) { p.config.Ticks = ticks }
