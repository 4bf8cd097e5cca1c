package report

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strings"

	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/show"
)

// Coverage says what a set of scenarios achieves.
type Coverage struct {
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

	// Subject names the kind of the goals, for a cover.
	Subject string `json:"-"`
}

// CoverageText writes the lines that follow so many scenarios.
func CoverageText(s Coverage, scenarios int) string {
	var b strings.Builder
	b.WriteString(show.Count(scenarios, "scenario"))
	if s.Subject != "" {
		fmt.Fprintf(&b, ", covering %d of %d %s", s.Covered, s.Goals, s.Subject)
	}
	if s.Share != nil {
		fmt.Fprintf(&b, ", with probability %s in all", s.Share)
	}
	b.WriteString("\n")
	for _, goal := range s.Unreachable {
		fmt.Fprintf(&b, "unreachable: %s\n", show.Escape(goal))
	}
	for _, goal := range s.Unknown {
		fmt.Fprintf(&b, "unknown: %s\n", show.Escape(goal))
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
