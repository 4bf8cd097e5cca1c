package ordering

import "slices"

// degreeQueue keeps vertices in one doubly linked list for each degree.
type degreeQueue struct {
	head, next, previous []int32
	least                int32 // no list below it has a vertex
}

func newDegreeQueue(n int) degreeQueue {
	return degreeQueue{head: slices.Repeat([]int32{none}, n+1), next: make([]int32, n), previous: make([]int32, n)}
}

func (q *degreeQueue) push(v, degree int32) {
	next := q.head[degree]
	q.head[degree], q.next[v], q.previous[v] = v, next, none
	if next != none {
		q.previous[next] = v
	}
	q.least = min(q.least, degree)
}

func (q *degreeQueue) remove(v, degree int32) {
	next, previous := q.next[v], q.previous[v]
	if next != none {
		q.previous[next] = previous
	}
	if previous != none {
		q.next[previous] = next
	} else {
		q.head[degree] = next
	}
}

// pop removes a vertex of least degree from a queue that is not empty.
func (q *degreeQueue) pop() int32 {
	for q.head[q.least] == none {
		q.least++
	}
	v := q.head[q.least]
	q.remove(v, q.least)
	return v
}
