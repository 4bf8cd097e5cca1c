package odds

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/suggest"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/label"
)

var builtInLabels = []string{label.Init, label.Deadlock, label.End, label.Panicked, label.Unexplored}

// A job is one call of Check, Explore or Export, with its names resolved.
type job struct {
	Options
	*Model
	names    vocabulary // the target's, and those of Options
	start    time.Time
	baseHeap int64
	vector   *vectorSource // nil unless every state's value is wanted
}

func (m *Model) newJob(options Options) (*job, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if model, ok := m.target.(*prismTarget); ok {
		if err := model.adapt(&options); err != nil {
			return nil, err
		}
	}
	if options.MaxMemory > 0 {
		runtime.GC() // the loader's garbage could dwarf a small budget
	}
	j := &job{Options: options.withDefaults(), Model: m, names: *m.target.names(), start: time.Now(), baseHeap: budget.HeapBytes()}
	j.names.Labels, j.names.Rewards = slices.Clip(j.names.Labels), slices.Clip(j.names.Rewards)
	variables := slices.Clone(j.Watch)
	for _, custom := range j.Labels {
		if custom.Name == "" || custom.Holds == nil {
			return nil, errors.New("a custom label needs a name and a function")
		}
		if slices.Contains(j.names.Labels, custom.Name) {
			return nil, fmt.Errorf("there is already a label called %q", custom.Name)
		}
		j.names.Labels, variables = append(j.names.Labels, custom.Name), append(variables, custom.Variables...)
	}
	for _, name := range variables {
		if err := j.names.checkVariable(name); err != nil {
			return nil, fmt.Errorf("cannot watch %s: %w", Escape(name), err)
		}
	}
	return j, nil
}

func (j *job) budget() budget.Budget {
	return budget.Budget{Start: j.start, Time: j.MaxTime, BaseHeap: j.baseHeap, Memory: j.MaxMemory}
}

func (v *vocabulary) checkVariable(name string) error {
	var known []string
	for _, variable := range v.Variables {
		known = append(known, variable.Name)
	}
	if slices.Contains(known, name) {
		return nil
	}
	if v.Lookup != nil {
		if _, found, err := v.Lookup(name); found || err != nil {
			return err
		}
	}
	return errors.New("there is no such variable" + suggest.Hint(name, known))
}

// parse reads the properties. If the target makes names as it runs, a name that
// is unknown is taken to be one of those.
func (j *job) parse() ([]*logic.Property, error) {
	for {
		properties, err := j.parseInScope()
		var unknown *logic.UnknownNameError
		if !j.names.open || !errors.As(err, &unknown) {
			return properties, err
		}
		known := &j.names.Labels
		if unknown.Reward {
			known = &j.names.Rewards
		}
		if slices.Contains(*known, unknown.Name) {
			return nil, err
		}
		*known, j.names.guessed = append(*known, unknown.Name), append(j.names.guessed, unknown.Name)
	}
}

func (j *job) parseInScope() ([]*logic.Property, error) {
	properties, err := j.File.Properties(j.names.Scope, j.Picks...)
	if err != nil {
		return nil, err
	}
	for _, text := range j.Properties {
		p, err := j.File.Parse(text, j.names.Scope)
		if err != nil {
			return nil, err
		}
		properties = append(properties, p)
	}
	return properties, nil
}

// A group is the properties that one chain answers. With none, the chain is
// for the outcomes, or to be handed out.
type group struct {
	*job
	view       view
	properties []*logic.Property
	places     []int       // of each property, among all of the job's
	labels     []string    // all that are not built in; view has the target's
	answering  bool        // the chain is explored for answers, and not to be handed out
	outcomes   bool        // the report lists them
	cache      *dtmc.Cache // while its answers are being found
}

// solver returns the options for solving the group's chain.
func (g *group) solver(exact bool) dtmc.Options {
	return dtmc.Options{Precision: g.Precision, Exact: exact, Workers: cmp.Or(g.Workers, runtime.GOMAXPROCS(0)), Cache: g.cache}
}

// wholeGroup shows the given labels, the custom ones and the watched variables.
func (j *job) wholeGroup(labels []string) *group {
	g := &group{job: j, outcomes: true, view: view{listResults: true}}
	for _, name := range labels {
		g.addLabel(name)
	}
	for _, custom := range j.Labels {
		g.addLabel(custom.Name)
	}
	g.watchWhole(j.Watch)
	return g
}

var printsStates = regexp.MustCompile(`\bfilter\s*\(\s*print`)

// groups puts properties together only if they need the same things. What a
// chain shows decides its steps, its size and what is refused, so any more
// sharing would let one property change the answer to another.
func (j *job) groups(properties []*logic.Property) []*group {
	var groups []*group
	byNeeds := map[string]*group{}
	for i, p := range properties {
		alone := &group{job: j}
		alone.add(p, i)
		if key := alone.needs(); byNeeds[key] != nil {
			byNeeds[key].add(p, i)
		} else {
			byNeeds[key], groups = alone, append(groups, alone)
		}
	}
	return groups
}

func (g *group) add(p *logic.Property, place int) {
	g.properties, g.places = append(g.properties, p), append(g.places, place)
	needs := p.Needs()
	g.view.cutPayingLoops = !needs.StepAmounts && (g.view.cutPayingLoops || len(g.properties) == 1)
	for _, watch := range logic.Watches(g.properties...) {
		w := g.watch(watch.Name)
		w.Cuts, w.Whole = watch.Cuts, w.Whole || watch.Whole
	}
	for _, name := range needs.Labels {
		g.addLabel(name)
	}
	for _, index := range needs.Rewards {
		g.view.rewards = insert(g.view.rewards, g.names.Rewards[index])
	}
	if printsStates.MatchString(p.String()) || g.vector != nil {
		g.watchWhole(g.Watch)
		for i, watch := range g.view.watches { // to show their values; an outcome shows a result
			g.view.watches[i].Whole = watch.Whole || !g.isResult(watch.Name)
		}
	}
}

func (j *job) isResult(name string) bool {
	return slices.ContainsFunc(j.names.results, func(result label.Variable) bool { return result.Name == name })
}

// needs describes a group of one property.
func (g *group) needs() string {
	if g.names.prism {
		return "" // its states show everything
	}
	key := fmt.Sprintf("%q %q %t", g.labels, g.view.rewards, g.view.cutPayingLoops)
	alone := g.properties[0].Needs().Alone || g.countsSteps(g.properties[0])
	if alone {
		key += " alone"
	}
	for _, watch := range g.view.watches {
		if alone {
			key += fmt.Sprint(" ", watch)
		} else if !g.isResult(watch.Name) {
			key += " " + watch.Name
		}
	}
	return key
}

func (j *job) countsSteps(p *logic.Property) bool {
	needs := p.Needs()
	return needs.Steps || slices.ContainsFunc(needs.Rewards, func(index int) bool { return j.names.rewards[j.names.Rewards[index]].inStates })
}

func (g *group) addLabel(name string) {
	if slices.Contains(builtInLabels, name) {
		return
	}
	g.labels = insert(g.labels, name)
	if g.custom(name) != nil {
		g.watchWhole(g.custom(name).Variables)
	} else {
		g.view.labels = insert(g.view.labels, name)
	}
}

func (j *job) custom(name string) *CustomLabel {
	if i := slices.IndexFunc(j.Labels, func(custom CustomLabel) bool { return custom.Name == name }); i >= 0 {
		return &j.Labels[i]
	}
	return nil
}

func (g *group) watchWhole(names []string) {
	for _, name := range names {
		g.watch(name).Whole = true
	}
}

// watch finds or adds a watch. They are sorted, so that the order of the
// properties cannot change the order of splits.
func (g *group) watch(name string) *label.Watch {
	i, found := slices.BinarySearchFunc(g.view.watches, name, func(w label.Watch, name string) int { return strings.Compare(w.Name, name) })
	if !found {
		g.view.watches = slices.Insert(g.view.watches, i, label.Watch{Name: name})
	}
	return &g.view.watches[i]
}

// insert adds a name to a sorted set.
func insert(names []string, name string) []string {
	if i, found := slices.BinarySearch(names, name); !found {
		return slices.Insert(names, i, name)
	}
	return names
}
