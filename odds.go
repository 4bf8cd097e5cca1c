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
	"time"

	"github.com/odds/odds/program"
)

// A Model is a compiled program, ready for any number of questions, one at a time.
type Model struct {
	target      target
	loadSeconds float64
}

// Load compiles the package config.Target and the expression config.Call.
// The target may instead be a PRISM model or a .tra file, for which only
// config.Dir and config.Constants have a meaning.
func Load(ctx context.Context, config program.Config) (*Model, error) {
	start := time.Now()
	var loaded target
	var err error
	if path, ok := modelPath(config); ok {
		loaded, err = loadPRISM(ctx, path, config)
	} else {
		loaded, err = loadGo(ctx, config)
	}
	if err != nil {
		return nil, err
	}
	return &Model{loaded, time.Since(start).Seconds()}, nil
}

// Bind replaces the Constants of the config that was loaded, for the questions
// that follow. A Go program is compiled again only if a type depends on one.
// A [Chain] from before must not be used afterwards, and after an error the
// model must be bound again before it is asked anything.
func (m *Model) Bind(ctx context.Context, constants []program.Constant) error {
	return m.target.bind(ctx, slices.Clone(constants))
}

// ResultTypes spells the types of the results of a Go program's call, as %T would.
func (m *Model) ResultTypes() []string {
	if g, ok := m.target.(*goTarget); ok {
		return g.program.ResultTypes()
	}
	return nil
}

// Run executes the program once, from a seed or from a list of draws, such as
// a [Witness] or a [Scenario] has. A list may stop where it is certain that the
// program will draw for ever.
func (m *Model) Run(ctx context.Context, execution program.Execution) (program.Ending, error) {
	ending, err := m.target.run(ctx, execution)
	if g, ok := m.target.(*goTarget); ok && err != nil && execution.Draws != nil && !execution.ThenSeed {
		if endless, ok := g.program.DrawsForEver(ctx, execution); ok {
			return endless, nil
		}
	}
	return ending, err
}
