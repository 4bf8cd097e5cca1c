package search

import "github.com/odds/odds/internal/num/wide"

const surveySweeps = 2

// leastSwept is so small a probability that it would not matter if every state kept that much.
var leastSwept = wide.New(0x1p-64)

// A survey says where the probability lies after a few sweeps over the graph.
type survey struct {
	held                    []wide.Float // by state, as far as any has come
	arrived, underWay, lost wide.Float   // at waiting, explored and refused states
	skew                    float64
	rough                   bool // some was too little to be passed on
}

// survey first leaves what is negligible where it is. In a chain that mixes slowly that is enough, and spares most states a visit.
func (a *adaptive) survey() survey {
	s := a.surveyAbove(leastSwept)
	if s.rough && !a.mixesSlowly(s) {
		return a.surveyAbove(wide.Float{})
	}
	return s
}

// mixesSlowly reports whether nearly all of the probability is still moving among the explored states.
func (a *adaptive) mixesSlowly(s survey) bool {
	return s.underWay.Float64() >= mostLeft*float64(a.initial)
}

// surveyAbove sweeps in the order of discovery, so one sweep settles a tree.
func (a *adaptive) surveyAbove(least wide.Float) survey {
	s := survey{held: make([]wide.Float, a.initial, a.graph.Len())}
	for state := range a.initial {
		s.held[state] = wide.New(1)
	}
	a.fractions = wide.AppendRats(a.fractions, a.graph.Fractions()[len(a.fractions):])
	if a.choices {
		s.held = s.held[:cap(s.held)]
		a.sweepPaths(s.held)
	}
	for i := 0; i < surveySweeps && !a.choices; i++ {
		a.sweep(&s, least)
	}
	var squares wide.Float
	count := 0.0
	for state, amount := range s.held {
		switch status := a.statusOf(state); {
		case status == isWaiting:
			s.arrived, squares = s.arrived.Add(amount), squares.Add(amount.Mul(amount))
			count++
		case status == isWaitingAbsorbing || amount.IsZero():
		case a.explored(state):
			s.underWay = s.underWay.Add(amount)
		default:
			s.lost = s.lost.Add(amount)
		}
	}
	if !s.arrived.IsZero() {
		s.skew = count * squares.Div(s.arrived.Mul(s.arrived)).Float64()
	}
	return s
}

// sweep moves what each explored state holds to its successors, as [flow.passOn] does.
func (a *adaptive) sweep(s *survey, least wide.Float) {
	held := s.held[:cap(s.held)]
	end := len(s.held)
	for state := 0; state < end; state++ {
		amount := held[state]
		if amount.IsZero() || a.statusOf(state) != notWaiting {
			continue
		}
		if amount.Less(least) {
			s.rough = true
			continue
		}
		targets, probabilities := a.graph.Steps(state)
		if len(targets) == 0 {
			continue
		}
		amount, _ = withSelfLoop(amount, state, targets, probabilities, a.fractions)
		held[state] = wide.Float{}
		for i, target := range targets {
			if int(target) != state {
				held[target] = held[target].Add(amount.Mul(a.fractions[probabilities[i]]))
				end = max(end, int(target)+1)
			}
		}
	}
	s.held = held[:end]
}

// sweepPaths leaves at each unexplored state the probability of a likely path to it, as [flow.extendPaths] does.
func (a *adaptive) sweepPaths(held []wide.Float) {
	for state := range held {
		targets, probabilities := a.graph.Steps(state)
		for i, target := range targets {
			path := held[state].Mul(a.fractions[probabilities[i]])
			if held[target].Less(path) && (int(target) > state || !a.explored(int(target))) {
				held[target] = path
			}
		}
		if len(targets) > 0 {
			held[state] = wide.Float{}
		}
	}
}
