// Package odds computes the exact odds of what randomized Go code does.
//
// [Load] compiles a package and a call. [Model.Check] explores every way in
// which the call can run, and reports the distribution of its outcomes or the
// answers to properties, with witnesses that [Model.Run] replays. [Sweep] does
// that for many values of some constants. [Model.Explore] and [Model.Export]
// give the Markov chain itself, and [Model.Scenarios] chooses tests from it.
//
// Every answer is an interval that holds the true value; a program that cannot
// be modelled is refused with an error that names the line and the cause.
//
// The odds command is a thin layer over this package.
package odds

import (
	"context"
	"slices"

	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/frontend"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

// A Model is a compiled program, ready for any number of questions, one at a time.
type Model struct{ model *job.Model }

// Load compiles the package config.Target and the expression config.Call.
// The target may instead be a PRISM model or a .tra file, for which only
// config.Dir and config.Constants have a meaning.
func Load(ctx context.Context, config program.Config) (*Model, error) {
	model, err := job.Load(ctx, frontend.Load, config)
	if err != nil {
		return nil, err
	}
	return &Model{model}, nil
}

// A System is a Markov chain written in Go, such as the Chain of a model of package mbt.
type System = target.Chain

// FromSystem returns a model that can be checked, explored and exported as a
// PRISM model can. It has no outcomes, rewards or constants.
func FromSystem(s System) *Model {
	return &Model{&job.Model{Target: target.Given(s)}}
}

// Bind replaces the Constants of the config that was loaded, for the questions
// that follow. A Go program is compiled again only if a type depends on one.
// A [Chain] from before must not be used afterwards, and after an error the
// model must be bound again before it is asked anything.
func (m *Model) Bind(ctx context.Context, constants []program.Constant) error {
	return m.model.Target.Bind(ctx, slices.Clone(constants))
}

// ResultTypes spells the types of the results of a Go program's call, as %T would.
func (m *Model) ResultTypes() []string {
	return m.model.Target.ResultTypes()
}

// Inputs lists the files that the model comes from, which no method writes over. For a Go
// program they include its imports, what it embeds and its go.mod. Some may not exist.
func (m *Model) Inputs() []string {
	return m.model.Inputs()
}

// Run executes the program once, from a seed or from a list of draws, such as
// a [Witness] or a [Scenario] has. A list may stop where it is certain that the
// program will draw for ever.
func (m *Model) Run(ctx context.Context, execution program.Execution) (program.Ending, error) {
	return m.model.Target.Run(ctx, execution)
}
