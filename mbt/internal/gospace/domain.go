package gospace

import (
	"iter"
	"slices"

	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/rows"
	"github.com/odds/odds/mbt/internal/spec"
)

// appendMoves adds the enabled events of an action, with its parameters combined at a strength.
func (s *goState) appendMoves(moves []spec.Move, a *spec.Action, strength int) []spec.Move {
	s.doing = a.Name
	if !s.mayReturn(a) {
		return moves
	}
	domains, listed := s.domains(a)
	scratch := event.Event{Action: a.Name, Params: make(event.Args, len(domains))}
	fill := func(row []int) event.Event {
		for i, value := range row {
			scratch.Params[i] = event.Arg{Name: a.Params[i].Name, Value: domains[i][value]}
		}
		return scratch
	}
	set := a.Rows(func(i int) int { return len(domains[i]) }, func(row []int) bool {
		_, found := slices.BinarySearchFunc(listed, row, slices.Compare)
		return (found || listed == nil) && s.enables(a, fill(row))
	})
	set.Listed = listed
	take := s.take
	if a.IsOpen() {
		take = s.pattern
	}
	for row := range s.chosen(a, set, strength) {
		if m := take(a, event.Event{Action: a.Name, Params: slices.Clone(fill(row).Params)}); !event.IsFatal(m.Broken) {
			moves = append(moves, m)
		}
	}
	return moves
}

func (s *goState) chosen(a *spec.Action, set rows.Set, strength int) iter.Seq[[]int] {
	strength = a.StrengthOr(strength)
	if strength == 0 || strength >= len(a.Params) {
		s.checkCount(a, set.Count())
		return set.All
	}
	chosen, err := set.Covering(strength)
	if err != nil {
		s.faultf(s.key, "the parameters of %s cannot be combined: %v", a.Name, err)
	}
	return slices.Values(chosen)
}

func (s *goState) checkCount(a *spec.Action, count int) {
	if count > spec.MaxCombinations {
		s.faultf(s.key, "%s has more than %d combinations of values; use From, or for an input Combine", a.Name, spec.MaxCombinations)
	}
}

// mayReturn asks the guards of Returns before its function, which may rely on them.
func (s *goState) mayReturn(a *spec.Action) bool {
	return !a.Returns() || s.enables(a, event.Event{Action: a.Name})
}

// domains returns the values that each parameter may take. If some depend on earlier
// parameters, it also lists, in order, the rows of indices that go together.
func (s *goState) domains(a *spec.Action) (domains [][]event.Value, listed [][]int) {
	domains = make([][]event.Value, len(a.Params))
	isDependent := func(p spec.Param) bool { return p.Dependent }
	if len(a.Params) < 2 || !slices.ContainsFunc(a.Params[1:], isDependent) {
		for i := range domains {
			domains[i] = s.domain(a, make(event.Args, i))
		}
		return domains, nil
	}
	listed = [][]int{nil}
	for i := range domains {
		longer, indices := [][]int{}, map[event.Value]int{}
		for _, row := range listed {
			earlier := make(event.Args, i)
			for j, value := range row {
				earlier[j] = event.Arg{Name: a.Params[j].Name, Value: domains[j][value]}
			}
			for _, value := range s.domain(a, earlier) {
				if _, met := indices[value]; !met {
					indices[value], domains[i] = len(domains[i]), append(domains[i], value)
				}
				longer = append(longer, append(slices.Clip(row), indices[value]))
			}
			if len(longer) > spec.MaxCombinations {
				s.faultf(s.key, "%s has FromEvent, so it may have only %d combinations of values", a.Name, spec.MaxCombinations)
			}
		}
		listed = longer
	}
	slices.SortFunc(listed, slices.Compare)
	return domains, listed
}

// domain returns the values of the parameter that follows the earlier ones.
func (s *goState) domain(a *spec.Action, earlier event.Args) (values []event.Value) {
	switch p := &a.Params[len(earlier)]; p.Domain {
	case spec.FixedDomain:
		return p.Values
	case spec.OpenDomain:
		return []event.Value{event.Open}
	case spec.ComputedDomain:
		values = spec.Distinct(p.Compute(s.value, s.scoped(event.Event{Action: a.Name, Params: earlier})))
		if !p.YieldsIDs && slices.ContainsFunc(values, func(v event.Value) bool { return event.KindOf(v) == event.IDValue }) {
			s.faultf(s.key, "the %s of %s is an ID, which needs a From or a FromEvent of the type []mbt.ID", p.Name, a.Name)
		}
	case spec.KnownDomain:
		for _, id := range s.ids {
			values = append(values, event.ValueOf(event.ID(id)))
		}
	case spec.FreshDomain:
		fresh := 0
		for _, p := range a.Params[:len(earlier)+1] {
			if p.Domain != spec.FreshDomain {
				continue
			}
			for fresh++; slices.Contains(s.ids, fresh); {
				fresh++
			}
		}
		values = []event.Value{event.ValueOf(event.ID(fresh))}
	}
	return values
}
