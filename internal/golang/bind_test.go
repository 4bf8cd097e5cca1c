package golang_test

import (
	"go/constant"
	"testing"

	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/program"
)

// Looking for a standard package by name lists thousands of files, which a sweep
// must not do at each point.
func TestBindLooksForAPackageOnce(t *testing.T) {
	constants := []program.Constant{{Name: "n", Value: constant.MakeInt64(9)}}
	p, err := golang.Load(t.Context(), program.Config{Target: "testdata/observed", Call: "utf16.IsSurrogate(n)", Constants: constants})
	if err != nil {
		t.Fatal(err)
	}
	allocations := testing.AllocsPerRun(3, func() {
		if err := p.Bind(t.Context(), constants); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 2000 {
		t.Errorf("Bind allocates %v times", allocations)
	}
}
