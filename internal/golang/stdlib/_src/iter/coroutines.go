package iter

import (
	"unsafe"

	"odds/machine"
)

// A coro runs on top of whoever switches to it, and is moved off the stack when
// it switches back.
type coro struct {
	start   func(*coro)
	stack   unsafe.Pointer
	running bool
}

func newcoro(start func(*coro)) *coro { return &coro{start: start} }

func coroswitch(c *coro) {
	c.running = !c.running
	if c.running {
		oddsEnter(c)
	} else {
		machine.Suspend(unsafe.Pointer(c), &c.stack)
	}
}

func oddsEnter(c *coro) {
	start := c.start
	if start == nil {
		machine.Resume(&c.stack)
	}
	c.start = nil
	start(c)
	c.running = false
}
