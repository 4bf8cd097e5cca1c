package explicit

import (
	"cmp"
	"maps"
	"math/big"
	"regexp"
	"slices"

	"github.com/odds/odds/internal/sys/textfile"
)

// A structure is a reward structure. Its maps leave out zeros.
type structure struct {
	name        string
	states      map[int]*big.Rat
	transitions map[int]*big.Rat // by index in Chain.transitions
	// ambiguity is an error only for those who ask for the structure.
	ambiguity error
}

var structureName = regexp.MustCompile(`^Reward structure:?\s*"([^"]+)"`)

// readRewards checks what the two kinds of file share, and shows visit the
// states and the amount on each line.
func (c *Chain) readRewards(r *reader, s *structure, ends int, visit func(states []int, amount *big.Rat) error) error {
	states, count, err := r.header(`"states nonzeros"`)
	if err != nil {
		return err
	} else if states != c.States() {
		return r.Errorf("the header claims %d states, but %s has %d", states, c.file, c.States())
	}
	for _, comment := range r.comments {
		if match := structureName.FindStringSubmatch(comment); match != nil {
			if err := textfile.Check(match[1]); err != nil {
				return r.Errorf("the name of the reward structure: %w", err)
			}
			if s.name != "" && s.name != match[1] {
				return r.Errorf("the reward structure is named %q here, but %q before", match[1], s.name)
			}
			s.name = match[1]
		}
	}
	header, lines, at := r.Line, 0, make([]int, ends)
	var numbers numberTable
	var amounts []*big.Rat
	for ; r.next(); lines++ {
		fields := r.split(r.text)
		if len(fields) != ends+1 {
			return r.malformed([...]string{1: `"state reward"`, 2: `"source target reward"`}[ends])
		}
		for i := range at {
			if at[i], err = c.state(r, fields[i]); err != nil {
				return err
			}
		}
		amount, err := numbers.read(r, fields[ends], "reward")
		if err != nil {
			return err
		} else if int(amount) == len(amounts) {
			amounts = append(amounts, numbers.values[amount].Rat())
		}
		if err := visit(at, amounts[amount]); err != nil {
			return err
		}
	}
	if lines != count {
		return header.Errorf("the header claims %d rewards, but the file has %d", count, lines)
	}
	return nil
}

func isZero(_ int, amount *big.Rat) bool { return amount.Sign() == 0 }

func (c *Chain) readStateRewards(r *reader, s *structure) error {
	s.states = map[int]*big.Rat{}
	defer maps.DeleteFunc(s.states, isZero)
	return c.readRewards(r, s, 1, func(at []int, amount *big.Rat) error {
		if s.states[at[0]] != nil {
			return r.Errorf("state %d is listed twice", at[0]+c.first)
		}
		s.states[at[0]] = amount
		return nil
	})
}

// between returns the range of c.transitions that leads from one state to another.
func (c *Chain) between(from, to int) (start, end int) {
	find := func(target int) int {
		i, _ := slices.BinarySearchFunc(c.row(from), target, func(t transition, target int) int { return cmp.Compare(int(t.target), target) })
		return int(c.rowStart[from]) + i
	}
	return find(to), find(to + 1)
}

// readTransitionRewards matches the lines for a repeated pair of states with its
// transitions, in order. PRISM leaves out zeros and names no action, so with
// fewer lines than transitions there is no telling which of them earn.
func (c *Chain) readTransitionRewards(r *reader, s *structure) error {
	type pair struct{ from, to, line, filled int }
	repeated := map[int]*pair{} // by the first transition
	s.transitions = map[int]*big.Rat{}
	defer maps.DeleteFunc(s.transitions, isZero)
	err := c.readRewards(r, s, 2, func(at []int, amount *big.Rat) error {
		start, end := c.between(at[0], at[1])
		if start == end {
			return r.Errorf("%s has no transition from %d to %d", c.file, at[0]+c.first, at[1]+c.first)
		}
		if end-start > 1 {
			if repeated[start] == nil {
				repeated[start] = &pair{at[0], at[1], r.Number, 0}
			}
			p := repeated[start]
			start, p.filled = min(start+p.filled, end-1), p.filled+1
		}
		if earlier := s.transitions[start]; earlier != nil && earlier.Cmp(amount) != 0 {
			return r.Errorf("the transition from %d to %d has another reward on an earlier line", at[0]+c.first, at[1]+c.first)
		}
		s.transitions[start] = amount
		return nil
	})
	for _, first := range slices.Sorted(maps.Keys(repeated)) {
		p := repeated[first]
		if start, end := c.between(p.from, p.to); p.filled < end-start {
			r.Number = p.line
			s.ambiguity = r.Errorf("%s has %d transitions from %d to %d, and it is unclear which earn this reward; "+
				"give each a line, with 0 for none, or export with prism -hybrid -exportmodel m.all:actions=false",
				c.file, end-start, p.from+c.first, p.to+c.first)
			break
		}
	}
	return err
}
