package odds

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/engine/estimate"
	"github.com/odds/odds/internal/sys/outfile"
)

// meaningVersion must change with what a run counts as, so that Merge does not mix the two.
// The first release's shards have none.
const meaningKey, meaningVersion = "the version of odds that made them", "2"

// SimulateShard makes part index, from 1, of a simulation that is split into
// shards, and writes the counts to the file at path, for [Merge]. All the
// shards must have the same options, but for Workers and Force. Together they make
// options.MaxRuns runs, or as many as any probability needs for the precision.
//
// It returns how many runs it made, of those that were due. They are fewer if
// ctx ends first, and still worth merging.
func (m *Model) SimulateShard(ctx context.Context, options SimulateOptions, index, shards int, path string) (made, due int64, err error) {
	if len(options.Labels) > 0 {
		return 0, 0, errors.New("a shard cannot have custom labels, since Merge could not tell whether they are the same in each")
	}
	x, err := m.newExperiment(options)
	if err != nil {
		return 0, 0, err
	}
	subject, err := x.subject.identity()
	if err != nil {
		return 0, 0, err
	}
	subject["--max-steps"], subject["--max-length"] = fmt.Sprint(x.options.RunSteps), fmt.Sprint(x.options.RunLength)
	subject["--map-order"], subject["--reward-bound"] = options.MapOrder, fmt.Sprint(options.RewardBound)
	subject["the properties"] = x.meaning()
	subject[meaningKey] = meaningVersion
	guard, file := m.guard(options.Force, options.File), outfile.File{Name: path, Mark: estimate.Mark}
	if err := guard.Check(file); err != nil {
		return 0, 0, err
	}
	crew := &crew{experiment: x, descendingMaps: options.MapOrder == descending}
	shard, err := estimate.RunShard(ctx, x.plan, index, shards, crew.source(ctx), x.options.Workers)
	if err != nil {
		return 0, 0, err
	}
	var mapRanges []string
	shard.Job.Subject = subject
	shard.Notes, shard.Assumptions, mapRanges = crew.findings()
	if len(mapRanges) > 0 && options.MapOrder == "" {
		shard.Notes = append(shard.Notes, "shards try maps in ascending order only; to compare, repeat the job with --map-order descending")
	}
	return shard.Made(), shard.Due(), guard.Write(context.WithoutCancel(ctx), file.With(shard.Write))
}

// meaning tells apart properties that read the same, but whose definitions differ.
func (x *experiment) meaning() string {
	digests := make([]string, len(x.plan.Questions))
	for _, t := range x.trials {
		for i, p := range t.properties {
			digests[t.places[i]] = p.Digest()
		}
	}
	return strings.Join(digests, " ")
}

// Merge joins the files that [Model.SimulateShard] wrote. It refuses one that is
// repeated, damaged, of another job or of a newer version. If some are missing
// or unfinished, the report says so, and its wider bounds hold all the same.
func Merge(paths ...string) (*Simulation, error) { return MergeContext(context.Background(), paths...) }

// MergeContext is [Merge], but gives up once ctx has ended.
func MergeContext(ctx context.Context, paths ...string) (*Simulation, error) {
	if len(paths) == 0 {
		return nil, errors.New("no shards given")
	}
	var merger estimate.Merger
	var assumptions []string
	notes := map[string]int{}
	for _, path := range paths {
		shard, err := estimate.ReadFile(ctx, path)
		if err == nil {
			err = merger.Add(path, shard)
		}
		if err != nil {
			return nil, err
		}
		assumptions = appendNew(assumptions, shard.Assumptions...)
		for _, note := range shard.Notes {
			notes[note]++
		}
	}
	s := newSimulation(merger.Job.Plan, merger.Result(), len(merger.Missing())+len(merger.Unfinished) == 0)
	first := len(s.Notes)
	for note, shards := range notes {
		if shards == len(paths) || strings.HasPrefix(note, cutShortNote) { // the others say that something never happened
			s.note("%s", Escape(note))
		}
	}
	slices.Sort(s.Notes[first:])
	slices.Sort(assumptions)
	s.Assumptions = append(s.Assumptions, assumptions...)
	if merger.Job.Subject[meaningKey] == "" {
		s.Assumptions = append(s.Assumptions, "the rules of the release that made these shards, under which values that print alike are one outcome, "+
			"and a test of a variable that is out of scope is false")
	}
	s.lacks("missing", merger.Missing(), merger.Job)
	s.lacks("unfinished", merger.Unfinished, merger.Job)
	return s, nil
}

func (s *Simulation) lacks(why string, shards []int, job estimate.Job) {
	if len(shards) == 0 {
		return
	}
	var ranges []string
	for len(shards) > 0 {
		n := 1
		for n < len(shards) && shards[n] == shards[0]+n {
			n++
		}
		text := strconv.Itoa(shards[0])
		if n > 1 {
			text += "-" + strconv.Itoa(shards[n-1])
		}
		ranges, shards = append(ranges, text), shards[n:]
	}
	s.Answered = false
	note := fmt.Sprintf("%s shards, of %d: %s; the bounds rest on %d of the job's %d runs", why, job.Shards, strings.Join(ranges, ", "), s.Runs, job.Runs)
	s.Notes = slices.Insert(s.Notes, 0, note)
}
