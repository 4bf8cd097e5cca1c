package spec

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/sys/ordered"
	"github.com/odds/odds/label"
	"github.com/odds/odds/mbt/internal/event"
)

// A Definition is a model without its type: the names of its actions and labels, and its states.
// Only its Space calls the functions in it.
type Definition struct {
	Space
	Name      string
	Actions   []*Action
	Labels    []Label
	Otherwise func(reflect.Value, event.Event) event.Rule
	Sources   []string // the files that it was read from, which no output may replace
}

// A Label names the states in which it holds.
type Label struct {
	Name      string
	Holds     func(reflect.Value) bool
	Invariant bool
}

// Rule is the one that a state breaks if it lacks an invariant.
func (l Label) Rule() event.Rule { return event.Rule{Name: "the invariant " + l.Name + " holds"} }

// Validate returns the first mistake that shows without running the model.
func (d *Definition) Validate() error {
	if err := d.Verify(); err != nil {
		return fmt.Errorf("model %s: %w", show.Printable(d.Name), err)
	}
	return nil
}

// ValidateListed is Validate for a job that must list every event.
func (d *Definition) ValidateListed() error {
	if i := slices.IndexFunc(d.Actions, (*Action).IsOpen); i >= 0 && d.Validate() == nil {
		a := d.Actions[i]
		return fmt.Errorf("model %s: the values of Where in %q cannot be listed, so only tests and traces can use it; list them with From or FromEvent",
			show.Printable(d.Name), a.Titled(a.Name))
	}
	return d.Validate()
}

// Named returns the first action of that name, or nil.
func (d *Definition) Named(name string) *Action {
	if i := slices.IndexFunc(d.Actions, func(a *Action) bool { return a.Name == name }); i >= 0 {
		return d.Actions[i]
	}
	return nil
}

// KindOf returns the kind of the actions of that name, or "" if there are none.
func (d *Definition) KindOf(name string) event.Kind {
	if a := d.Named(name); a != nil {
		return a.Kind
	}
	return ""
}

// ActionNames lists each name once.
func (d *Definition) ActionNames() []string {
	var names []string
	for _, a := range d.Actions {
		names = ordered.Append(names, a.Name)
	}
	return names
}

var builtInLabels = []string{label.Init, label.Deadlock, label.Unexplored}

// VerifyLabels returns the first mistake in the names of the labels.
func (d *Definition) VerifyLabels() error {
	taken := slices.Clone(builtInLabels)
	for _, l := range d.Labels {
		if l.Name == "" || slices.Contains(taken, l.Name) {
			return fmt.Errorf("the label %q is empty, built in or defined twice", l.Name)
		}
		taken = append(taken, l.Name)
	}
	return nil
}

// Assumed puts a prefix before each assumption of the model.
func (d *Definition) Assumed(prefix string) (lines []string) {
	if space, ok := d.Space.(LanguageSpace); ok {
		for _, assumption := range space.Assumptions() {
			lines = append(lines, prefix+assumption)
		}
	}
	return lines
}
