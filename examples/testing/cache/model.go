// Package cache tests a cache that evicts at random. The model gives each victim the
// same weight, so a biased choice fails although every single reply is allowed.
package cache

import (
	"slices"

	"github.com/odds/odds/mbt"
)

const capacity = 3

// State is what a cache holds, and the call that it has yet to answer.
type State struct {
	Keys   []string // the oldest first
	Values map[string]int
	Call   string
	Key    string
}

func (s *State) remove(key string) {
	s.Keys = slices.DeleteFunc(s.Keys, func(other string) bool { return other == key })
	delete(s.Values, key)
}

// Model describes a Cache of three entries.
func Model() *mbt.Model[State] {
	m := mbt.New("cache", State{})
	key, value := mbt.Values("key", "a", "b", "c", "d"), mbt.Range("value", 1, 2)

	m.Input("put", key, value).Do(func(s *State, e mbt.Event) {
		if !slices.Contains(s.Keys, e.Text("key")) {
			s.Keys = append(s.Keys, e.Text("key"))
		}
		s.Call, s.Values[e.Text("key")] = "put", e.Int("value")
	})
	m.Input("get", key).Do(func(s *State, e mbt.Event) { s.Call, s.Key = "get", e.Text("key") })
	m.Input("delete", key).Do(func(s *State, e mbt.Event) { s.remove(e.Text("key")) })

	answered := func(s *State, _ mbt.Event) { s.Call, s.Key = "", "" }
	m.Output("stored").Do(answered).
		When(func(s State, _ mbt.Event) bool { return s.Call == "put" && len(s.Keys) <= capacity })
	m.Output("evicted", mbt.From("key", func(s State) []string { return s.Keys[:min(len(s.Keys), capacity)] })).
		When(func(s State, _ mbt.Event) bool { return len(s.Keys) > capacity }).
		Weight(1).
		Do(answered).Do(func(s *State, e mbt.Event) { s.remove(e.Text("key")) })
	m.Output("miss").Do(answered).
		When(func(s State, _ mbt.Event) bool { return s.Call == "get" && s.Values[s.Key] == 0 })
	m.Output("hit", value).Do(answered).
		When(func(s State, _ mbt.Event) bool { return s.Call == "get" && s.Values[s.Key] != 0 }).
		Require(mbt.Rule{Name: "a hit gives the last value put"},
			func(s State, e mbt.Event) bool { return e.Int("value") == s.Values[s.Key] })
	return m
}
