package logic

import "slices"

// A literal is twice a variable, plus one if it is negated.
type literal int32

func (l literal) not() literal  { return l ^ 1 }
func (l literal) variable() int { return int(l >> 1) }

// A sat is a clause-learning solver with watched literals (Moskewicz et al.,
// "Chaff", 2001). It uses no floating point, so it acts alike on all machines.
type sat struct {
	isTrue  []bool        // by literal
	watches [][][]literal // by literal: the clauses that it leads or seconds
	level   []int32       // by variable
	reason  [][]literal   // by variable
	seen    []bool        // by variable
	trail   []literal
	marks   []int // where each level starts in the trail
	head    int
	refuted bool
	learnt  int
	work    *int64
}

func (s *sat) newLiteral() literal {
	s.isTrue, s.watches = append(s.isTrue, false, false), append(s.watches, nil, nil)
	s.level, s.reason, s.seen = append(s.level, 0), append(s.reason, nil), append(s.seen, false)
	return literal(len(s.isTrue) - 2)
}

// add takes a clause before any decision is made.
func (s *sat) add(clause ...literal) {
	if slices.ContainsFunc(clause, func(l literal) bool { return s.isTrue[l] }) {
		return
	}
	clause = slices.DeleteFunc(clause, func(l literal) bool { return s.isTrue[l.not()] })
	slices.Sort(clause)
	clause = slices.Compact(clause)
	switch len(clause) {
	case 0:
		s.refuted = true
	case 1:
		s.assign(clause[0], nil)
	default:
		s.watch(clause)
	}
}

func (s *sat) watch(clause []literal) {
	for _, l := range clause[:2] {
		s.watches[l] = append(s.watches[l], clause)
	}
}

func (s *sat) assign(l literal, reason []literal) {
	s.isTrue[l] = true
	s.level[l.variable()], s.reason[l.variable()] = int32(len(s.marks)), reason
	s.trail = append(s.trail, l)
}

func (s *sat) decide(l literal) {
	s.marks = append(s.marks, len(s.trail))
	s.assign(l, nil)
}

func (s *sat) backtrack(level int) {
	if level >= len(s.marks) {
		return
	}
	s.head = s.marks[level]
	for _, l := range s.trail[s.head:] {
		s.isTrue[l] = false
	}
	s.trail, s.marks = s.trail[:s.head], s.marks[:level]
}

// propagate returns a clause that has become false, or nil.
func (s *sat) propagate() []literal {
	for ; s.head < len(s.trail); s.head++ {
		lost := s.trail[s.head].not()
		watching := s.watches[lost]
		*s.work += int64(8 + 6*len(watching))
		kept := watching[:0]
	clauses:
		for i, clause := range watching {
			if clause[0] == lost {
				clause[0], clause[1] = clause[1], lost
			}
			if !s.isTrue[clause[0]] {
				for j := 2; j < len(clause); j++ {
					if l := clause[j]; !s.isTrue[l.not()] {
						clause[1], clause[j] = l, lost
						s.watches[l] = append(s.watches[l], clause)
						continue clauses
					}
				}
				if s.isTrue[clause[0].not()] {
					s.watches[lost] = append(kept, watching[i:]...)
					return clause
				}
				s.assign(clause[0], clause)
			}
			kept = append(kept, clause)
		}
		s.watches[lost] = kept
	}
	return nil
}

// learn resolves a conflict back to its first unique implication point, and
// jumps to the level where the new clause forces a literal.
func (s *sat) learn(conflict []literal) {
	clause, open, at := []literal{0}, 0, len(s.trail)
	for {
		for _, l := range conflict {
			if v := l.variable(); !s.seen[v] && s.level[v] > 0 {
				s.seen[v] = true
				if int(s.level[v]) == len(s.marks) {
					open++
				} else {
					clause = append(clause, l)
				}
			}
		}
		for at--; !s.seen[s.trail[at].variable()]; {
			at--
		}
		v := s.trail[at].variable()
		s.seen[v] = false
		open--
		if open == 0 {
			break
		}
		conflict = s.reason[v][1:]
	}
	clause[0] = s.trail[at].not()
	level := 0
	for i := 1; i < len(clause); i++ {
		v := clause[i].variable()
		s.seen[v] = false
		if int(s.level[v]) > level {
			level = int(s.level[v])
			clause[1], clause[i] = clause[i], clause[1]
		}
	}
	s.backtrack(level)
	if len(clause) > 1 {
		s.watch(clause)
		s.learnt++
	}
	s.assign(clause[0], clause)
}
