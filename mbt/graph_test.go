package mbt

import (
	"context"
	"slices"
	"strings"
	"testing"
)

func TestTooManyStatesAreBlamedOnTheirHiddenActions(t *testing.T) {
	m := New("switches", uint64(0))
	m.Input("poke")
	m.Hidden("flip", Range("n", 0, 19)).Optional().Do(func(s *uint64, e Event) { *s |= 1 << e.Int("n") })
	rude := Func(func() func(Event) []Event { return func(Event) []Event { return Reply("ouch") } })
	result, err := execute(t.Context(), &m.definition, Options{Steps: 1}, []Adapter{rude}, func(r *run, ctx context.Context, conn *connection) {
		r.size = maxEdges - 50_000
		r.work(ctx, conn)
	})
	if err != nil || result.Verdict != Inconclusive || !strings.Contains(result.Causes[0], "each of 20 hidden actions: flip(n=0), flip(n=1)") {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestAFullGraphEndsTheRun(t *testing.T) {
	m := New("counter", 0)
	m.Input("add").Do(func(s *int, _ Event) { *s++ })
	mute := Func(func() func(Event) []Event { return func(Event) []Event { return nil } })
	result, err := execute(t.Context(), &m.definition, Options{}, []Adapter{mute}, func(r *run, ctx context.Context, conn *connection) {
		r.size = maxEdges - 10
		r.work(ctx, conn)
	})
	if err != nil || result.Verdict != Inconclusive || !slices.Contains(result.Causes, errGraphFull.Error()) || result.Coverage.States.Total != 0 {
		t.Errorf("got %v, %v", result, err)
	}
}
