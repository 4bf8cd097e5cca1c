package machine

import "unsafe"

// A Case is a list of the cases of a select, last first.
type Case struct {
	previous *Case
	index    int
	c        *Chan
	sent     unsafe.Pointer // nil for a receive
	wanted   bool

	// These are set while the select is blocked.
	waiter *waiter
	next   *Case // at the same channel
	site   int   // the line, if the channel is silent
}

// A waiter is a goroutine that is blocked in a select. Another completes one of its cases for it,
// as in Go's runtime. A timer only alerts it, so that timers which are due together fire in any order.
type waiter struct {
	status int32
	ok     bool  // a value was received
	panics bool  // a send was woken by a close
	cases  *Case // nil once one is complete
	index  int
	value  unsafe.Pointer
}

// enqueue puts a new waiter to sleep at the channels of some cases. It reports whether one of those has a timer.
// What the goroutine has done is published at w.cases, and it must acquire w.value once it is woken.
func enqueue(cases *Case) (w *waiter, timed bool)

// dequeue takes a waiter from its channels again.
func dequeue(w *waiter)

func drawCase(n uint64) uint64

// AddCase adds a case to a list.
func AddCase(list *Case, index int, c *Chan, sent unsafe.Pointer, wanted bool) *Case {
	return &Case{previous: list, index: index, c: c, sent: sent, wanted: wanted}
}

func (k *Case) ready() bool {
	switch c := k.c; {
	case c == nil:
		return false
	case k.sent != nil:
		return c.closed || c.len < c.cap || c.waiting != nil && partner(c, false) != nil
	default:
		return c.closed || c.len > 0 || c.timer != nil && c.timer.ready || c.waiting != nil && partner(c, true) != nil
	}
}

func (k *Case) countReady() (count uint64) {
	for ; k != nil; k = k.previous {
		if k.ready() {
			count++
		}
	}
	return count
}

func (k *Case) countTimers() (count int) {
	for ; k != nil; k = k.previous {
		if k.c != nil && k.c.timer != nil {
			count++
		}
	}
	return count
}

// Select draws uniformly among the cases that are ready. It returns -1 if there
// is none and it may not block.
func Select(cases *Case, blocking bool) (index int, ok bool, value unsafe.Pointer) {
	if unreduced {
		Step(Global, nil)
	} else if Concurrent {
		if timers != nil {
			cases.shortTimer() // which may split a draw, and must not do so in noteUses
		}
		kind, object := cases.kind(blocking)
		Await(kind, object, nil)
		cases.noteUses(blocking)
	}
	for k := cases; bubbles > 0 && k != nil; k = k.previous {
		if k.c != nil {
			CheckBubble(k.c.bubble)
		}
	}
	count := cases.countReady()
	// To block for one timer comes to the same as to find that it has fired.
	if timers != nil && (cases.countTimers() > 1 || cases.countTimers() == 1 && (count > 0 || !blocking)) {
		lookAtTimers()
		count = cases.countReady()
	}
	skipped := uint64(0)
	switch {
	case count > 1:
		skipped = count - 1 - drawCase(count)
	case count == 1:
	case !blocking:
		if timers != nil && (!Concurrent || cases.countTimers() > 0) {
			noteClockRead() // to poll a timer is to watch the clock
			NoteComparison()
		}
		return -1, false, nil
	default:
		if w := cases.block(); w != nil {
			return w.index, w.ok, w.value
		}
		count = cases.countReady()
		if count > 1 {
			Use(Global, nil)
			skipped = count - 1 - uint64(Choose(int(count), TimerOrder))
		}
	}
	k := cases
	for ; !k.ready() || skipped > 0; k = k.previous {
		if k.ready() {
			skipped--
		}
	}
	if k.sent != nil {
		k.c.send(k.sent)
		return k.index, false, nil
	}
	value, ok = k.c.receive(k.wanted)
	return k.index, ok, value
}

// block waits until another goroutine has completed a case. It returns nil if a timer is ready first.
func (cases *Case) block() *waiter {
	if !Concurrent {
		for cases.countReady() == 0 {
			passToNextTimer()
		}
		return nil
	}
	if cases == nil { // select {}
		cases = new(Case)
	}
	w, timed := enqueue(cases)
	if !timed {
		Await(Waking, nil, &w.status)
	}
	for w.cases != nil {
		w.status = Asleep
		if w.cases.shortTimer() != nil {
			w.status = alerted
		}
		Await(wakingOrTimer, nil, &w.status)
		if !unreduced {
			w.cases.noteUses(false)
		}
		if w.cases != nil && w.timerFires() {
			dequeue(w)
			return nil
		}
	}
	Acquire(unsafe.Pointer(&w.value))
	if w.panics {
		PanicPlain("send on closed channel")
	}
	return w
}

// timerFires reports whether one of the waiter's timers is ready, after ending a short one if need be.
func (w *waiter) timerFires() bool {
	for ended := false; ; ended = true {
		for k := w.cases; k != nil; k = k.previous {
			if k.c != nil && k.c.timer != nil && k.c.timer.ready {
				return true
			}
		}
		t := w.cases.shortTimer()
		if ended || t == nil {
			return false
		}
		passTime(t.left)
	}
}

// shortTimer returns the first of the cases' timers that may fire at any step, or nil.
func (k *Case) shortTimer() (first *Timer) {
	for ; k != nil; k = k.previous {
		if k.c != nil && k.c.timer != nil {
			if t := k.c.timer; t.running && t.isShort() && (first == nil || t.left < first.left) {
				first = t
			}
		}
	}
	return first
}
