package target

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/target/sites"
	"github.com/odds/odds/program"
)

// Model is embedded in a [Target] that is no program, and so has no draws to replay.
type Model struct {
	Loaded program.Config
	Kind   string // as in [Traits]
}

// GoOnly returns the error for something that only a Go program has.
func (m *Model) GoOnly(what string) error {
	return &GoOnlyError{What: what, Target: m.Loaded.Target, Kind: m.Kind}
}

// CheckConfig refuses the settings of Loaded that only a Go program has.
func (m *Model) CheckConfig() error {
	c := m.Loaded
	changed := func(value, usual int64) bool { return value != 0 && value != usual }
	for _, flag := range []struct {
		given        bool
		name, advice string
	}{
		{c.Call != "", fmt.Sprintf("a CALL such as %q", c.Call), "; a property needs -p"},
		{len(c.Labels) > 0, "--label", "; define the label in the model, or in a file for --props"},
		{len(c.Rewards) > 0, "--reward", "; define the reward in the model"},
		{len(c.Tags) > 0, "--tags", ""}, {len(c.Env) > 0, "--env", ""}, {len(c.Stubs) > 0, "--stub", ""},
		{len(c.Skip) > 0, "--skip", ""}, {c.RealSeeds || c.IdealSeeds, "--real-seeds", ""}, {!c.Clock.IsZero(), "--clock", ""},
		{c.Lag != 0, "--lag", ""}, {c.Ticks, "--ticks", ""},
		{changed(int64(c.Limits.Depth), program.DefaultDepth), "--max-depth", ""},
		{changed(c.Limits.Allocation, program.DefaultAllocation), "--max-alloc", "; see --max-memory"},
		{changed(c.Limits.Width, program.DefaultWidth), "--max-width", ""},
	} {
		if flag.given {
			return fmt.Errorf("%w%s", m.GoOnly(flag.name), flag.advice)
		}
	}
	return nil
}

func (m *Model) Config() program.Config         { return m.Loaded }
func (*Model) Command(program.Execution) string { return "" }
func (*Model) ResultTypes() []string            { return nil }

func (m *Model) Run(context.Context, program.Execution) (program.Ending, error) {
	return program.Ending{}, m.GoOnly("run")
}

func (m *Model) Replayer(context.Context, string) (Replayer, error) { return nil, m.GoOnly("run") }

// ModelStates is embedded in the [System] of a model, which has no outcomes, draws, scopes or maps.
type ModelStates struct{}

func (ModelStates) InScope(string, []byte) bool      { return true }
func (ModelStates) OutcomeKey([]byte) outcome.Key    { return "" }
func (ModelStates) Where([]byte) string              { return "" }
func (ModelStates) ResultLaw([]byte, float64) *Law   { return nil }
func (ModelStates) Sited(*sites.Log) explorer.System { return nil }

func (ModelStates) ExplainAction([]byte, int) []string       { return nil }
func (ModelStates) Choice([]byte) string                     { return "" }
func (ModelStates) Fairness(*explorer.Graph) sparse.Fairness { return nil }
func (ModelStates) Review(*explorer.Graph) error             { return nil }
func (ModelStates) Tracer() func([][]byte) ([]Draw, error) {
	return func([][]byte) ([]Draw, error) { return nil, nil }
}

func (ModelStates) Extend(context.Context) {}
func (ModelStates) Final([]byte) bool      { return false }
func (ModelStates) HasGoroutines() bool    { return false }
func (ModelStates) MayLeak() bool          { return false }
func (ModelStates) Witness(context.Context, *rand.Rand) (Narration, error) {
	return Narration{}, errors.ErrUnsupported
}
func (ModelStates) Narrate(_ context.Context, draws []Draw, _ Telling) (Narration, error) {
	return Narration{Draws: draws}, nil
}
