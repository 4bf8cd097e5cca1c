// Package jobs tests an HTTP service that issues random ids, and runs its jobs in the
// background. The worker's moves are hidden, and may come at any time or never.
package jobs

import (
	"slices"

	"github.com/odds/odds/mbt"
)

// quota is how many jobs the service keeps.
const quota = 3

// The phases of a job.
const (
	queued    = "queued"
	running   = "running"
	done      = "done"
	cancelled = "cancelled"
)

// State is the service's jobs, and the request that it has yet to answer.
type State struct {
	Jobs    []Job  // the oldest first
	Deleted mbt.ID // the last, kept so that the tester can ask for it
	Request string
	Target  mbt.ID
}

// A Job is a job as the model sees it.
type Job struct {
	ID    mbt.ID
	Phase string
}

func (s State) first(phase string) int {
	return slices.IndexFunc(s.Jobs, func(j Job) bool { return j.Phase == phase })
}

func (s State) target() int {
	return slices.IndexFunc(s.Jobs, func(j Job) bool { return j.ID == s.Target })
}

// asks reports whether the request is for a job in one of the phases.
func (s State) asks(request string, phases ...string) bool {
	return s.Request == request && s.target() >= 0 && slices.Contains(phases, s.Jobs[s.target()].Phase)
}

// Model describes a Service.
func Model() *mbt.Model[State] {
	m := mbt.New("jobs", State{})

	m.Hidden("start").Optional().
		When(func(s State, _ mbt.Event) bool { return s.first(queued) >= 0 && s.first(running) < 0 }).
		Do(func(s *State, _ mbt.Event) { s.Jobs[s.first(queued)].Phase = running })
	m.Hidden("finish").Optional().
		When(func(s State, _ mbt.Event) bool { return s.first(running) >= 0 }).
		Do(func(s *State, _ mbt.Event) { s.Jobs[s.first(running)].Phase = done })

	m.Input("submit").Do(func(s *State, _ mbt.Event) { s.Request = "submit" })
	for _, request := range []string{"status", "cancel", "delete"} {
		m.Input(request, mbt.Known("id")).Do(func(s *State, e mbt.Event) { s.Request, s.Target = request, e.ID("id") })
	}

	reply := func(name string, guard func(State) bool, params ...mbt.Param) mbt.Action[State] {
		return m.Output(name, params...).When(func(s State, _ mbt.Event) bool { return guard(s) })
	}
	answered := func(s *State, _ mbt.Event) { s.Request, s.Target = "", 0 }

	reply("created", func(s State) bool { return s.Request == "submit" && len(s.Jobs) < quota }, mbt.Fresh("id")).
		Do(func(s *State, e mbt.Event) { s.Jobs = append(s.Jobs, Job{e.ID("id"), queued}) }).Do(answered)
	reply("full", func(s State) bool { return s.Request == "submit" && len(s.Jobs) == quota }).Do(answered)
	reply("unknown", func(s State) bool { return s.Target != 0 && s.target() < 0 }).Do(answered)
	for _, phase := range []string{queued, running, done, cancelled} {
		reply("is", func(s State) bool { return s.asks("status", phase) }, mbt.Values("phase", phase)).Do(answered)
	}
	reply("ok", func(s State) bool { return s.asks("cancel", queued, running) }).
		Do(func(s *State, _ mbt.Event) { s.Jobs[s.target()].Phase = cancelled }).Do(answered)
	reply("ok", func(s State) bool { return s.asks("delete", done, cancelled) }).
		Do(func(s *State, _ mbt.Event) {
			s.Jobs, s.Deleted = slices.Delete(s.Jobs, s.target(), s.target()+1), s.Target
		}).Do(answered)
	reply("conflict", func(s State) bool { return s.asks("cancel", done, cancelled) || s.asks("delete", queued, running) }).Do(answered)
	return m
}
