// Package oracle finds the exact distribution of a call's outcomes by brute
// force, for tests to hold the engine against. It shares no code with the engine.
//
// The Go compiler builds a copy of the package in which math/rand, math/rand/v2
// and os are small stand-ins. The binary then runs once for every sequence of
// draws. Only bounded integer draws are known, and every run must end.
package oracle

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"os/exec"
	"strings"
)

// A Job is a package and the calls to make in it.
type Job struct {
	Dir   string   // of a package that imports only standard packages
	Calls []string // Go expressions in its scope
	// Depth is how many draws a run may make before it is given up. Zero means 64.
	Depth int
	// Reentrant promises that no initialiser draws, and that no call depends on
	// what another left behind. Otherwise each run gets a process of its own.
	Reentrant bool
}

// A record is what the binary reports of one run. Package tape has its twin.
type record struct {
	Call    int
	Sizes   []uint64 // of the draws made
	Outcome string
	GivenUp bool
	Next    string // the run that follows, or empty after the last
}

// Run returns one distribution for each of the job's calls.
func Run(ctx context.Context, job Job) ([]Distribution, error) {
	work, err := os.MkdirTemp("", "oracle")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(work) }()
	binary, err := build(ctx, work, job)
	if err != nil {
		return nil, err
	}
	found := make([]Distribution, len(job.Calls))
	for i := range found {
		found[i] = NewDistribution()
	}
	for next := "0"; next != ""; {
		records, err := execute(ctx, binary, job, next)
		if err != nil {
			return nil, err
		}
		for _, run := range records {
			run.addTo(found[run.Call])
			next = run.Next
		}
	}
	return found, nil
}

// execute starts the binary at the given run, and returns at least one record.
func execute(ctx context.Context, binary string, job Job, first string) ([]record, error) {
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, binary,
		first, fmt.Sprint(len(job.Calls)), fmt.Sprint(cmp.Or(job.Depth, 64)), fmt.Sprint(job.Reentrant))
	command.Stdout, command.Stderr, command.Env = &stdout, &stderr, []string{"GOMAXPROCS=1"}
	if err := command.Run(); err != nil || stdout.Len() == 0 {
		return nil, fmt.Errorf("the native program failed, starting from call and draws %q: %w\n%s",
			first, cmp.Or(err, io.ErrUnexpectedEOF), strings.TrimSpace(stderr.String()))
	}
	var records []record
	for decoder := gob.NewDecoder(&stdout); ; {
		var run record
		if err := decoder.Decode(&run); errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, err
		}
		records = append(records, run)
	}
}

func (r record) addTo(d Distribution) {
	sequences := big.NewInt(1)
	for _, size := range r.Sizes {
		sequences.Mul(sequences, new(big.Int).SetUint64(size))
	}
	if chance := new(big.Rat).SetFrac(big.NewInt(1), sequences); r.GivenUp {
		d.Unknown.Add(d.Unknown, chance)
	} else {
		d.Add(r.Outcome, chance)
	}
}
