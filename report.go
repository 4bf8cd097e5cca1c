package odds

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/export"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/outcome"
)

// A Report holds what Check or Export found. It marshals to the JSON that the
// command prints.
type Report struct {
	// States and Transitions measure the largest of the Chains that were built.
	States      int `json:"states"`
	Transitions int `json:"transitions"`
	Chains      int `json:"chains"`
	// Complete means that no unexplored state can affect an answer.
	Complete bool `json:"complete"`
	// Answered means that the precision was reached and every threshold
	// decided. If not, the bounds are still true, and Notes say why.
	Answered bool     `json:"answered"`
	Notes    []string `json:"notes"`
	// Assumptions name the lines where the answer leans on a rule that could
	// hide a bug. Show them with the answer.
	Assumptions []string `json:"assumptions"`
	Seconds     Seconds  `json:"seconds"`
	// Outcomes are in natural order, and omit those of probability 0.
	Outcomes []Outcome `json:"outcomes"`
	// Unexplored is the probability that Outcomes do not account for, if any.
	Unexplored *Quantity `json:"unexplored,omitempty"`
	// Summary is given for a numeric result, if no property was asked.
	Summary *Summary `json:"summary,omitempty"`
	// Results follow the order of the properties, with those of a file first.
	Results []Result `json:"results"`

	// Files are the files that Export or CheckVector wrote.
	Files []string `json:"files,omitempty"`
	// Command loads them, in a shell.
	Command string `json:"command,omitempty"`
	// Labels are the names that Export gave to outcomes.
	Labels []OutcomeLabel `json:"labels,omitempty"`
	// Legend explains all the names and numbers that Export had to make up.
	Legend []LegendEntry `json:"legend,omitempty"`

	precision float64
	sizeOnly  bool // a PRISM model was asked no property
}

// Seconds is where the time went. Load is that of the model, however many
// reports share it.
type Seconds struct {
	Load    float64 `json:"load"`
	Explore float64 `json:"explore"`
	Solve   float64 `json:"solve"`
}

// A Quantity is a probability or another number, which lies in [Lower, Upper].
// That stays true of the bounds' shortest decimal forms. An end that nothing
// bounds is infinite; if both are the same infinity, that is the value.
type Quantity struct {
	Value float64  `json:"value"` // the best single guess
	Lower float64  `json:"lower"`
	Upper float64  `json:"upper"`
	Exact *big.Rat `json:"exact,omitempty"` // with Options.Exact, if it is finite and no unexplored state matters
	// Wide has closer bounds for a number beyond the range of a float64.
	Wide *WideBounds `json:"wide,omitempty"`
}

// WideBounds are decimals such as 1.25e-400, rounded outward.
type WideBounds struct {
	Lower string `json:"lower"`
	Upper string `json:"upper"`
}

// An Outcome is one way for the call to end: the returned values as %v prints
// them, "returned", "exit N", "panic: MESSAGE" or "never returns". Values that
// differ are different outcomes; if they would print alike, each has its Detail.
type Outcome struct {
	Outcome string `json:"outcome"`
	// Bytes repeats an Outcome that is not UTF-8, which a JSON string cannot hold.
	Bytes []byte `json:"bytes,omitempty"`
	Quantity
	Witnesses []Witness `json:"witnesses,omitempty"`

	key outcome.Key
}

// Detail returns the outcome with its types, its quotes and what its pointers point
// to. Unlike the name, that does not depend on which other outcomes there are.
func (o Outcome) Detail() string { return o.key.Detail() }

func (o *Outcome) name(key outcome.Key, name string) {
	o.key, o.Outcome, o.Bytes = key, name, nil
	if !utf8.ValidString(name) {
		o.Bytes = []byte(name)
	}
}

// An Answer is a number, a verdict or, for a threshold, both: the number is
// then the one compared. A variable that is out of scope gives neither.
type Answer struct {
	Numeric bool
	Quantity
	Holds logic.Verdict

	exactInfinity bool
}

// A Result answers a property.
type Result struct {
	Property string
	Name     string // in a property file; may be empty
	Answer
	Range     []Quantity      // the least and the greatest, for filter(range, ...)
	Printed   [][]StateAnswer // for each filter(print, ...) and filter(printall, ...)
	Witnesses []Witness
}

// A StateAnswer is a formula's value in one state.
type StateAnswer struct {
	State int
	Facts []string // the state's watched variables, labels and outcome
	Answer
}

// An OutcomeLabel is a label, in exported files, for the states with an outcome.
type OutcomeLabel struct {
	Label   string `json:"label"`
	Outcome string `json:"outcome"`
}

// A LegendEntry says what something in exported files stands for.
type LegendEntry = export.LegendEntry

// Failed reports whether some property is false.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Results, func(result Result) bool { return result.Holds == logic.Fails })
}

func (j *job) emptyReport() *Report {
	return &Report{
		Notes: []string{}, Assumptions: []string{}, Outcomes: []Outcome{}, Results: []Result{},
		Seconds: Seconds{Load: j.loadSeconds}, precision: j.Precision,
	}
}

// merge takes in the report on one chain, whose results belong at places.
func (r *Report) merge(part *Report, places []int) {
	if part.States > r.States {
		r.States, r.Transitions = part.States, part.Transitions
	}
	if r.Chains == 0 {
		r.Outcomes, r.Unexplored = part.Outcomes, part.Unexplored
	}
	r.Chains += part.Chains
	r.Complete, r.Answered = r.Complete && part.Complete, r.Answered && part.Answered
	r.Notes, r.Assumptions = appendNew(r.Notes, part.Notes...), appendNew(r.Assumptions, part.Assumptions...)
	r.Seconds.Explore += part.Seconds.Explore
	r.Seconds.Solve += part.Seconds.Solve
	for i, place := range places {
		r.Results[place] = part.Results[i]
	}
}

func (r *Report) note(format string, arguments ...any) {
	r.Notes = appendNew(r.Notes, fmt.Sprintf(format, arguments...))
}

func appendNew(list []string, more ...string) []string {
	for _, text := range more {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}

func (j *job) convert(result logic.Result) Answer {
	answer := Answer{Numeric: result.Numeric, Holds: result.Verdict}
	if result.Numeric {
		answer.Quantity = j.quantity(result.Value)
		answer.exactInfinity = j.Exact && answer.Lower == answer.Upper && math.IsInf(answer.Lower, 0)
	}
	return answer
}

func (j *job) quantity(value dtmc.Value) Quantity {
	q := Quantity{Value: value.Value(), Lower: outward(value.Lower, math.Inf(-1)), Upper: outward(value.Upper, math.Inf(1))}
	if value.Exact != nil {
		if nearest, _ := value.Exact.Float64(); !math.IsInf(nearest, 0) {
			q.Value = nearest
		}
		if j.Exact {
			q.Exact = value.Exact
		}
	}
	if value.Wide != nil {
		q.Wide = new(WideBounds)
		q.Wide.Lower, q.Wide.Upper = value.Decimals(digitsFor(j.Precision) + 2)
	}
	return q
}

// outward moves a bound one step toward limit, unless it prints exactly. The
// shortest decimal of a float may be on either side of it, but never past its neighbour.
func outward(bound, limit float64) float64 {
	if scaled := bound * (1 << 15); math.Abs(bound) < 1 && scaled == math.Trunc(scaled) || math.IsInf(bound, 0) ||
		math.Abs(bound) < 1e15 && bound == math.Trunc(bound) { // at most 15 digits
		return bound
	}
	return math.Nextafter(bound, limit)
}
