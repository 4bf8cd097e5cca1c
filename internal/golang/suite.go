package golang

import (
	"context"
	"fmt"
	"go/types"
	"slices"

	"github.com/odds/odds/internal/golang/load"
	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/internal/testname"
	"github.com/odds/odds/program"
)

// Tests finds the tests of Go packages.
type Tests struct{}

// Packages implements [target.TestFinder].
func (Tests) Packages(ctx context.Context, config program.Config, patterns []string) (packages []target.TestPackage, err error) {
	tested, err := load.TestedPackages(ctx, config.Dir, config.Tags, patterns)
	for _, pkg := range tested {
		packages = append(packages, target.TestPackage(pkg))
	}
	return packages, err
}

// Suite implements [target.TestFinder].
func (Tests) Suite(ctx context.Context, config program.Config, runs func(test string) bool) (target.Suite, error) {
	config.VirtualIO = true
	source, err := loadSource(ctx, config, runs)
	if err != nil {
		return nil, err
	}
	// A package of a pattern is tested even if it is skipped where others import it.
	config.Skip = slices.DeleteFunc(slices.Clone(config.Skip), func(pattern string) bool {
		return machine.Skips(pattern, source.Target.Pkg) || !imports(source, pattern)
	})
	return suite{&Program{source: source, config: config, pool: new(imagePool)}}, nil
}

type suite struct{ *Program }

func (s suite) Imports(pattern string) bool { return imports(s.source, pattern) }

func imports(source *load.Program, pattern string) bool {
	return slices.ContainsFunc(source.Imported(), func(pkg *types.Package) bool { return machine.Skips(pattern, pkg) })
}

func (s suite) Names() (names []string) {
	for _, test := range s.source.Tests {
		names = append(names, test.Name)
	}
	return names
}

func (s suite) Test(names []string, rules target.TestRules) (target.Test, error) {
	all := s.Names()
	for _, name := range names {
		i := slices.Index(all, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no test called %s", name)
		}
		if problem := s.source.Tests[i].Problem; problem != nil {
			return nil, problem
		}
	}
	filter, err := testname.NewFilter(rules.Run, rules.Skip)
	if err != nil {
		return nil, err
	}
	p := newProgram(s.source, s.config)
	p.pool = s.pool
	p.test = &machine.Test{TestRules: rules, Names: names, Filter: filter}
	p.config.Ticks = p.config.Ticks || rules.Ticks
	if !rules.Clock.IsZero() {
		p.config.Clock, p.pool = rules.Clock, nil // no other test will start then
	}
	return &goTest{goTarget: goTarget{Program: p, bound: p.config}}, nil
}
