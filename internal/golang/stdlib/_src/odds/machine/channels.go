package machine

import "unsafe"

// A Chan is a channel. Its elements are pointers to copies of the values, and
// nil stands for the zero value. The host knows its layout, and those of element, Case and waiter.
type Chan struct {
	first, last *element
	len, cap    int
	closed      bool
	bubble      int32 // see CheckBubble
	origin      int   // where it was made, if it looks like one that is only closed
	timer       *Timer
	waiting     *Case // those of blocked goroutines, the earliest first unless it is silent
}

type element struct {
	value unsafe.Pointer
	next  *element
}

// trySend sends unless the channel is closed, or that would block.
func trySend(c *Chan, value unsafe.Pointer) bool

// tryReceive receives unless that would block. It knows nothing of timers.
func tryReceive(c *Chan) (value unsafe.Pointer, ok, done bool)

// partner returns the first case that waits to send, or else to receive.
func partner(c *Chan, sends bool) *Case

// wakeAll completes every case that waits at a closed channel.
func wakeAll(c *Chan)

// MakeChan is make.
func MakeChan(capacity, elementSize int) *Chan {
	if capacity < 0 || elementSize > 0 && capacity > 1<<48/elementSize {
		PanicPlain("makechan: size out of range")
	}
	if capacity == 0 && elementSize <= 1 {
		return &Chan{origin: callSite(), bubble: Bubble}
	}
	return &Chan{cap: capacity, bubble: Bubble}
}

// Len is len.
func Len(c *Chan) int {
	if c == nil {
		return 0
	}
	Step(Reads, unsafe.Pointer(c))
	if c.timer != nil && c.timer.Buffered {
		Use(Clock, nil)
		lookAtTimers()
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
	if c == nil {
		PanicPlain("close of nil channel")
	}
	if c.bubble != 0 {
		CheckBubble(c.bubble)
	}
	if Concurrent {
		Await(Sends, unsafe.Pointer(c), nil)
		if !unreduced {
			c.noteClosing()
		}
	}
	if c.closed {
		PanicPlain("close of closed channel")
	}
	c.closed = true
	if Concurrent {
		Publish(unsafe.Pointer(&c.closed))
	}
	wakeAll(c)
}

// Send is c <- *value.
func Send(c *Chan, value unsafe.Pointer) {
	if !unreduced || c == nil || c.timer != nil || c.bubble != 0 {
		Select(AddCase(nil, 0, c, value, false), true)
		return
	}
	turn() // what follows is all that Select would do, in far fewer instructions
	if !trySend(c, value) && (c.closed || (&Case{c: c, sent: value}).block() == nil) {
		c.send(value)
	}
}

// Receive is <-c. The value may be left nil unless it is wanted.
func Receive(c *Chan, wanted bool) (value unsafe.Pointer, ok bool) {
	if !unreduced || c == nil || c.timer != nil || c.bubble != 0 {
		_, ok, value = Select(AddCase(nil, 0, c, nil, wanted), true)
		return value, ok
	}
	turn()
	if value, ok, done := tryReceive(c); done {
		return value, ok
	}
	if w := (&Case{c: c, wanted: wanted}).block(); w != nil {
		return w.value, w.ok
	}
	return c.receive(wanted)
}

// send sends on a channel that is ready for it.
func (c *Chan) send(value unsafe.Pointer) {
	if !trySend(c, value) {
		PanicPlain("send on closed channel")
	}
}

// receive receives from a channel that is ready for it.
func (c *Chan) receive(wanted bool) (value unsafe.Pointer, ok bool) {
	if value, ok, done := tryReceive(c); done {
		return value, ok
	}
	return c.timer.take(wanted), true
}
