package search

import (
	"fmt"
	"slices"
	"strings"
)

// The usual values of Settings.
const (
	DefaultTemperature = 0.5
	DefaultEpsilon     = 0.1
)

// Settings are the parameters of the searches that draw at random. Each is
// taken as it stands: an Epsilon of 0 never draws.
type Settings struct {
	Seed        uint64
	Temperature float64 // for softmax
	Epsilon     float64 // for epsilon-greedy
}

// searches has every search that can be asked for by name.
var searches = []struct {
	name string
	make func(Settings) (Frontier, error)
}{
	{"dfs", func(Settings) (Frontier, error) { return DepthFirst(), nil }},
	{"bfs", func(Settings) (Frontier, error) { return BreadthFirst(), nil }},
	{"pfs", func(Settings) (Frontier, error) { return ProbabilityFirst(), nil }},
	{"random", func(s Settings) (Frontier, error) { return Random(s.Seed), nil }},
	{"softmax", func(s Settings) (Frontier, error) { return Softmax(s.Seed, s.Temperature) }},
	{"epsilon-greedy", func(s Settings) (Frontier, error) { return EpsilonGreedy(s.Seed, s.Epsilon) }},
	{"flow", func(Settings) (Frontier, error) { return Flow(), nil }},
}

// Names lists the searches that New knows.
func Names() (names []string) {
	for _, search := range searches {
		names = append(names, search.name)
	}
	return names
}

// New returns an unused frontier for the named search, or [Default] for "".
func New(name string, settings Settings) (Frontier, error) {
	if name == "" {
		return Default(), nil
	}
	if i := slices.Index(Names(), name); i >= 0 {
		return searches[i].make(settings)
	}
	return nil, fmt.Errorf("unknown search %q; choose from %s", name, strings.Join(Names(), ", "))
}
