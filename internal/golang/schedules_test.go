package golang_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/golang/oracle/generate"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

var concurrentPrograms = flag.Uint64("concurrent-programs", 25, "how many generated programs with goroutines to check")

// nativeMain runs each call many times, and prints its outcomes. A call that is slow may be blocked, and is left.
const nativeMain = `package main

import (
	"fmt"
	"time"
)

func main() {
	for name, call := range calls {
		for run, blocked := 0, 0; run < 200 && blocked < 2; run++ {
			outcome := make(chan string, 1)
			go func() {
				defer func() {
					if v := recover(); v != nil {
						outcome <- fmt.Sprint("panic: ", v)
					}
				}()
				outcome <- fmt.Sprint(call())
			}()
			select {
			case text := <-outcome:
				fmt.Println(name, text)
			case <-time.After(10 * time.Millisecond):
				blocked++
			}
		}
	}
}
`

func nativeOutcomes(t *testing.T, source string, names []string) map[string]map[string]bool {
	t.Helper()
	calls := "var calls = map[string]func() any{\n"
	for _, name := range names {
		calls += fmt.Sprintf("%q: %[1]s,\n", name)
	}
	dir := writePackage(t, source)
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(nativeMain+calls+"}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "go", "run", ".")
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	outcomes := map[string]map[string]bool{}
	for line := range strings.Lines(string(output)) {
		name, outcome, _ := strings.Cut(strings.TrimSpace(line), " ")
		if outcomes[name] == nil {
			outcomes[name] = map[string]bool{}
		}
		outcomes[name][strings.ReplaceAll(outcome, " ", "_")] = true
	}
	return outcomes
}

// For a longer run: go test ./internal/golang -run Reduction -concurrent-programs 2000 -timeout 2h
func TestReductionChangesNoAnswer(t *testing.T) {
	t.Parallel()
	end := *firstSeed + *concurrentPrograms
	for first := *firstSeed; first < end; first += batchSize {
		t.Run(fmt.Sprint("from seed ", first), func(t *testing.T) {
			t.Parallel()
			checkConcurrentBatch(t, first, min(first+batchSize, end))
		})
	}
}

func checkConcurrentBatch(t *testing.T, first, end uint64) {
	var calls, sources, natives []string
	for seed := first; seed < end; seed++ {
		name := fmt.Sprint("Seed", seed)
		source, native := generate.Concurrent(name, seed)
		calls, sources = append(calls, name+"()"), append(sources, source)
		if native {
			natives = append(natives, name)
		}
	}
	source := generate.ConcurrentPrelude + strings.Join(sources, "\n")
	seen := nativeOutcomes(t, source, natives)
	config := program.Config{
		Target: writePackage(t, source+"func main() {}\n"),
		Labels: []label.Spec{{Name: "ahead", Kind: label.While, Expr: "stage1 > stage0 && stage2 == 0"}},
	}
	p, pick := loadEach(t, config, calls)
	var states [2]int
	tooLarge, mayEnd := 0, 0
	for i, call := range calls {
		pick(i)
		labels := [][]string{{label.Deadlock}, {label.Deadlock, label.Leak}, {label.Deadlock}, {"ahead"}}[(int(first)+i)%4]
		ticks := strings.Contains(sources[i], "time.") && (int(first)+i)/4%2 == 0
		p.Tick(ticks)
		var answers [2]map[string]string
		for mode, everyOrder := range []bool{false, true} {
			p.Afresh(everyOrder)
			s, err := exploreWithin(t, p, target.View{Labels: labels}, 4000)
			if err == nil {
				answers[mode], err = s.answers(labels)
			}
			if errors.Is(err, explorer.ErrStateLimit) {
				answers[1] = answers[0]
				tooLarge++
				break
			}
			if err != nil {
				t.Fatalf("%s: %v\n%s", call, err, sources[i])
			}
			states[mode] += s.Len()
			if !everyOrder && len(s.Refusals()) == 0 {
				s.checkReplays(p)
				if strings.Contains(sources[i], "w.mixed") { // a sampled run remembers every atomic access
					s.checkWalks(p)
				}
			}
		}
		if !maps.Equal(answers[0], answers[1]) {
			t.Errorf("with reduction: %v\nwithout:        %v\nticks: %v\n%s", answers[0], answers[1], ticks, sources[i])
		}
		if slices.Contains(natives, strings.TrimSuffix(call, "()")) && slices.ContainsFunc(slices.Collect(maps.Keys(answers[0])), isOutcome) {
			mayEnd++
		}
		for outcome := range seen[strings.TrimSuffix(call, "()")] {
			if answers[0] != nil && answers[0][outcome] == "" {
				t.Errorf("a native run gives %s, which is not in %v\n%s", outcome, answers[0], sources[i])
			}
		}
	}
	if len(seen) < mayEnd/2 {
		t.Errorf("only %d of %d programs ended natively", len(seen), mayEnd)
	}
	if tooLarge > len(calls)/3 {
		t.Errorf("%d programs are too large to compare", tooLarge)
	}
	t.Logf("%d programs compared, with %d states against %d without reduction; %d held to native runs", len(calls)-tooLarge, states[0], states[1], len(seen))
}

// isOutcome tells one from a label, among answers.
func isOutcome(name string) bool { return !strings.HasPrefix(name, `"`) }

// answers is spans, unless there is a race. Then it says only that.
func (s schedules) answers(labels []string) (map[string]string, error) {
	refusals := s.Refusals()
	if i := slices.IndexFunc(refusals, func(r explorer.Refusal) bool { return target.RaceIn(r.Cause) == nil }); i >= 0 {
		return nil, refusals[i].Cause
	}
	if len(refusals) > 0 {
		return map[string]string{"race": "possible"}, nil
	}
	return s.spans(labels...)
}

func TestScoutsMeetTheRestartsBeforeTheSearchBegins(t *testing.T) {
	t.Parallel()
	p := mustLoad(t, program.Config{Target: "testdata/goroutines", Call: "ConflictsBehindADraw()"})
	for _, scouts := range []int{0, 100} {
		p.Afresh(false)
		wasted := 0
		s, err := target.Restarting(func() (schedules, error) {
			system, err := p.System(t.Context(), target.View{Scouts: scouts})
			if err != nil {
				return schedules{}, err
			}
			var progress explorer.Progress
			graph, err := explorer.Explore(t.Context(), system, explorer.Options{CheckRows: true, Progress: &progress})
			if err != nil {
				wasted += progress.States()
			}
			return schedules{explored{graph, system}, t}, err
		})
		if err != nil {
			t.Fatal(err)
		}
		got, err := s.spans()
		if want := map[string]string{"0": "0..1", "1": "0..1/2", "2": "0..1/2"}; err != nil || !maps.Equal(got, want) {
			t.Errorf("with %d scouted, got %v (%v), want %v", scouts, got, err, want)
		}
		if (wasted == 0) != (scouts > 0) {
			t.Errorf("with %d scouted, the searches wasted %d states", scouts, wasted)
		}
	}
}
