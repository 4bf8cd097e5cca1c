package estimate

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/internal/sys/outfile"
)

func mustShard(t *testing.T, plan Plan, index, shards int, source Source) *Shard {
	t.Helper()
	s, err := RunShard(t.Context(), plan, index, shards, source, 2)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustMerge(t *testing.T, shards ...*Shard) *Merger {
	t.Helper()
	m := new(Merger)
	for _, s := range shards {
		if err := m.Add("a shard", s); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

func TestShardsMakeTheSameRuns(t *testing.T) {
	plan, source := mixedPlan()
	whole := mustMerge(t, mustShard(t, plan, 1, 1, source)).Result()
	var shards []*Shard
	for index := 1; index <= 7; index++ {
		shards = append(shards, mustShard(t, plan, index, 7, source))
	}
	merged := mustMerge(t, shards...).Result()
	slices.Reverse(shards)
	if !reflect.DeepEqual(merged, mustMerge(t, shards...).Result()) {
		t.Error("the order of the shards matters")
	}
	for i, e := range merged.Estimates {
		if want := whole.Estimates[i]; !e.Answered || plan.Questions[i].Kind != Mean && !reflect.DeepEqual(e, want) || !want.holds(e.Value) {
			t.Errorf("seven shards give %+v, and one %+v", e, want)
		}
	}
}

func TestOnlyTheLuckyShardsAreMerged(t *testing.T) {
	const seeds, shards = 100, 40
	right := 0
	for seed := range uint64(seeds) {
		plan := Plan{Questions: []Question{{Kind: Probability}}, Seed: seed, Precision: 0.1, Confidence: 0.9, MaxRuns: 5 * shards}
		var lucky []*Shard
		for index := 1; index <= shards; index++ {
			if s := mustShard(t, plan, index, shards, sourceOf(coin(0.5))); s.Tallies[0].Yes >= 3 {
				lucky = append(lucky, s)
			}
		}
		m := mustMerge(t, lucky...)
		if len(m.Missing()) == shards-len(lucky) && m.Result().Estimates[0].holds(0.5) {
			right++
		}
	}
	if right < 0.9*seeds {
		t.Errorf("right for %d of %d seeds", right, seeds)
	}
}

func TestAnInterruptedShardIsUnfinished(t *testing.T) {
	plan, source := mixedPlan()
	ctx, stop := context.WithCancel(t.Context())
	stop()
	empty, err := RunShard(ctx, plan, 2, 2, source, 1)
	if err != nil {
		t.Fatal(err)
	}
	if e := mustMerge(t, empty).Result().Estimates[0]; e.Lower != 0 || e.Upper != 1 {
		t.Errorf("no runs give %+v", e)
	}
	m := mustMerge(t, mustShard(t, plan, 1, 2, source), empty)
	if e := m.Result().Estimates[0]; !slices.Equal(m.Unfinished, []int{2}) || m.Missing() != nil || !e.holds(0.1) || e.width() > 0.2 {
		t.Errorf("unfinished %v, missing %v: %+v", m.Unfinished, m.Missing(), e)
	}
}

func TestShardsOfOtherJobsAreRefused(t *testing.T) {
	plan, source := mixedPlan()
	plan.MaxRuns = 10
	for want, change := range map[string]func(*Shard){
		"is repeated":          func(s *Shard) { s.Index = 1 },
		"the call":             func(s *Shard) { s.Job.Subject = map[string]string{"the call": "G()"} },
		"the properties":       func(s *Shard) { s.Job.Plan.Questions = s.Job.Plan.Questions[1:] },
		"--seed":               func(s *Shard) { s.Job.Plan.Seed++ },
		"--precision":          func(s *Shard) { s.Job.Plan.Precision /= 2 },
		"--confidence":         func(s *Shard) { s.Job.Plan.Confidence = 0.5 },
		"the number of runs":   func(s *Shard) { s.Job.Runs++ },
		"the number of shards": func(s *Shard) { s.Job.Shards++ },
	} {
		other := mustShard(t, plan, 2, 2, source)
		change(other)
		if err := mustMerge(t, mustShard(t, plan, 1, 2, source)).Add("other", other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFiles(t *testing.T) {
	plan, source := mixedPlan()
	plan.MaxRuns, plan.Seed = 6, 1<<64-1
	s, path := mustShard(t, plan, 1, 2, source), filepath.Join(t.TempDir(), "shard.json")
	s.Tallies[3].Outcomes = Counts{"\xff": 1, "\xfe": 1, "": 1}
	if err := (outfile.Guard{}).Write(t.Context(), outfile.File{Name: path, Mark: Mark}.With(s.Write)); err != nil {
		t.Fatal(err)
	}
	if read, err := ReadFile(t.Context(), path); err != nil || !reflect.DeepEqual(read, s) {
		t.Fatalf("wrote %+v, and read %+v, %v", s, read, err)
	}
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Errorf("the folder has %v", left)
	}
	data, _ := os.ReadFile(path)
	if _, err := decode(append([]byte("\uFEFF"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...)); err != nil {
		t.Errorf("as Windows saves it, it %v", err)
	}
	wide := "\xff\xfe" + strings.Join(strings.Split(string(data), ""), "\x00") + "\x00"
	if read, err := decode([]byte(wide)); err != nil || !reflect.DeepEqual(read, s) {
		t.Errorf("in UTF-16, it reads as %+v, %v", read, err)
	}
	for i := range len(data) - 1 {
		if _, err := decode(data[:i]); err == nil {
			t.Fatalf("the first %d bytes pass for a shard", i)
		}
		changed := bytes.Clone(data)
		changed[i] ^= 1
		if read, err := decode(changed); err == nil && !reflect.DeepEqual(read, s) {
			t.Fatalf("a change in byte %d goes unnoticed", i)
		}
	}
	if _, err := decode(bytes.Replace(data, []byte(`"version": 2`), []byte(`"version": 3`), 1)); err == nil || !strings.Contains(err.Error(), "newer odds") {
		t.Errorf("version 3 gives %v", err)
	}
	for sound, damaged := range map[string]string{`"sha256": `: `"sha256" `, `"\"\"": 1`: `"\"\"": "one"`, `"\"\"":`: `"bare":`} {
		before, _, found := bytes.Cut(data, []byte(sound))
		want := fmt.Sprintf("line %d", 1+bytes.Count(before, []byte("\n")))
		_, err := decode(bytes.Replace(data, []byte(sound), []byte(damaged), 1))
		if !found || !strings.Contains(fmt.Sprint(err), want) || strings.Contains(err.Error(), "json:") {
			t.Errorf("%s gives %v, want %s", damaged, err, want)
		}
	}
	s.Tallies[0].Yes = 100
	data, _ = s.encode()
	if _, err := decode(data); err == nil || !strings.Contains(err.Error(), "do not add up") {
		t.Errorf("impossible counts give %v", err)
	}
}
