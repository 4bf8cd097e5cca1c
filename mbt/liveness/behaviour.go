package liveness

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/odds/odds/explorer"
)

// Dummy is the action that pads a run which ends, or shows nothing more. No
// atom holds of it.
const Dummy = "(end)"

const defaultMaxStates = 1_000_000

// Options steer Explore.
type Options struct {
	Abstraction
	// MaxStates limits the system, and each automaton that is built from it. The
	// default is 1,000,000.
	MaxStates int
}

// A Behaviour is the set of runs of a system, seen through an abstraction. It is
// safe for concurrent use.
type Behaviour struct {
	mapping   mapping
	maxStates int
	states    int
	declared  bool     // names is the whole alphabet, and not only what happens
	names     []string // of the system's actions, sorted
	unseen    []string // names that no trace shows, and the abstraction leaves
	thinned   []string // abstract names that lack some combinations of their parameters
	actions   []string // the abstract ones, by letter

	// fair accepts the abstract prefixes, and is deterministic. all also pads the
	// runs that stay hidden for ever although they need not.
	fair, all *graph

	witness *Witness
	notes   []string
}

// Explore finds the behaviour of a finite system. Its actions must be named, as
// name or name(parameters), except for the self-loop of a state where a run ends.
//
// If the system has a method Actions() []string that lists all its names, any
// other name in the abstraction or in a property is an error. Otherwise a name
// that never happens only gets a note. If it has a method Hidden() []string,
// those are actions that no trace shows, and a Monitor needs them hidden. If it has
// a method Thinned() []string, those lack some combinations; see [ErrLeftOut].
func Explore(ctx context.Context, system explorer.System, options Options) (*Behaviour, error) {
	if options.MaxStates < 0 {
		return nil, fmt.Errorf("MaxStates is %d, and cannot be negative", options.MaxStates)
	}
	m, err := options.mapping()
	if err != nil {
		return nil, err
	}
	b := &Behaviour{mapping: m, maxStates: min(cmp.Or(options.MaxStates, defaultMaxStates), math.MaxInt32/2)}
	concrete, err := readSystem(ctx, system, b.maxStates)
	if err != nil {
		return nil, err
	}
	b.states = concrete.states
	if err := b.learnNames(system, concrete.actions[1:]); err != nil {
		return nil, err
	}
	if concrete.ends {
		b.notes = append(b.notes, "some runs end; they are padded with the dummy action "+Dummy)
	}
	if len(m) == 0 {
		b.actions, b.fair, b.all = concrete.actions, concrete.graph, concrete.graph
		return b, nil
	}
	if err := b.abstract(ctx, concrete); err != nil {
		return nil, err
	}
	return b, nil
}

// States returns the number of states of the system.
func (b *Behaviour) States() int { return b.states }

// Notes returns what a reader of any verdict on this behaviour should know.
func (b *Behaviour) Notes() []string { return slices.Clone(b.notes) }

func (b *Behaviour) budget(ctx context.Context, job string) *budget {
	return &budget{ctx: ctx, job: job, maxStates: b.maxStates}
}

func (b *Behaviour) learnNames(system explorer.System, happening []string) error {
	if alphabet, ok := system.(interface{ Actions() []string }); ok {
		b.declared, happening = true, slices.Concat(happening, alphabet.Actions())
	}
	if hiding, ok := system.(interface{ Hidden() []string }); ok {
		for _, name := range hiding.Hidden() {
			if _, visible := b.mapping.apply(name); visible {
				b.unseen = append(b.unseen, name)
			}
		}
	}
	if thin, ok := system.(interface{ Thinned() []string }); ok {
		b.thinned = b.mapping.images(thin.Thinned())
	}
	for _, action := range happening {
		b.names = append(b.names, nameOf(action))
	}
	slices.Sort(b.names)
	b.names = slices.Compact(b.names)
	for _, name := range b.mapping.names() {
		if _, known := slices.BinarySearch(b.names, name); known {
			continue
		}
		if b.declared {
			return fmt.Errorf("the abstraction names %q, which is no action of the model%s", name, hint(name, b.names))
		}
		b.notes = append(b.notes, fmt.Sprintf("the abstraction names %q, which never happens%s", name, hint(name, b.names)))
	}
	return nil
}

// abstract builds the automata of the image of a language.
func (b *Behaviour) abstract(ctx context.Context, concrete *language) error {
	var letters numbering[string]
	image := make([]letter, len(concrete.actions))
	for i, action := range concrete.actions {
		image[i] = hidden
		if abstract, visible := b.mapping.apply(action); visible {
			image[i] = letter(letters.of(abstract))
		}
	}
	b.actions = letters.keys

	unseen := concrete.filter(func(_ int32, e edge) bool { return image[e.letter] == hidden }).components()
	canShow := unseen.reaching(func(state int32) bool { return len(unseen.graph.row(state)) < len(concrete.row(state)) })
	padded := padAt(concrete.graph, func(state int32) bool { return !canShow[state] })
	if slices.Contains(canShow, false) {
		b.notes = append(b.notes, "some runs come to where every further action is hidden; they are padded with the dummy action "+Dummy)
	}

	s := newSubsets(b.budget(ctx, "the abstraction"), padded, image)
	fair, sets, err := unfold(s.budget, []set{s.closure(0)}, s.expand)
	if err != nil {
		return err
	}
	mayStayHidden := make([]bool, padded.len())
	for state := range int32(concrete.len()) {
		mayStayHidden[state] = canShow[state] && unseen.onCycle(state)
	}
	b.fair, b.all = fair, fair
	if slices.Contains(mayStayHidden, true) {
		b.all = padAt(fair, func(state int32) bool {
			return slices.ContainsFunc(slices.Collect(sets[state].all()), func(member int32) bool { return mayStayHidden[member] })
		})
		b.notes = append(b.notes, "some runs stay hidden for ever although they need not; they are padded with the dummy action "+
			Dummy+" for the verdict on every run, and left out within fairness")
	}
	return b.findWitness(ctx, padded, concrete.actions, image)
}

// padAt lets runs end at some states of a deterministic graph. It adds a last
// state, where only the dummy action happens.
func padAt(g *graph, ends func(state int32) bool) *graph {
	padded, sink := newGraph(), int32(g.len())
	for state := range sink {
		if _, already := g.follow(state, dummy); !already && ends(state) {
			padded.add(dummy, sink)
		}
		padded.edges = append(padded.edges, g.row(state)...)
		padded.endRow()
	}
	padded.add(dummy, sink)
	padded.endRow()
	return padded
}

func actionsOf(word []letter, actions []string) []string {
	names := make([]string, len(word))
	for i, l := range word {
		names[i] = actions[l]
	}
	return names
}
