package library_test

import (
	"go/ast"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/library"
	"github.com/odds/odds/internal/golang/load"
	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/golang/stdlib"
)

func newImage(t *testing.T) *machine.Image {
	t.Helper()
	source, err := load.Load(t.Context(), load.Config{Target: "../../../choice", Call: "0", Models: stdlib.Source()})
	if err != nil {
		t.Fatal(err)
	}
	return machine.NewImage(source, machine.Options{Library: library.New})
}

// A routine with a wrong name would never run, and Go's own function would in its place.
func TestEveryRoutineNamesAFunction(t *testing.T) {
	image := newImage(t)
	for _, table := range library.New(image).Routines {
		for name := range table {
			dot := strings.LastIndex(name, ".")
			if dot < 0 {
				continue // the library itself compiles calls of it
			}
			path := name[:dot]
			if path == "machine" {
				path = machine.Intrinsics
			}
			if pkg, err := image.Source.Package(path); err != nil || pkg.Func(name[dot+1:]) == nil {
				t.Errorf("there is no function %s (%v)", name, err)
			}
		}
	}
}

func TestEveryIntrinsicHasARoutine(t *testing.T) {
	image := newImage(t)
	for name, member := range image.Package(machine.Intrinsics).Members {
		if fn, ok := member.(*ssa.Function); ok {
			decl, _ := fn.Syntax().(*ast.FuncDecl)
			if _, found := image.Native(fn); decl != nil && found != (decl.Body == nil) {
				t.Errorf("%s must have either a body or a routine", name)
			}
		}
	}
}
