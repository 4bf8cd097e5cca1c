package sweep

import (
	"errors"
	"fmt"
	"go/constant"
	"go/token"
	"iter"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/program"
)

const maxGridPoints = 1_000_000

// A Grid gives each of some constants a value or a range of them.
type Grid struct {
	// Where, if not empty, keeps only the points at which this Go expression is
	// true. It has the scope of the call, and must not draw.
	Where string

	axes   []axis
	ranged bool
}

type axis struct {
	name  string
	count int
	at    func(i int) constant.Value
}

var (
	assignment = regexp.MustCompile("^\\s*([^=,\\s]+)\\s*=\\s*(\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`|[^,]*?)\\s*(?:,|$)")
	integer    = regexp.MustCompile(`^[-+]?(\d[\d_]*|0[xXbBoO][\da-fA-F_]+)$`)
	hugeScale  = regexp.MustCompile(`[eEpP][-+]?[\d_]{5,}$`)
)

// ParseGrid reads lists such as n=9:2:99,k=1:3,p=1/3,name="a". A range is
// FIRST:LAST or FIRST:STEP:LAST, and its arithmetic is exact.
func ParseGrid(lists ...string) (*Grid, error) {
	g, points := &Grid{}, 1
	for _, list := range lists {
		for rest := list; ; {
			match := assignment.FindStringSubmatch(rest)
			if match == nil || !token.IsIdentifier(match[1]) {
				return nil, fmt.Errorf("--const '%s': expected NAME=VALUE or NAME=FIRST:STEP:LAST, separated by commas", list)
			}
			a, err := g.parseAxis(match[1], match[2])
			if err != nil {
				return nil, fmt.Errorf("--const %s=%s: %w", match[1], match[2], err)
			}
			if a.count > maxGridPoints/points {
				return nil, fmt.Errorf("--const: the ranges make more than %d combinations", maxGridPoints)
			}
			g.axes, points = append(g.axes, a), points*a.count
			rest = rest[len(match[0]):]
			if rest == "" {
				break
			}
		}
	}
	return g, nil
}

func (g *Grid) parseAxis(name, text string) (axis, error) {
	if slices.ContainsFunc(g.axes, func(a axis) bool { return a.name == name }) {
		return axis{}, fmt.Errorf("%s is given twice", name)
	}
	if text == "true" || text == "false" {
		return axis{name, 1, func(int) constant.Value { return constant.MakeBool(text == "true") }}, nil
	}
	if unquoted, err := strconv.Unquote(text); err == nil && text[0] != '\'' {
		return axis{name, 1, func(int) constant.Value { return constant.MakeString(unquoted) }}, nil
	}
	var numbers []*big.Rat
	whole := true
	for part := range strings.SplitSeq(text, ":") {
		part = strings.TrimSpace(part)
		number, ok := new(big.Rat), integer.MatchString(part) || !hugeScale.MatchString(part)
		if ok {
			_, ok = number.SetString(part)
		}
		if !ok || len(numbers) == 3 {
			return axis{}, errors.New(`a value is a number, a range FIRST:STEP:LAST, true, false or a "string"`)
		}
		numbers, whole = append(numbers, number), whole && integer.MatchString(part)
	}
	first, step, last := numbers[0], big.NewRat(1, 1), numbers[len(numbers)-1]
	if len(numbers) == 3 {
		step = numbers[1]
	}
	if step.Sign() == 0 {
		return axis{}, errors.New("the step is 0")
	}
	steps := new(big.Rat).Sub(last, first)
	if steps.Quo(steps, step).Sign() < 0 {
		return axis{}, errors.New("the range is empty; it is written FIRST:STEP:LAST")
	}
	count := maxGridPoints + 1
	if steps.Cmp(big.NewRat(maxGridPoints, 1)) < 0 {
		count = int(new(big.Int).Quo(steps.Num(), steps.Denom()).Int64()) + 1
	}
	g.ranged = g.ranged || len(numbers) > 1
	return axis{name, count, func(i int) constant.Value {
		value := big.NewRat(int64(i), 1)
		value.Add(first, value.Mul(value, step))
		if whole {
			return constant.Make(value.Num())
		}
		return constant.Make(value)
	}}, nil
}

// Single returns the constants of a grid that has no range and no Where.
func (g *Grid) Single() ([]program.Constant, bool) {
	if g.ranged || g.Where != "" {
		return nil, false
	}
	return slices.Collect(g.points())[0], true
}

// points yields every combination, with the last constant changing fastest.
func (g *Grid) points() iter.Seq[[]program.Constant] {
	return func(yield func([]program.Constant) bool) {
		for n := 0; ; n++ {
			point, rest := make([]program.Constant, len(g.axes)), n
			for i, a := range slices.Backward(g.axes) {
				point[i], rest = program.Constant{Name: a.name, Value: a.at(rest % a.count)}, rest/a.count
			}
			if rest > 0 || !yield(point) {
				return
			}
		}
	}
}
