package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/odds/odds/internal/golang/cache"
)

// A bench is one run of the benchmark.
type bench struct {
	options
	ctx     context.Context
	scratch string
	root    string // of the repository
}

// An entrant is one command that is timed.
type entrant struct {
	name    string
	command []string
	needs   string // the flag that it lacks, if any
	runs    int
	warm    bool // it has one untimed run first, to fill caches
	status  int  // with which it may exit, beside 0
	// folder, if it has one, is for its files. It is emptied before each run, as
	// replacing a file makes some file systems wait for the disk.
	folder   string
	inFolder bool // it runs there, not in the repository
	// check judges what the command printed. It is not timed.
	check func(output string) (finding, error)
}

// A finding is what a run has shown.
type finding struct {
	states int    // 0 if unknown
	remark string // goes under the table
}

// A timing is all the runs of an entrant.
type timing struct {
	entrant
	finding
	seconds    []float64
	megabytes  float64 // the largest peak; 0 where the system does not say
	err        error
	beaten     bool // it was stopped, as another rival is quicker
	unfinished bool // it was stopped at the limit, which stands for its time
}

func (t *timing) measured() bool { return t.err == nil && len(t.seconds) > 0 }

func (t *timing) median() float64 {
	sorted := slices.Sorted(slices.Values(t.seconds))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// A result is a row and its timings, ours first.
type result struct {
	row
	timings []*timing
}

func (r result) failed() bool {
	return slices.ContainsFunc(r.timings, func(t *timing) bool { return t.err != nil })
}

// patience is how long an entrant may take. Unless memory is compared, a rival need not outlast one that has finished.
func (r result) patience(t *timing, limit time.Duration) time.Duration {
	if r.share > 0 || t == r.timings[0] || t.measured() {
		return 24 * time.Hour
	}
	for _, rival := range r.timings[1:] {
		if rival.measured() {
			limit = min(limit, time.Duration(rival.median()*float64(time.Second)))
		}
	}
	return limit
}

func (b *bench) binary(name string) string { return filepath.Join(b.scratch, name+".exe") }

// prepare builds the programs to be timed.
func (b *bench) prepare() error {
	root, _, err := b.execute("", "go", "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return err
	}
	b.root = strings.TrimSpace(root)
	for _, dir := range []string{"./cmd/odds", "./bench/explore", "./bench/floor", "./bench/native"} {
		if _, _, err := b.execute(b.root, "go", "build", "-o", b.binary(filepath.Base(dir)), dir); err != nil {
			return err
		}
	}
	return b.prepareTwins()
}

// execute returns the standard output of a command. Odds gets a cache of its own.
func (b *bench) execute(dir string, words ...string) (string, *os.ProcessState, error) {
	return b.executeFor(b.ctx, 0, dir, words...)
}

// executeFor is execute for a command that may exit with some status.
func (b *bench) executeFor(ctx context.Context, status int, dir string, words ...string) (string, *os.ProcessState, error) {
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = dir, &stdout, &stderr, time.Second
	command.Env = append(command.Environ(), cache.Variable+"="+filepath.Join(b.scratch, "cache"))
	if err := command.Run(); err != nil && (status == 0 || command.ProcessState.ExitCode() != status) {
		return "", nil, fmt.Errorf("%s: %w: %s", filepath.Base(words[0]), err, ending(stdout.String()+stderr.String()))
	}
	return stdout.String(), command.ProcessState, nil
}

// ending returns the last words of some output, on one line.
func ending(output string) string {
	words := strings.Fields(output)
	return strings.Join(words[max(0, len(words)-60):], " ")
}

// measure has the entrants take turns, so that a drift in speed falls on all.
func (b *bench) measure(r row) result {
	measured, most := result{row: r}, 0
	for _, e := range r.entrants {
		measured.timings, most = append(measured.timings, &timing{entrant: e}), max(most, e.runs)
	}
	for turn := range most {
		for _, t := range measured.timings {
			if turn >= t.runs || t.needs != "" || t.err != nil || t.unfinished || b.ctx.Err() != nil {
				continue
			}
			patience := measured.patience(t, b.peerLimit)
			ctx, cancel := context.WithTimeout(b.ctx, patience)
			t.err = b.time(ctx, t)
			t.beaten = t.err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded)
			cancel()
			if t.beaten && patience == b.peerLimit {
				t.seconds, t.unfinished, t.beaten, t.err = []float64{patience.Seconds()}, true, false, nil
			}
		}
		measured.timings = slices.DeleteFunc(measured.timings, func(t *timing) bool { return t.beaten })
	}
	for _, t := range measured.timings {
		if t.err != nil {
			log.Printf("%s, %s: %v", r.name, t.name, t.err)
		} else if t.measured() {
			log.Printf("%s, %s: %.3g s, %.0f MB", r.name, t.name, t.seconds, t.megabytes)
		}
	}
	return measured
}

func (b *bench) time(ctx context.Context, t *timing) error {
	if t.warm && len(t.seconds) == 0 {
		if _, _, _, err := b.once(ctx, t.entrant); err != nil {
			return err
		}
	}
	output, took, process, err := b.once(ctx, t.entrant)
	if err != nil {
		return err
	}
	t.seconds = append(t.seconds, took.Seconds())
	t.megabytes = max(t.megabytes, float64(peakBytes(process))/1e6)
	t.finding, err = t.check(output)
	return err
}

func (b *bench) once(ctx context.Context, e entrant) (output string, took time.Duration, process *os.ProcessState, err error) {
	if e.folder != "" {
		if err := cmp.Or(os.RemoveAll(e.folder), os.Mkdir(e.folder, 0o777)); err != nil {
			return "", 0, nil, err
		}
	}
	dir := b.root
	if e.inFolder {
		dir = e.folder
	}
	start := time.Now()
	output, process, err = b.executeFor(ctx, e.status, dir, e.command...)
	return output, time.Since(start), process, err
}
