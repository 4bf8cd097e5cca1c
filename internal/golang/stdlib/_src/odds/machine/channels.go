package machine

import "unsafe"

// A Chan is a channel. Its elements are pointers to copies of the values, and
// nil stands for the zero value. With one goroutine nothing ever waits at the
// other end, so only a buffer, a close or a timer makes it ready.
type Chan struct {
	first, last *element
	len, cap    int
	closed      bool
	timer       *Timer
}

type element struct {
	value unsafe.Pointer
	next  *element
}

// MakeChan is make.
func MakeChan(capacity, elementSize int) *Chan {
	if capacity < 0 || elementSize > 0 && capacity > 1<<48/elementSize {
		PanicPlain("makechan: size out of range")
	}
	return &Chan{cap: capacity}
}

// Len is len.
func Len(c *Chan) int {
	if c == nil {
		return 0
	}
	Synchronise()
	if c.timer != nil && c.timer.Buffered {
		Sleep(0)
		noteClockRead()
		NoteComparison()
		if c.timer.ready {
			return 1
		}
	}
	return c.len
}

// Cap is cap.
func Cap(c *Chan) int {
	if c == nil {
		return 0
	}
	if c.timer != nil && c.timer.Buffered {
		return 1
	}
	return c.cap
}

// Close is close.
func Close(c *Chan) {
	switch {
	case c == nil:
		PanicPlain("close of nil channel")
	case c.closed:
		PanicPlain("close of closed channel")
	}
	c.closed = true
}

// Send is c <- *value.
func Send(c *Chan, value unsafe.Pointer) { Select(AddCase(nil, 0, c, value, false), true) }

// Receive is <-c. The value may be left nil unless it is wanted.
func Receive(c *Chan, wanted bool) (value unsafe.Pointer, ok bool) {
	_, ok, value = Select(AddCase(nil, 0, c, nil, wanted), true)
	return value, ok
}

// A Case is a list of the cases of a select, last first.
type Case struct {
	previous *Case
	index    int
	c        *Chan
	sent     unsafe.Pointer // nil for a receive
	wanted   bool
}

// AddCase adds a case to a list.
func AddCase(list *Case, index int, c *Chan, sent unsafe.Pointer, wanted bool) *Case {
	return &Case{list, index, c, sent, wanted}
}

func (k *Case) ready() bool {
	switch c := k.c; {
	case c == nil:
		return false
	case k.sent != nil:
		return c.closed || c.len < c.cap
	default:
		return c.closed || c.len > 0 || c.timer != nil && c.timer.ready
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

// mayRace reports whether another goroutine could change what a blocking select does.
// It cannot if that is a lone receive from a closed channel.
func (k *Case) mayRace() bool {
	return k != nil && (k.previous != nil || k.ready() && (k.sent != nil || k.c.len > 0))
}

// Select draws uniformly among the cases that are ready. It returns -1 if there
// is none and it may not block.
func Select(cases *Case, blocking bool) (index int, ok bool, value unsafe.Pointer) {
	if timers != nil && (!blocking || cases.mayRace()) {
		Synchronise()
	}
	if timers != nil && (!blocking || cases.countReady() > 0) {
		Sleep(0)
	}
	for cases.countReady() == 0 {
		cases.checkUnbuffered()
		if !blocking {
			if timers != nil {
				noteClockRead() // to poll a timer is to watch the clock
				NoteComparison()
			}
			return -1, false, nil
		}
		Wait()
	}
	skipped := uint64(0)
	if count := cases.countReady(); count > 1 {
		skipped = count - 1 - Draw(count)
	}
	k := cases
	for ; !k.ready() || skipped > 0; k = k.previous {
		if k.ready() {
			skipped--
		}
	}
	value, ok = k.communicate()
	return k.index, ok, value
}

// checkUnbuffered refuses a timer's function that could meet the main goroutine
// at an unbuffered channel.
func (k *Case) checkUnbuffered() {
	for ; k != nil && firing; k = k.previous {
		if k.c != nil && k.c.cap == 0 && k.c.timer == nil && k.sent != nil {
			refuseSecondGoroutine()
		}
	}
}

func (k *Case) communicate() (value unsafe.Pointer, ok bool) {
	switch c := k.c; {
	case k.sent != nil:
		if c.closed {
			PanicPlain("send on closed channel")
		}
		added := &element{value: k.sent}
		c.len++
		if c.last == nil {
			c.first = added
		} else {
			c.last.next = added
		}
		c.last = added
	case c.len > 0:
		value, ok = c.first.value, true
		c.first, c.len = c.first.next, c.len-1
		if c.len == 0 {
			c.last = nil
		}
	case !c.closed:
		value, ok = c.timer.take(k.wanted), true
	}
	return value, ok
}
