package odds

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/label"
)

func (e *exploration) answerOutcomes(ctx context.Context, report *Report) error {
	if e.names.prism { // it has none, so with no property its size is the answer
		if len(e.properties) == 0 {
			report.Complete, report.Answered, report.sizeOnly = e.graph.Stopped() == nil, e.graph.Stopped() == nil, true
		}
		return nil
	}
	names, values, unexplored, err := e.distribution(ctx, false)
	if err == nil && e.Exact && unexplored.Upper == 0 {
		// If this is cut short, the intervals still stand.
		if exactNames, exactValues, _, exactErr := e.distribution(ctx, true); exactErr == nil {
			names, values = exactNames, exactValues
		} else if !ended(ctx, exactErr) {
			return exactErr
		}
	}
	if err != nil && !ended(ctx, err) {
		return err
	}
	complete := unexplored.Upper == 0
	precise := unexplored.Upper <= e.Precision && (complete || !e.Exact)
	report.Outcomes = make([]Outcome, len(names))
	for i, class := range naturalOrder(names) {
		report.Outcomes[i].name(e.outcomeKey(names[class]), names[class])
		report.Outcomes[i].Quantity = e.quantity(values[class])
		precise = precise && e.precise(values[class], complete)
	}
	if !complete {
		report.Unexplored = new(e.quantity(unexplored))
	}
	if len(e.properties) > 0 {
		return nil
	}
	if err == nil {
		e.summarise(ctx, names, values, unexplored, report)
	}
	if e.view.witnesses {
		e.witnessOutcomes(ctx, report)
	}
	report.Complete = complete
	if precise {
		return nil
	}
	return e.fallShort(ctx, report, complete, e.reachAtAll)
}

// outcomeName returns the name of a state's outcome among those of the chain.
func (e *exploration) outcomeName(state []byte) string {
	key := e.system.OutcomeKey(state)
	if !key.HasDetail() {
		return string(key)
	}
	return e.nameOutcomes().Of(key)
}

// outcomeKey undoes outcomeName.
func (e *exploration) outcomeKey(name string) outcome.Key {
	return cmp.Or(e.detailedKeys[name], outcome.Key(name))
}

func (e *exploration) nameOutcomes() outcome.Names {
	if e.outcomeNames != nil {
		return e.outcomeNames
	}
	var keys []outcome.Key
	for state := range e.eachWith(label.End) {
		bytes, _ := e.graph.State(state)
		keys = append(keys, e.system.OutcomeKey(bytes))
	}
	e.outcomeNames, e.detailedKeys = outcome.Name(slices.Values(keys)), map[string]outcome.Key{}
	for _, key := range keys {
		if key.HasDetail() {
			e.detailedKeys[e.outcomeNames.Of(key)] = key
		}
	}
	return e.outcomeNames
}

// distribution solves for every outcome at once.
func (e *exploration) distribution(ctx context.Context, exact bool) (names []string, values []dtmc.Value, unexplored dtmc.Value, err error) {
	return e.distributionBy(ctx, exact, e.outcomeName)
}

// distributionBy solves for every class of endings at once. With an error, it
// still returns true bounds.
func (e *exploration) distributionBy(ctx context.Context, exact bool, nameOf func(state []byte) string) (names []string, values []dtmc.Value, unexplored dtmc.Value, err error) {
	// Each outcome has an absorbing state to itself, but for "never returns".
	chain, most := e.model.Chain, 1
	for state := range chain.States() {
		if start := chain.RowStart[state]; chain.RowStart[state+1] > start && int(chain.Target[start]) == state {
			most++
		}
	}
	classes := make(map[string]int, most)
	classify := func(state int) int {
		bytes, _ := e.graph.State(state)
		name := nameOf(bytes)
		class, ok := classes[name]
		if !ok {
			class, names = len(names), append(names, name)
			classes[name] = class
		}
		return class
	}
	values, unexplored, err = chain.Absorption(ctx, e.model.Initial, most, classify, e.solver(exact))
	if values == nil {
		return nil, nil, dtmc.Value{Interval: dtmc.Interval{Upper: 1}}, err
	}
	return names, values, unexplored, err
}

// naturalOrder returns the indices of names, sorted as text in which numbers
// compare by value: -10, -2, 1.5, 10.
func naturalOrder(names []string) []int {
	type entry struct {
		key   string
		index int
	}
	entries := make([]entry, len(names))
	var key []byte
	for i, name := range names {
		key = appendNaturalKey(key[:0], name)
		entries[i] = entry{string(key), i}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if order := strings.Compare(a.key, b.key); order != 0 {
			return order
		}
		return cmp.Compare(names[a.index], names[b.index])
	})
	order := make([]int, len(names))
	for i, entry := range entries {
		order[i] = entry.index
	}
	return order
}

func appendNaturalKey(key []byte, name string) []byte {
	for i := 0; i < len(name); {
		length := numberLength(name, i)
		if length == 0 {
			key = append(key, name[i])
			i++
			continue
		}
		value, _ := strconv.ParseFloat(name[i:i+length], 64) // too large is infinite, which sorts well
		bits := math.Float64bits(value) ^ 1<<63
		if math.Signbit(value) {
			bits = ^math.Float64bits(value)
		}
		key = binary.BigEndian.AppendUint64(append(key, '0'), bits)
		i += length
	}
	return key
}

// numberLength measures the number at text[start], in the forms that %v prints.
func numberLength(text string, start int) int {
	// after skips a mark and the digits that follow, if both are there.
	after := func(at int, mark string) int {
		rest, ok := strings.CutPrefix(text[at:], mark)
		end := 0
		for ok && end < len(rest) && '0' <= rest[end] && rest[end] <= '9' {
			end++
		}
		if end == 0 {
			return at
		}
		return at + len(mark) + end
	}
	end := after(start, "")
	if end == start && (start == 0 || strings.IndexByte(" [{(:", text[start-1]) >= 0) {
		end = after(start, "-")
	}
	if end == start {
		return 0
	}
	end = after(end, ".")
	return max(after(end, "e+"), after(end, "e-")) - start
}
