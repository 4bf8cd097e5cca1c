package tuples

import (
	"math/rand/v2"
	"slices"

	"github.com/odds/odds/covering/internal/logic"
)

// maxWitnesses bounds the valid rows remembered for each component.
const maxWitnesses = 4096

// Possible reports, for each tuple, whether some valid row holds it. The
// constraints must allow at least one row.
func (s *Space) Possible(solver *logic.Solver) ([]bool, error) {
	possible := slices.Repeat([]bool{true}, s.Count)
	if solver.Free() {
		return possible, nil
	}
	n := len(s.Sizes)
	p := prover{
		sizes: s.Sizes, solver: solver, random: rand.New(rand.NewPCG(0, 0)),
		witnesses: NewRowIndex(s.Sizes), found: make([]int, n), known: map[string][]bool{},
		fixed: logic.Blank(n), row: make([]int, n),
	}
	row := make([]int, n)
	var cells []Cell
	for _, set := range s.Sets {
		if err := solver.Err(); err != nil {
			return nil, err
		}
		// A tuple is possible if its part in each component is.
		for _, columns := range p.parts(set) {
			part := newSet(s.Sizes, columns, 0)
			verdicts := p.verdicts(part, len(columns) < len(set.Terms))
			if !slices.Contains(verdicts, false) {
				continue
			}
			for i := set.First; i < set.End; i++ {
				cells = set.Cells(i, cells[:0])
				for _, cell := range cells {
					row[cell.Column] = int(cell.Value)
				}
				possible[i] = possible[i] && verdicts[part.Index(row)]
			}
		}
	}
	return possible, solver.Err()
}

// A prover asks the solver only about tuples that no earlier answer holds.
type prover struct {
	sizes      []int
	solver     *logic.Solver
	random     *rand.Rand
	witnesses  RowIndex
	found      []int // witnesses, by component
	known      map[string][]bool
	fixed, row []int
}

func (p *prover) parts(set Set) [][]int {
	var parts [][]int
	for _, term := range set.Terms {
		c := int(term.Column)
		component := p.solver.Component(c)
		if i := slices.IndexFunc(parts, func(part []int) bool { return p.solver.Component(part[0]) == component }); i >= 0 {
			parts[i] = append(parts[i], c)
		} else if component >= 0 {
			parts = append(parts, []int{c})
		}
	}
	return parts
}

func (p *prover) verdicts(part Set, recurs bool) []bool {
	key := part.key()
	if verdicts, ok := p.known[key]; ok {
		return verdicts
	}
	verdicts := make([]bool, part.End)
	var cells []Cell
	for i := range part.End {
		cells = part.Cells(i, cells[:0])
		verdicts[i] = p.witnesses.Holds(cells) || p.prove(cells)
	}
	if recurs {
		p.known[key] = verdicts
	}
	return verdicts
}

func (p *prover) prove(cells []Cell) bool {
	component := p.solver.Component(int(cells[0].Column))
	for _, cell := range cells {
		p.fixed[cell.Column] = int(cell.Value)
	}
	proved := p.solver.CompleteComponent(component, p.fixed, p.row)
	for _, cell := range cells {
		p.fixed[cell.Column] = logic.Any
	}
	if proved && p.found[component] < maxWitnesses {
		for _, c := range p.solver.Linked(component) {
			p.witnesses[c][p.row[c]].Add(p.found[component])
			p.row[c] = p.random.IntN(p.sizes[c]) // unlike witnesses prove more
		}
		p.found[component]++
	}
	return proved
}
