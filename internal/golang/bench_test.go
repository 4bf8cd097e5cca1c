package golang_test

import (
	"testing"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

func BenchmarkExplore(b *testing.B) {
	for _, job := range []struct{ example, call string }{
		{"walk", "Grid(300)"},
		{"shuffle", "FisherYates(8)"},
		{"millerrabin", "IsPrime(104653, 2)"},
	} {
		b.Run(job.call, func(b *testing.B) {
			p, err := golang.Load(b.Context(), program.Config{Target: "../../examples/" + job.example, Call: job.call})
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				system, err := p.System(b.Context(), target.View{})
				if err == nil {
					_, err = explorer.Explore(b.Context(), system, explorer.Options{})
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
