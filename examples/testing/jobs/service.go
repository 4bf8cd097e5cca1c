package jobs

import (
	"crypto/rand"
	"io"
	"net/http"
	"slices"
	"sync"
)

// Faults are those that can be planted in a Service.
var Faults = []string{
	"id from the count", "quota off by one", "cancels a finished job", "deletes any job",
	"cancelled job finishes", "newest job first", "delete reorders the queue", "cancel frees the worker",
}

// A Service keeps a few jobs, which one worker runs in order.
type Service struct {
	http.ServeMux
	fault string

	mutex   sync.Mutex
	jobs    []*job
	current *job // the worker's
}

type job struct{ id, phase string }

// NewService returns a service that is correct if fault is empty.
func NewService(fault string) *Service {
	s := &Service{fault: fault}
	s.route("POST /jobs", s.submit)
	s.route("GET /jobs/{id}", func(j *job) (int, string) { return http.StatusOK, j.phase })
	s.route("POST /jobs/{id}/cancel", s.cancel)
	s.route("DELETE /jobs/{id}", s.delete)
	return s
}

func (s *Service) route(pattern string, handle func(*job) (status int, body string)) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		var target *job
		if id := r.PathValue("id"); id != "" {
			place := slices.IndexFunc(s.jobs, func(j *job) bool { return j.id == id })
			if place < 0 {
				http.NotFound(w, r)
				return
			}
			target = s.jobs[place]
		}
		status, body := handle(target)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

func (s *Service) submit(*job) (int, string) {
	if len(s.jobs) > quota || len(s.jobs) == quota && s.fault != "quota off by one" {
		return http.StatusTooManyRequests, ""
	}
	id := rand.Text()
	if s.fault == "id from the count" {
		id = string(rune('a' + len(s.jobs)))
	}
	s.jobs = append(s.jobs, &job{id, queued})
	return http.StatusCreated, id
}

func (s *Service) cancel(j *job) (int, string) {
	if j.phase == cancelled || j.phase == done && s.fault != "cancels a finished job" {
		return http.StatusConflict, ""
	}
	if j == s.current && s.fault != "cancelled job finishes" || s.fault == "cancel frees the worker" {
		s.current = nil
	}
	j.phase = cancelled
	return http.StatusNoContent, ""
}

func (s *Service) delete(j *job) (int, string) {
	if (j.phase == queued || j.phase == running) && s.fault != "deletes any job" {
		return http.StatusConflict, ""
	}
	place, last := slices.Index(s.jobs, j), len(s.jobs)-1
	if s.fault == "delete reorders the queue" {
		s.jobs[place], place = s.jobs[last], last
	}
	s.jobs = slices.Delete(s.jobs, place, place+1)
	return http.StatusNoContent, ""
}

// Work finishes the job in hand, or else starts the next.
func (s *Service) Work() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.current != nil {
		s.current.phase, s.current = done, nil
		return
	}
	for _, j := range s.jobs {
		if j.phase == queued && (s.current == nil || s.fault == "newest job first") {
			s.current = j
		}
	}
	if s.current != nil {
		s.current.phase = running
	}
}
