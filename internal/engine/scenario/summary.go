package scenario

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/odds/odds/internal/num/wide"
)

// mostListed limits each list of goals in a Summary.
const mostListed = 100

// A Summary says what a set of scenarios achieves.
type Summary struct {
	States      int `json:"states"`
	Transitions int `json:"transitions"`
	// Answered is false if a limit left scenarios out, or left their choice in doubt.
	Answered bool `json:"answered"`
	// Goals is how many are known, and Covered how many of them the scenarios meet.
	Goals   int `json:"goals"`
	Covered int `json:"covered"`
	// No run meets the Unreachable goals. A limit left the Unknown ones without a scenario.
	Unreachable []string `json:"unreachable"`
	Unknown     []string `json:"unknown"`
	// Share, for the likeliest scenarios, is the probability that a run is one of them.
	Share *Probability `json:"share,omitempty"`
	Notes []string     `json:"notes"`

	subject string
}

// Summarise accounts for a plan.
func (t *Task) Summarise(g *Graph, plan Plan) Summary {
	s := Summary{
		States: g.States(), Transitions: len(g.Target), Answered: plan.Settled && !plan.Cut && plan.Stopped == "",
		Unreachable: []string{}, Unknown: []string{}, Notes: []string{},
	}
	missed := &s.Unknown
	if s.Answered {
		missed = &s.Unreachable
	}
	switch {
	case t.Target != nil:
		s.Goals, s.Covered = 1, min(1, len(plan.Paths))
		if s.Covered == 0 {
			*missed = append(*missed, t.Subject)
		}
	case t.Random == 0 && t.Likely == 0:
		s.subject = t.Subject
		s.countGoals(plan, missed)
		if !plan.Settled && !t.Closed {
			s.Unknown = append(s.Unknown, "any "+t.Subject+" beyond the explored states")
		}
	}
	if t.Likely > 0 {
		share := new(big.Rat)
		for _, p := range plan.Paths {
			share.Add(share, g.Probability(p.Edges))
		}
		s.Share = (*Probability)(share)
		if !plan.Settled {
			s.Notes = append(s.Notes, "the probabilities are exact, but a run through unexplored states may be likelier than these")
		}
		if horizon := t.horizon(g); horizon > 0 && slices.ContainsFunc(plan.Paths, func(p Path) bool { return !t.Over(g, g.Last(p)) }) {
			s.Notes = append(s.Notes, fmt.Sprintf("a run that goes on is cut at step %d, which --max-length sets", horizon))
		}
	} else if t.Target != nil && !plan.Settled && len(plan.Paths) > 0 {
		s.Notes = append(s.Notes, "a way through unexplored states may be shorter")
	}
	if plan.Stopped != "" {
		s.Notes = append(s.Notes, "further scenarios are left out: "+plan.Stopped)
	} else if plan.Cut {
		s.Notes = append(s.Notes, fmt.Sprintf("further scenarios are left out, since these have about %d steps, the most that is written", MostSteps))
	}
	return s
}

// Nothing is the summary of a task that ended before it could choose any path.
func (t *Task) Nothing(note string) Summary {
	s := Summary{Unreachable: []string{}, Unknown: []string{}, Notes: []string{note}}
	if t.Subject != "" {
		s.Unknown = append(s.Unknown, t.Subject)
	}
	return s
}

func (s *Summary) countGoals(plan Plan, missed *[]string) {
	met := make([]bool, plan.Goals.Count)
	for _, p := range plan.Paths {
		for _, goal := range p.Met {
			met[goal] = true
		}
		s.Covered += len(p.Met)
	}
	s.Goals = s.Covered
	for goal := range met {
		if met[goal] || plan.Goals.Is != nil && !plan.Goals.Is(goal) {
			continue
		}
		s.Goals++
		if len(*missed) < mostListed {
			*missed = append(*missed, plan.Goals.Name(goal))
		}
	}
	if more := s.Goals - s.Covered - mostListed; more > 0 {
		*missed = append(*missed, fmt.Sprintf("and %d more", more))
	}
}

// Text writes the lines that follow the scenarios. Escape makes a goal's name safe to show.
func Text(s Summary, scenarios int, escape func(string) string) string {
	var b strings.Builder
	noun := "scenarios"
	if scenarios == 1 {
		noun = "scenario"
	}
	fmt.Fprintf(&b, "%d %s", scenarios, noun)
	if s.subject != "" {
		fmt.Fprintf(&b, ", covering %d of %d %s", s.Covered, s.Goals, s.subject)
	}
	if s.Share != nil {
		fmt.Fprintf(&b, ", with probability %s in all", s.Share)
	}
	b.WriteString("\n")
	for _, goal := range s.Unreachable {
		fmt.Fprintf(&b, "unreachable: %s\n", escape(goal))
	}
	for _, goal := range s.Unknown {
		fmt.Fprintf(&b, "unknown: %s\n", escape(goal))
	}
	return b.String()
}

// A Probability is an exact fraction.
type Probability big.Rat

// Rat returns the fraction, which the caller must not change.
func (p *Probability) Rat() *big.Rat { return (*big.Rat)(p) }

// String writes the fraction if it is short, and otherwise a decimal that is never
// too large, so that only certainty is 1.
func (p *Probability) String() string {
	const longest, digits = 40, 6 // bits; significant digits
	if p.Rat().Denom().BitLen() <= longest {
		return p.Rat().RatString()
	}
	return "about " + p.decimal(digits)
}

func (p *Probability) decimal(digits int) string {
	return wide.Decimal(new(big.Float).SetPrec(64).SetMode(big.ToZero).SetRat(p.Rat()), digits, big.ToNegativeInf)
}

// MarshalJSON writes the nearest float64, or a decimal such as 1e-400 where that would underflow.
func (p *Probability) MarshalJSON() ([]byte, error) {
	nearest, _ := p.Rat().Float64()
	if p.Rat().Sign() > 0 && nearest < 0x1p-1022 {
		return []byte(p.decimal(16)), nil
	}
	return json.Marshal(nearest)
}
