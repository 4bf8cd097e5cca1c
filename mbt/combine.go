package mbt

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/odds/odds/covering"
)

const (
	// maxCombinations is the most events of one action that are listed in one state.
	maxCombinations = 1 << 16
	// repairSamples is how many random rows may stand in for the rows that a guard
	// rejects, where there are too many combinations to try them all.
	repairSamples = 1 << 12
)

// A rowSet chooses events of one action in one state. A row has, for each parameter,
// an index into its domain.
type rowSet struct {
	action  *action
	sizes   []int
	enabled func(row []int) bool
}

// count returns the number of combinations, or maxCombinations+1 if that is less.
func (r rowSet) count() int {
	count := 1
	for _, size := range r.sizes {
		count = min(count*size, maxCombinations+1)
	}
	return count
}

func (r rowSet) invalids(row []int) (count int) {
	for i, value := range row {
		if r.action.params[i].invalid(value) {
			count++
		}
	}
	return count
}

// all yields each enabled row in turn, in one slice.
func (r rowSet) all(yield func([]int) bool) {
	row := make([]int, len(r.sizes))
	for range r.count() {
		if r.invalids(row) <= 1 && r.enabled(row) && !yield(row) {
			return
		}
		for i := len(row) - 1; i >= 0; i-- {
			row[i] = (row[i] + 1) % r.sizes[i]
			if row[i] > 0 {
				break
			}
		}
	}
}

// sample yields enabled rows at random, the same each time.
func (r rowSet) sample(yield func([]int) bool) {
	random, row := rand.New(rand.NewPCG(0, 0)), make([]int, len(r.sizes))
	for range repairSamples {
		free := random.IntN(len(row)) // the one that may be invalid
		for i, size := range r.sizes {
			if p := &r.action.params[i]; i != free && p.domain == fixedDomain {
				size = p.valid
			}
			row[i] = random.IntN(size)
		}
		if r.enabled(row) && !yield(row) {
			return
		}
	}
}

// covering returns enabled rows that hold each combination of the values of strength
// parameters that any enabled row holds. A guard is opaque to package covering, so
// the combinations of the rows that it rejects are sought among the other rows.
func (r rowSet) covering(strength int) ([][]int, error) {
	if r.count() == 0 {
		return nil, nil
	}
	array, err := r.array(strength)
	if err != nil {
		return nil, err
	}
	rows := slices.DeleteFunc(slices.Clone(array), func(row []int) bool { return !r.enabled(row) })
	if len(rows) == len(array) {
		return rows, nil
	}
	others := r.all
	if r.count() > maxCombinations {
		others = r.sample
	}
	return r.complete(rows, others, strength), nil
}

// complete adds those of the others that hold a new combination.
func (r rowSet) complete(rows [][]int, others iter.Seq[[]int], strength int) [][]int {
	subsets := combin.Combinations(len(r.sizes), min(strength, len(r.sizes)))
	covered := map[[2]int]bool{}
	cover := func(row []int) (news bool) {
		invalid := r.invalids(row) > 0
		for s, subset := range subsets {
			key, counts := [2]int{s}, !invalid
			for _, i := range subset {
				key[1], counts = key[1]*r.sizes[i]+row[i], counts || r.action.params[i].invalid(row[i])
			}
			if counts && !covered[key] {
				covered[key], news = true, true
			}
		}
		return news
	}
	for _, row := range rows {
		cover(row)
	}
	for row := range others {
		if cover(row) {
			rows = append(rows, slices.Clone(row))
		}
	}
	return rows
}

// array returns a covering array that knows nothing of the guards.
func (r rowSet) array(strength int) ([][]int, error) {
	a, key := r.action, fmt.Sprint(strength, r.sizes)
	a.arraysMutex.Lock()
	defer a.arraysMutex.Unlock()
	if rows, ok := a.arrays[key]; ok {
		return rows, nil
	}
	model := new(covering.Model)
	for i, size := range r.sizes {
		parameter := covering.Parameter{Name: a.params[i].name}
		for value := range size {
			parameter.Values = append(parameter.Values, fmt.Sprint(value))
			parameter.Negative = append(parameter.Negative, a.params[i].invalid(value))
		}
		model.Parameters = append(model.Parameters, parameter)
	}
	for _, required := range a.required {
		row := slices.Repeat([]int{covering.Any}, len(r.sizes))
		for _, arg := range required {
			i := a.param(arg.Name)
			row[i] = slices.Index(a.params[i].values, arg.Value)
		}
		model.Require(row)
	}
	const work = 20_000_000 // a search of about 20 ms saves most of the rows that can be saved
	array, err := covering.Generate(context.Background(), model, covering.Options{Strength: strength, Work: work})
	if err != nil {
		return nil, err
	}
	if a.arrays == nil {
		a.arrays = map[string][][]int{}
	}
	a.arrays[key] = array.Rows
	return array.Rows, nil
}
