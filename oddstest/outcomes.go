//go:build !odds

package oddstest

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/odds/odds"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/show"
)

// A law gives each outcome a probability.
type law struct {
	outcomes []string
	of       map[string]interval
	rest     interval // of any one outcome that is not listed

	// These are known only of a law that was measured.
	details map[string]string // by outcome
	named   map[string]string // outcomes, by detail
	types   string            // of the results
}

func newLaw() *law { return &law{of: map[string]interval{}, rest: point(new(big.Rat))} }

func (l *law) add(outcome string, probability interval) {
	l.outcomes, l.of[outcome] = append(l.outcomes, outcome), probability
}

func (l *law) at(outcome string) (probability interval, listed bool) {
	probability, listed = l.of[outcome]
	if listed {
		return probability, true
	}
	return l.rest, false
}

func (s *subject) lawOf(report *odds.Report) *law {
	l := newLaw()
	l.details, l.named, l.types = map[string]string{}, map[string]string{}, strings.Join(s.model.ResultTypes(), ", ")
	for _, outcome := range report.Outcomes {
		l.add(outcome.Outcome, intervalOf(outcome.Quantity))
		l.details[outcome.Outcome], l.named[outcome.Detail()] = outcome.Detail(), outcome.Outcome
	}
	if report.Unexplored != nil {
		l.rest.high = intervalOf(*report.Unexplored).high
	}
	return l
}

func (l *law) isCrash(name string) bool { return outcome.IsCrash(l.details[name]) }

// addAs adds a wanted outcome under the name that got has for it, or under one
// that got lacks if it does not occur.
func (l *law) addAs(got *law, s share, probability interval) {
	name := s.outcome
	other, occurs := got.details[name]
	_, repeated := l.of[name]
	switch equal, found := got.named[s.detail]; {
	case s.detail == "" || other == s.detail:
	case found:
		name = equal
	case occurs && (s.goType == got.types || repeated):
		name = s.detail + ", not " + other
	case repeated:
		name = s.detail
	}
	_, repeated = l.of[name]
	if repeated { // each outcome can meet only one wish
		name = cmp.Or(s.detail, s.outcome) + ", again"
	}
	l.add(name, probability)
}

// inNamesOf renames the outcomes of a measured law, to compare it with another.
func (l *law) inNamesOf(got *law) *law {
	renamed := newLaw()
	renamed.rest = l.rest
	for _, name := range l.outcomes {
		renamed.addAs(got, share{outcome: name, detail: l.details[name], goType: l.types}, l.of[name])
	}
	return renamed
}

// evenly gives 1/n to each value that occurs, and counts them.
func evenly(got *law, n int) (want *law, values int) {
	want = newLaw()
	returned := slices.DeleteFunc(slices.Clone(got.outcomes), got.isCrash)
	for _, outcome := range returned {
		want.add(outcome, point(big.NewRat(1, int64(cmp.Or(n, len(returned))))))
	}
	return want, len(returned)
}

func (c *check) uniform() {
	c.t.Helper()
	c.conclude(c.compareOutcomes("uniform", func(got *law) (*law, objection) {
		want, values := evenly(got, 0)
		switch {
		case !got.rest.exact():
			return nil, objection{undecided, "the number of values is not known; state it with UniformN"}
		case values == 1:
			return want, objection{failed, "only one value occurs"}
		}
		return want, objection{}
	}))
}

func (c *check) uniformN(n int) {
	c.t.Helper()
	if n < 1 {
		c.conclude(nil, fmt.Errorf("UniformN needs at least one value, not %d", n))
		return
	}
	c.conclude(c.compareOutcomes(fmt.Sprintf("uniform over %d values", n), func(got *law) (*law, objection) {
		want, values := evenly(got, n)
		switch {
		case values == n:
			return want, objection{}
		case got.rest.exact():
			return want, objection{failed, fmt.Sprintf("it has %d", values)}
		case values > n:
			return want, objection{failed, fmt.Sprintf("it has at least %d", values)}
		}
		return want, objection{undecided, fmt.Sprintf("%d were found", values)}
	}))
}

func (c *check) distribution(claim string, shares []share) {
	c.t.Helper()
	probabilities, err := c.checkShares(shares)
	if err != nil {
		c.conclude(nil, err)
		return
	}
	c.conclude(c.compareOutcomes(claim, func(got *law) (*law, objection) {
		want := newLaw()
		for i, s := range shares {
			if probabilities[i].Sign() > 0 {
				want.addAs(got, s, point(probabilities[i]))
			}
		}
		return want, objection{}
	}))
}

// checkShares sorts the shares, and returns their probabilities.
func (c *check) checkShares(shares []share) (probabilities []*big.Rat, err error) {
	if len(shares) == 0 {
		return nil, errors.New("no outcome is given")
	}
	slices.SortFunc(shares, func(a, b share) int {
		return cmp.Or(strings.Compare(a.outcome, b.outcome), strings.Compare(a.detail, b.detail))
	})
	total, seen := new(big.Rat), map[string]bool{}
	for _, s := range shares {
		probability, err := s.probability.rat()
		switch {
		case err != nil:
			return nil, err
		case seen[cmp.Or(s.detail, s.outcome)]:
			return nil, fmt.Errorf("the outcome %s is given twice", show.Escape(s.outcome))
		case probability.Sign() < 0:
			return nil, fmt.Errorf("the probability of %s is negative", show.Escape(s.outcome))
		}
		seen[cmp.Or(s.detail, s.outcome)], probabilities = true, append(probabilities, probability)
		total.Add(total, probability)
	}
	if c.tolerance.float == 0 && total.Cmp(big.NewRat(1, 1)) != 0 {
		return nil, fmt.Errorf("the given probabilities add up to %v, not 1; write fractions, or state a tolerance with Within", point(total))
	}
	return probabilities, nil
}

func (c *check) same(reference *check) {
	c.t.Helper()
	var report *odds.Report
	s, err := reference.load()
	if err == nil {
		report, _, err = s.measure(odds.Options{}, func(*odds.Report) verdict { return passed })
	}
	if err != nil {
		reference.conclude(nil, err)
		return
	}
	want, doubt := s.lawOf(report), objection{}
	if len(want.outcomes) == 1 && (want.types == "" || want.isCrash(want.outcomes[0])) {
		doubt = objection{undecided, fmt.Sprintf("the only outcome of that is %q; make each call return what is to be compared", want.outcomes[0])}
	}
	c.conclude(c.compareOutcomes("distributed as "+reference.name(), func(got *law) (*law, objection) { return want.inNamesOf(got), doubt }, report))
}

// An objection is what speaks against a distribution as a whole.
type objection struct {
	verdict verdict
	reason  string
}

// A row compares the probability of one outcome with what is wanted.
type row struct {
	outcome   string
	got, want interval
	occurs    bool
	verdict   verdict
	remark    string
}

// compareOutcomes holds the call's outcomes to the law that expect gives, if it gives one.
// The sources are the reports from which that law came.
func (c *check) compareOutcomes(claim string, expect func(got *law) (*law, objection), sources ...*odds.Report) (*finding, error) {
	s, err := c.load()
	if err != nil {
		return nil, err
	}
	var rows []row
	var whole objection
	report, v, err := s.measure(odds.Options{}, func(report *odds.Report) verdict {
		got := s.lawOf(report)
		var want *law
		want, whole = expect(got)
		if want == nil {
			return whole.verdict
		}
		v := max(whole.verdict, got.rest.near(want.rest, s.slack))
		rows = compareLaws(got, want, s.slack)
		if len(rows) > 0 {
			v = max(v, rows[0].verdict)
		}
		return v
	})
	if err != nil {
		return nil, err
	}
	sources = append(sources, report)
	if reason := c.doubt(sources...); reason != "" {
		v, whole, rows = undecided, objection{undecided, reason}, nil
	}
	f := &finding{verdict: v, headline: fmt.Sprintf("%s is not %s", c.name(), claim)}
	if v == undecided {
		f.headline = fmt.Sprintf("cannot tell whether %s is %s", c.name(), claim)
	}
	f.headline += s.withinText()
	if whole.verdict == v && whole.reason != "" {
		f.headline += ": " + whole.reason
	}
	for _, source := range sources {
		f.include(source)
	}
	if v != passed {
		f.details = table(rows)
	}
	if v == failed {
		f.details += s.outcomeWitness(rows)
	}
	return f, nil
}

// compareLaws puts the culprits first: outcomes that should not occur, those that
// are missing, and then those that are furthest out.
func compareLaws(got, want *law, slack *big.Rat) []row {
	absent := slices.DeleteFunc(slices.Clone(want.outcomes), func(outcome string) bool { _, listed := got.at(outcome); return listed })
	var rows []row
	for _, outcome := range slices.Concat(got.outcomes, absent) {
		r, wanted := row{outcome: outcome}, false
		r.got, r.occurs = got.at(outcome)
		r.want, wanted = want.at(outcome)
		r.verdict = r.got.near(r.want, slack)
		switch {
		case !wanted && want.rest.exact() && (r.verdict == failed || got.isCrash(outcome)):
			r.verdict, r.remark = failed, unexpected
		case !wanted && got.isCrash(outcome) && r.verdict == passed:
			r.verdict, r.remark = undecided, "undecided"
		case !r.occurs && got.rest.exact():
			r.verdict, r.remark = failed, missing
		case r.verdict == undecided:
			r.remark = "undecided"
		case r.verdict == failed && r.got.low.Cmp(r.want.low) > 0:
			r.remark = "too likely"
		case r.verdict == failed:
			r.remark = "too rare"
		}
		rows = append(rows, r)
	}
	urgency := map[string]int{unexpected: 2, missing: 1}
	size := func(r row) float32 { gap := r.got.gap(r.want); return max(gap, -gap) }
	if slices.ContainsFunc(rows, func(r row) bool { return r.verdict != passed }) {
		slices.SortStableFunc(rows, func(a, b row) int {
			if order := cmp.Or(int(b.verdict-a.verdict), urgency[b.remark]-urgency[a.remark]); order != 0 || a.verdict == passed {
				return order
			}
			return cmp.Compare(size(b), size(a))
		})
	}
	return rows
}

const unexpected, missing = "unexpected", "missing"
