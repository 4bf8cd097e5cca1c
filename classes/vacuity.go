package classes

import (
	"context"
	"fmt"
	"strings"

	"github.com/odds/odds/classes/internal/model"
	"github.com/odds/odds/internal/show"
)

// Neighbours are two classes that follow each other in the model, and that gave
// equivalent outputs in every row when one took the place of the other.
type Neighbours struct {
	Parameters []string  `json:"parameters"`
	Classes    [2]string `json:"classes"`
}

func (n Neighbours) note() string {
	return fmt.Sprintf("classes %s and %s of %s never gave different outputs: they may be one class, the code may lack a case, or no row may reach it",
		show.Escape(n.Classes[0]), show.Escape(n.Classes[1]), strings.Join(n.Parameters, ","))
}

// requireDifferentOutputs refuses a run that a program could pass by ignoring its input.
func (t *tester) requireDifferentOutputs(ctx context.Context, verdicts []verdict) error {
	outputs := make([]Output, len(verdicts))
	for i, v := range verdicts {
		outputs[i] = v.first.Output
	}
	if conflict, err := t.conflict(ctx, outputs); conflict != nil || err != nil {
		return err
	}
	return fmt.Errorf("every row gives the same output, so nothing was tested; check that the program reads its input, or raise the primary strength\n%s",
		strings.TrimRight(t.withCommand(*verdicts[0].first).describe(0), "\n"))
}

// indistinct probes each pair of neighbours, since few rows of a covering array
// differ in just one class.
func (t *tester) indistinct(ctx context.Context, verdicts []verdict) ([]Neighbours, error) {
	type boundary struct {
		group, class int
		seen         bool
	}
	var boundaries []boundary
	for i, g := range t.model.groups {
		for class := range len(g.Classes) - 1 {
			boundaries = append(boundaries, boundary{group: i, class: class})
		}
	}
	err := t.each(ctx, len(boundaries), func(ctx context.Context, i int) (err error) {
		b := &boundaries[i]
		b.seen, err = t.everDiffer(ctx, verdicts, b.group, b.class)
		return err
	})
	found := []Neighbours{}
	for _, b := range boundaries {
		if g := t.model.groups[b.group]; !b.seen && err == nil {
			found = append(found, Neighbours{g.Names, [2]string{g.Classes[b.class].Name, g.Classes[b.class+1].Name}})
		}
	}
	return found, err
}

// everDiffer takes each row that has class or the next, and tries it with the other.
func (t *tester) everDiffer(ctx context.Context, verdicts []verdict, group, class int) (bool, error) {
	g := t.model.groups[group]
	tried := map[string]bool{}
	for _, v := range verdicts {
		side := v.row.picks[group] - class
		if side != 0 && side != 1 {
			continue
		}
		in := v.first.Input.with(g.First, g.Classes[class+1-side].Points[0]...)
		rest := model.Key(in.with(g.First, g.Classes[class].Points[0]...).values)
		if tried[rest] {
			continue
		}
		tried[rest] = true
		other, err := t.observe(ctx, in)
		if isUndecided(err) {
			return true, nil // nothing can be said against the boundary
		} else if err != nil {
			return false, err
		}
		if differ, err := t.differ(ctx, v.first.Output, other.Output); differ || err != nil {
			return differ, err
		}
	}
	return false, nil
}
