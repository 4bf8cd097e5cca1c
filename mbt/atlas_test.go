package mbt

import (
	"context"
	"slices"
	"testing"
)

func TestAFullAtlasEndsTheRun(t *testing.T) {
	m := New("counter", 0)
	m.Input("add").Do(func(s *int, _ Event) { *s++ })
	mute := Func(func() func(Event) []Event { return func(Event) []Event { return nil } })
	result, err := m.execute(t.Context(), Options{}, []Adapter{mute}, func(r *run, ctx context.Context, l *line) {
		r.size = maxEdges - 10
		r.work(ctx, l)
	})
	if err != nil || result.Verdict != Inconclusive || !slices.Contains(result.Causes, errAtlasFull.Error()) || result.Coverage.States.Total != 0 {
		t.Errorf("got %v, %v", result, err)
	}
}
