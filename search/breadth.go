package search

import "github.com/odds/odds/internal/sys/huge"

// BreadthFirst returns a frontier that yields the oldest state first.
func BreadthFirst() Frontier { return &queue{} }

// A queue keeps runs of consecutive numbers. States are numbered as they are
// found, so it nearly always holds a single run.
type queue struct{ runs []run }

type run struct{ next, end int }

func (q *queue) Push(found Discovery) {
	if last := len(q.runs) - 1; last >= 0 && q.runs[last].end == found.State {
		q.runs[last].end++
		return
	}
	q.runs = append(q.runs, run{found.State, found.State + 1})
}

func (q *queue) Pop() (int, bool) {
	for len(q.runs) > 1 && q.runs[0].next == q.runs[0].end {
		q.runs = q.runs[1:]
	}
	if len(q.runs) == 0 || q.runs[0].next == q.runs[0].end {
		return 0, false
	}
	q.runs[0].next++
	return q.runs[0].next - 1, true
}

func (q *queue) Bytes() int64 { return huge.Held(q.runs) }
