package machine

import "unsafe"

// This file tells the reduction of schedules what an operation on channels depends on.

func callSite() int
func sendsOn(origin int) bool
func noteSend(origin int)

// withdraw is Use, for a step that takes a blocked select away from a channel.
func withdraw(kind int, object, arrival unsafe.Pointer)

// silent reports whether no run has sent on a channel from the same line. Such a one is only ever closed.
func (c *Chan) silent() bool { return c.origin != 0 && !sendsOn(c.origin) }

// idle reports whether a case only waits for its channel to be closed, or its timer to fire.
func (k *Case) idle() bool {
	if t := k.c.timer; t != nil {
		return !t.ready && (occupied == 0 || !t.running || !t.isShort()) // in a bubble, one that is due is as good as ready
	}
	return k.sent == nil && !k.c.closed && k.c.silent()
}

// kind says what a select has to do with the steps of other goroutines, as far as that is known before its turn.
func (k *Case) kind(blocking bool) (kind int, object unsafe.Pointer) {
	switch {
	case k == nil:
		return Private, nil
	case k.previous != nil:
		return Selects, nil
	}
	switch c := k.c; {
	case c == nil, c.closed && c.len == 0:
		return Private, nil
	case blocking && k.idle() && (c.timer == nil || !lags()): // to wait for a short timer keeps it from others
		return Private, nil
	case c.timer != nil:
		return Selects, nil
	}
	return k.use(blocking), unsafe.Pointer(k.c)
}

// use says what a select does to the channel of a case. It is awaited if the select blocks, and its other cases are idle.
func (k *Case) use(awaited bool) int {
	switch c := k.c; {
	case k.idle(), k.sent == nil && c.silent():
		return Reads
	case !awaited || c.timer != nil:
		return Writes
	case k.sent != nil:
		return Sends
	}
	return Receives
}

// noteUses comes first in the step of a select.
func (cases *Case) noteUses(blocking bool) {
	active, ready := 0, cases.countReady()
	for k := cases; k != nil; k = k.previous {
		if k.c != nil && !k.idle() {
			active++
		}
	}
	awaited := blocking && active == 1 && cases.shortTimer() == nil // which could end the wait at any step
	for k := cases; k != nil; k = k.previous {
		c := k.c
		if c == nil {
			continue
		}
		if k.sent != nil && c.origin != 0 {
			noteSend(c.origin)
		}
		switch {
		case !blocking || k.sent != nil || !c.silent():
			Use(k.use(awaited), unsafe.Pointer(c))
		case ready == 0: // to be woken by the close is the same as to come after it, unless another case is completed
			Use(Private, unsafe.Pointer(c))
		case ready > 1 || !c.closed || cases.couldHaveEnded():
			Use(Reads, unsafe.Pointer(c))
		}
		if c.timer != nil {
			Use(Clock, nil)
		}
		if other := partner(c, k.sent == nil); other != nil {
			other.noteWaking()
		}
	}
}

// couldHaveEnded reports whether a case that is not ready could have been completed, had the select come sooner and blocked.
// Its partner may be one that does not wait, or that has another way out.
func (cases *Case) couldHaveEnded() bool {
	for k := cases; k != nil; k = k.previous {
		if k.c != nil && k.c.cap == 0 && !k.idle() && !k.ready() {
			return true
		}
	}
	return cases.shortTimer() != nil
}

// noteWaking comes before a blocked case is completed, which takes the other cases of its select away.
func (k *Case) noteWaking() {
	if k.sent != nil {
		Use(Reads, unsafe.Pointer(&k.c.closed)) // a close would have made the sender panic
	}
	if k.waiter.status == alerted {
		Use(Global, nil) // a timer could end the select first
	}
	for other := k.waiter.cases; other != nil; other = other.previous {
		c := other.c
		if other == k || c == nil {
			continue
		}
		withdraw(other.use(false), unsafe.Pointer(c), unsafe.Pointer(&k.waiter.cases))
		if c.timer != nil {
			Use(Clock, nil)
		}
	}
}

// noteClosing comes first in the step of a close. That commutes with a receive as a send does, unless a sender waits.
func (c *Chan) noteClosing() {
	Use(Writes, unsafe.Pointer(&c.closed))
	for k := c.waiting; k != nil; k = k.next {
		if k.sent != nil {
			Use(Writes, unsafe.Pointer(c))
		}
		k.noteWaking()
	}
}
