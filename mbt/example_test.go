package mbt_test

import (
	"context"
	"fmt"

	"github.com/odds/odds/mbt"
)

// A counter that wraps round too early is caught, and the failure is shrunk.
func Example() {
	type counter struct {
		Count int
		Asked bool
	}
	m := mbt.New("counter", counter{})
	m.Input("add", mbt.Range("n", 1, 3)).Do(func(s *counter, e mbt.Event) { s.Count = (s.Count + e.Int("n")) % 4 })
	m.Input("read").Do(func(s *counter, _ mbt.Event) { s.Asked = true })
	m.Output("count", mbt.Range("n", 0, 3)).
		When(func(s counter, _ mbt.Event) bool { return s.Asked }).
		Require(mbt.Rule{Name: "the count is the sum modulo 4"}, func(s counter, e mbt.Event) bool { return e.Int("n") == s.Count }).
		Do(func(s *counter, _ mbt.Event) { s.Asked = false })

	system := mbt.Func(func() func(mbt.Event) []mbt.Event {
		count := 0
		return func(input mbt.Event) []mbt.Event {
			if input.Action == "read" {
				return []mbt.Event{mbt.NewEvent("count", mbt.With("n", count))}
			}
			count = (count + input.Int("n")) % 3
			return nil
		}
	})

	three := mbt.Scenario{Steps: []mbt.Step{
		{Event: mbt.NewEvent("read")},
		{Event: mbt.NewEvent("add", mbt.With("n", 3))},
		{Event: mbt.NewEvent("read")},
	}}
	result, err := m.Run(context.Background(), mbt.Options{Scenarios: []mbt.Scenario{three}}, system)
	if err != nil {
		panic(err)
	}
	fmt.Print(result.Findings[0])
	// Output:
	// broken MUST: the count is the sum modulo 4
	//     1 -> add(n=3)
	//     2 -> read
	//     3 <- count(n=0)
	//          allowed: count(n=3)
	//   shrunk from 5 steps; recurs in 20 of 20 repeats
}
