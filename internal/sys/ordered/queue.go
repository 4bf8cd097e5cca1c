package ordered

import (
	"container/heap"
)

// A Queue gives its items back in the order of Before.
type Queue[T any] struct {
	Before func(a, b T) bool
	Items  []T // a heap
}

// Len counts the items that are waiting.
func (q *Queue[T]) Len() int { return len(q.Items) }

// Add puts an item in its place.
func (q *Queue[T]) Add(item T) { heap.Push(queueHeap[T]{q}, item) }

// Take removes the first item, of a queue that is not empty.
func (q *Queue[T]) Take() T { return heap.Pop(queueHeap[T]{q}).(T) }

type queueHeap[T any] struct{ *Queue[T] }

func (h queueHeap[T]) Less(i, j int) bool { return h.Before(h.Items[i], h.Items[j]) }
func (h queueHeap[T]) Swap(i, j int)      { h.Items[i], h.Items[j] = h.Items[j], h.Items[i] }
func (h queueHeap[T]) Push(item any)      { h.Items = append(h.Items, item.(T)) }

func (h queueHeap[T]) Pop() any {
	last := h.Items[len(h.Items)-1]
	h.Items = h.Items[:len(h.Items)-1]
	return last
}
