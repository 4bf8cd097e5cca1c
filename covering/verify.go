package covering

import (
	"context"
	"fmt"
)

// Coverage is what a table achieves.
type Coverage struct {
	Census
	Uncovered int      // possible combinations that no valid row holds
	Missing   [][]Pair // up to 20 of them
	Broken    []Breach // the rows that break constraints; they cover nothing
}

// A Breach is a row that the constraints rule out.
type Breach struct {
	Row         int      // its index
	Constraints []string // named for the first 20 such rows
}

// Complete reports whether the table is a covering array.
func (c *Coverage) Complete() bool { return c.Uncovered == 0 && len(c.Broken) == 0 }

// Verify measures the coverage of rows, whose cells may be Any. The strength is
// as in Options. It does not look for the required rows.
func Verify(ctx context.Context, m *Model, rows [][]int, strength int) (*Coverage, error) {
	p, err := newProblem(ctx, m, strength)
	if err != nil {
		return nil, err
	}
	return p.verify(ctx, rows)
}

func (p *problem) verify(ctx context.Context, rows [][]int) (*Coverage, error) {
	coverage := &Coverage{Census: p.Census}
	byLayer := make([][][]int, len(p.layers))
	for r, row := range rows {
		if err := p.model.validateRow(row); err != nil {
			return nil, fmt.Errorf("row %d: %w", r+1, err)
		}
		i, err := p.layerOf(row)
		if err != nil {
			return nil, err
		}
		if i >= 0 {
			byLayer[i] = append(byLayer[i], row)
			continue
		}
		breach := Breach{Row: r}
		if len(coverage.Broken) < maxExamples {
			if breach.Constraints, err = p.conflicting(ctx, row); err != nil {
				return nil, err
			}
		}
		coverage.Broken = append(coverage.Broken, breach)
	}
	missing := make([]bool, p.space.Count)
	for i, l := range p.layers {
		for _, set := range p.space.Sets {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for index := set.First; index < set.End; index++ {
				missing[index] = missing[index] || l.wanted[index]
			}
			for _, row := range byLayer[i] {
				if set.Filled(row) {
					index := set.Index(row)
					missing[index] = missing[index] && !l.wanted[index]
				}
			}
		}
	}
	coverage.Uncovered, coverage.Missing = p.list(func(index int32) bool { return missing[index] })
	return coverage, nil
}
