package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/suggest"
)

// A Cover is a kind of goal that scenarios must all meet between them.
type Cover string

// The covers.
const (
	CoverOutcomes    Cover = "outcomes"
	CoverStates      Cover = "states"
	CoverTransitions Cover = "transitions"
	CoverLabels      Cover = "labels"
)

// A Criterion says which scenarios are wanted. Set one of Cover, Reach, Random and
// Likely, or both Reach and Likely. The zero value covers the outcomes.
type Criterion struct {
	Cover Cover
	// Reach is the name of a label, or a state formula in the syntax of properties.
	// It asks for the shortest way there, or with Likely for the most probable ways.
	Reach string
	// Random asks for that many runs, drawn by their probabilities from Seed.
	Random int
	Seed   uint64
	// Likely asks for that many of the most probable runs.
	Likely int
	// MaxLength, unless 0, is the most steps of a random scenario, and how far
	// one of a cover goes on after its first goal. For a model, it is also the
	// most steps of a Likely run that has no goal.
	MaxLength int
}

// Validate reports a criterion that is out of range, or is several at once.
func (c Criterion) Validate() error {
	const most = 100_000
	covers := []string{string(CoverOutcomes), string(CoverStates), string(CoverTransitions), string(CoverLabels)}
	switch ranked := c.Reach != "" || c.Likely > 0; {
	case c.Cover != "" && !slices.Contains(covers, string(c.Cover)):
		return fmt.Errorf("--cover takes outcomes, states, transitions or labels, not %q%s", c.Cover, suggest.Hint(string(c.Cover), covers))
	case min(c.Random, c.Likely) < 0 || max(c.Random, c.Likely) > most:
		return fmt.Errorf("--random and --likely give from 1 to %d scenarios", most)
	case c.MaxLength < 0:
		return errors.New("--max-length must be positive")
	case c.Cover != "" && (ranked || c.Random > 0), c.Random > 0 && ranked:
		return errors.New("give one of --cover, --reach, --random and --likely; only --reach and --likely go together")
	}
	return nil
}

// String writes the criterion as its flags, such as --cover states.
func (c Criterion) String() string {
	switch {
	case c.Random > 0:
		return fmt.Sprintf("--random %d --seed %d", c.Random, c.Seed)
	case c.Reach != "" && c.Likely > 0:
		return fmt.Sprintf("--reach %s --likely %d", show.Word(c.Reach), c.Likely)
	case c.Reach != "":
		return "--reach " + show.Word(c.Reach)
	case c.Likely > 0:
		return "--likely " + strconv.Itoa(c.Likely)
	}
	return "--cover " + string(cmp.Or(c.Cover, CoverOutcomes))
}
