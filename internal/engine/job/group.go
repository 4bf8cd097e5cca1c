package job

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/logic/formula"
	"github.com/odds/odds/internal/sys/ordered"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
)

// A Group is the properties that one chain answers. With none, the chain is
// for the outcomes, or to be handed out.
type Group struct {
	*Job
	View  target.View
	Asked []*logic.Property
	// Places are those of Asked, among all of the job's properties.
	Places []int
	// LabelNames are all that the chain shows, but for the built-in ones. View has the target's.
	LabelNames []string
	// Answering means that the chain is explored for answers, and not to be handed out.
	Answering bool
	// ListsOutcomes means that the report does.
	ListsOutcomes bool
	// MayBeEndless means that the outcomes are sought only to the precision, and from early on, in case a count has no bound.
	MayBeEndless bool
	// Cache is set while the answers are being found.
	Cache *dtmc.Cache

	endless    bool // the system has said [target.ErrEndless]
	mostWasted int  // states of a search that had to start again
}

// SolverOptions returns the options for solving the group's chain.
func (g *Group) SolverOptions(exact bool) dtmc.Options {
	return dtmc.Options{Precision: g.Precision, Exact: exact, Workers: cmp.Or(g.Workers, runtime.GOMAXPROCS(0)), Cache: g.Cache}
}

// WholeGroup shows the given labels, the custom ones and the watched variables.
func (j *Job) WholeGroup(labels []string) *Group {
	g := &Group{Job: j, ListsOutcomes: true, View: target.View{ListResults: true, MapOrder: j.MapOrder}}
	for _, name := range labels {
		g.addLabel(name)
	}
	for _, custom := range j.Labels {
		g.addLabel(custom.Name)
	}
	g.watchWhole(j.Watch)
	return g
}

var printFilter = regexp.MustCompile(`\bfilter\s*\(\s*print`)

// PrintsStates reports whether a property lists states.
func PrintsStates(p *logic.Property) bool { return printFilter.MatchString(p.String()) }

// Groups puts properties together only if they need the same things. What a
// chain shows decides its steps, its size and what is refused, so any more
// sharing would let one property change the answer to another.
func (j *Job) Groups(properties []*logic.Property) []*Group {
	var groups []*Group
	byNeeds := map[string]*Group{}
	for i, p := range properties {
		alone := &Group{Job: j, View: target.View{MapOrder: j.MapOrder}}
		alone.Add(p, i)
		if key := alone.needs(); byNeeds[key] != nil {
			byNeeds[key].Add(p, i)
		} else {
			byNeeds[key], groups = alone, append(groups, alone)
		}
	}
	return groups
}

// Add makes the chain show what a property needs.
func (g *Group) Add(p *logic.Property, place int) {
	g.Asked, g.Places = append(g.Asked, p), append(g.Places, place)
	needs := p.Needs()
	g.View.Choices = g.View.Choices || g.Names.DrawsChoices && p.AsksOptimum()
	g.View.CutPayingLoops = !needs.StepAmounts && (g.View.CutPayingLoops || len(g.Asked) == 1)
	g.View.EveryOrder = g.View.EveryOrder || needs.Alone || g.CountsSteps(p)
	for _, watch := range formula.Watches(g.Asked...) {
		w := g.AddWatch(watch.Name)
		w.Cuts, w.Whole = watch.Cuts, w.Whole || watch.Whole
	}
	for _, name := range needs.Labels {
		g.addLabel(name)
	}
	for _, index := range needs.Rewards {
		g.View.Rewards = ordered.Insert(g.View.Rewards, g.Names.Rewards[index])
	}
	if PrintsStates(p) || g.EveryState {
		g.watchWhole(g.Watch)
		for i, watch := range g.View.Watch { // to show their values; an outcome shows a result
			g.View.Watch[i].Whole = watch.Whole || !g.Names.IsResult(watch.Name)
		}
	}
}

// needs describes a group of one property.
func (g *Group) needs() string {
	if g.Names.Transparent {
		return fmt.Sprint(g.View.Choices)
	}
	key := fmt.Sprintf("%q %q %t", g.LabelNames, g.View.Rewards, g.View.CutPayingLoops)
	alone := g.Asked[0].Needs().Alone || g.CountsSteps(g.Asked[0])
	if alone {
		key += " alone"
	}
	for _, watch := range g.View.Watch {
		if alone {
			key += fmt.Sprint(" ", watch)
		} else if !g.Names.IsResult(watch.Name) {
			key += " " + watch.Name
		}
	}
	return key
}

func (g *Group) addLabel(name string) {
	if slices.Contains(BuiltInLabels, name) {
		return
	}
	g.LabelNames = ordered.Insert(g.LabelNames, name)
	if g.custom(name) != nil {
		g.watchWhole(g.custom(name).Variables)
	} else {
		g.View.Labels = ordered.Insert(g.View.Labels, name)
	}
}

func (g *Group) watchWhole(names []string) {
	for _, name := range names {
		g.AddWatch(name).Whole = true
	}
}

// AddWatch finds or adds a watch. They are sorted, so that the order of the
// Asked cannot change the order of splits.
func (g *Group) AddWatch(name string) *label.Watch {
	i, found := slices.BinarySearchFunc(g.View.Watch, name, func(w label.Watch, name string) int { return strings.Compare(w.Name, name) })
	if !found {
		g.View.Watch = slices.Insert(g.View.Watch, i, label.Watch{Name: name})
	}
	return &g.View.Watch[i]
}

// OutcomeGroup is for a check with no property.
func (j *Job) OutcomeGroup() *Group {
	g := j.WholeGroup(j.Names.GivenLabels)
	if result, ok := j.Names.NumericResult(); ok {
		g.AddWatch(result.Name)
		g.View.ResultLaw = true
	}
	return g
}

// Endless reports whether the system has said [target.ErrEndless].
func (g *Group) Endless() bool { return g.endless }

// CountingGroup is for the moments of a numeric result, under [target.View.Counts].
func (j *Job) CountingGroup(guesses bool) *Group {
	g := &Group{Job: j, View: target.View{MapOrder: j.MapOrder, ResultLaw: true, Counts: true, Rewards: target.CountRewards}}
	g.View.Guesses, g.View.AnnouncesEndless = guesses, true
	result, _ := j.Names.NumericResult()
	g.AddWatch(result.Name)
	return g
}
