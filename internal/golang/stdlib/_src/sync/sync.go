package sync

import (
	"unsafe"

	"odds/machine"
)

func init() {}

func fatal(message string) { machine.Crash(message) }
func throw(message string) { machine.Crash(message) }

func oddsAcquire(count *uint32) {
	for *count == 0 {
		machine.Wait()
	}
	*count--
}

func runtime_SemacquireWaitGroup(count *uint32, _ bool)       { oddsAcquire(count) }
func runtime_SemacquireRWMutexR(count *uint32, _ bool, _ int) { oddsAcquire(count) }
func runtime_SemacquireRWMutex(count *uint32, _ bool, _ int)  { oddsAcquire(count) }
func runtime_Semrelease(count *uint32, _ bool, _ int)         { *count++ }

// A Cond keeps its own address in notify.tail, since a state cannot hold one as an
// integer. Its waiters are a list from notify.head, the earliest first.
type oddsWaiter struct {
	woken bool
	next  unsafe.Pointer
}

func (c *Cond) oddsCheckCopy() {
	if c.notify.tail == nil {
		c.notify.tail = unsafe.Pointer(c)
	}
	if c.notify.tail != unsafe.Pointer(c) {
		panic("sync.Cond is copied")
	}
}

func (c *Cond) Wait() {
	c.oddsCheckCopy()
	end := &c.notify.head
	for *end != nil {
		end = &(*oddsWaiter)(*end).next
	}
	waiter := new(oddsWaiter)
	*end = unsafe.Pointer(waiter)
	c.L.Unlock()
	for !waiter.woken {
		machine.Wait()
	}
	c.L.Lock()
}

func (c *Cond) Signal() {
	c.oddsCheckCopy()
	if first := (*oddsWaiter)(c.notify.head); first != nil {
		first.woken, c.notify.head = true, first.next
	}
}

func (c *Cond) Broadcast() {
	c.oddsCheckCopy()
	for c.notify.head != nil {
		c.Signal()
	}
}
