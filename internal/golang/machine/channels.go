package machine

import (
	"go/token"
	"unsafe"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/machine/arith"
	"github.com/odds/odds/internal/golang/machine/race"
)

// The routines here move values through a channel, and keep its queues. Package odds/machine decides when
// to call them. They are most of the work of a program that passes messages, which is why they run on the host.

// These four lie over the types Chan, element, Case and waiter of that package, which describes their fields.
type (
	channel struct {
		first, last    Pointer
		len, cap       int64 // only cap can be lazy
		closed         bool
		_              int32 // bubble
		origin         int64
		timer, waiting Pointer
	}
	element    struct{ value, next Pointer }
	selectCase struct {
		previous      Pointer
		index         int64
		channel, sent Pointer
		_             bool // wanted
		waiter, next  Pointer
		site          int64
	}
	waiter struct {
		status     int32
		ok, panics bool
		cases      Pointer
		index      int64
		value      Pointer
	}
)

type channelPart interface {
	channel | element | selectCase | waiter
}

// The values of waiter.status.
const asleep, woken = 1, -1

// look returns the value at p, to be read. It is stale after a change.
func look[T channelPart](m *Memory, p Pointer) *T {
	size := unsafe.Sizeof(*new(T))
	if at := readIn(m.objects, uint64(p), uint64(size)); at != nil && m.unobserved() {
		return (*T)(at)
	}
	return (*T)(unsafe.Pointer(&m.Read(p, int(size)).Bytes[0]))
}

// change returns the value at p, to be read and written.
func change[T channelPart](m *Memory, p Pointer) *T {
	size := unsafe.Sizeof(*new(T))
	if at := writeIn(m.objects, uint64(p), uint64(size)); at != nil && m.unobserved() {
		return (*T)(at)
	}
	m.Read(p, int(size))
	return (*T)(unsafe.Pointer(&m.Writable(p, int(size)).Bytes[0]))
}

// unobserved reports whether nothing must be told of a model's reads and writes.
func (m *Memory) unobserved() bool { return m.rehearsal == nil && m.evaluation == nil && !m.checking }

func carrierAt(p Pointer, offset uintptr) race.Carrier {
	return race.Carrier{At: race.Address(p.Add(int(offset)))}
}

// arrival carries what a waiter did before it blocked, and departure what it comes after once woken.
func arrival(w Pointer) race.Carrier   { return carrierAt(w, unsafe.Offsetof(waiter{}.cases)) }
func departure(w Pointer) race.Carrier { return carrierAt(w, unsafe.Offsetof(waiter{}.value)) }

// freePlace carries a receive from a buffer to the send that takes its place there. They are a queue, counted from 1.
func freePlace(ch Pointer, place int) race.Carrier {
	return race.Carrier{At: race.Address(ch), Slot: place}
}

func (m *Memory) capacityView(ch Pointer) View {
	return m.Read(ch.Add(int(unsafe.Offsetof(channel{}.cap))), code.Word)
}

func (m *Memory) capacity(ch Pointer) int {
	if m.hasLazy {
		return intIn(m.Concrete(m.capacityView(ch)), 0)
	}
	return int(look[channel](m, ch).cap)
}

func (m *Memory) hasRoom(ch Pointer) bool {
	c := look[channel](m, ch)
	if m.hasLazy && m.Tagged(m.capacityView(ch)) {
		return arith.Must(m.space.Less(arith.Constant(uint64(c.len), true), m.integer(m.capacityView(ch), true)))
	}
	return c.len < c.cap
}

// partner returns the first case that waits at a channel to send, or else to receive.
func (m *Memory) partner(c *channel, sends bool) Pointer {
	for at := c.waiting; at != 0; {
		k := look[selectCase](m, at)
		if (k.sent != 0) == sends {
			return at
		}
		at = k.next
	}
	return 0
}

// trySend is func(c *Chan, value unsafe.Pointer) bool.
func trySend(c Call) {
	ch, value := c.Pointer(0), c.Pointer(1)
	state := look[channel](c.Memory, ch)
	receiver := c.partner(state, false)
	if state.closed || receiver == 0 && !c.hasRoom(ch) {
		c.GiveBool(false)
		return
	}
	size := 0
	if receiver != 0 {
		size = c.capacity(ch)
	}
	if g := c.ordering(); g != nil {
		c.races.Dequeue(g, race.Address(ch))
	}
	switch {
	case receiver == 0:
		c.releaseOrder(c.enqueueValue(value))
	case size == 0:
		c.acquireOrder(arrival(c.complete(receiver, value, true)))
	default:
		c.races.Forward(freePlace(ch, size), arrival(c.complete(receiver, value, true)))
	}
	c.GiveBool(true)
}

// tryReceive is func(c *Chan) (value unsafe.Pointer, ok, done bool).
func tryReceive(c Call) {
	ch := c.Pointer(0)
	state := look[channel](c.Memory, ch)
	sender := c.partner(state, true)
	var value Pointer
	switch {
	case sender != 0 && state.len > 0:
		k := look[selectCase](c.Memory, sender)
		value = c.dequeueValue(ch)
		c.races.Forward(c.enqueueValue(k.sent), arrival(k.waiter))
		c.complete(sender, 0, true)
	case sender != 0:
		k := look[selectCase](c.Memory, sender)
		value = k.sent
		c.acquireOrder(arrival(k.waiter))
		c.complete(sender, 0, true)
	case state.len > 0 && c.concurrent():
		place := c.capacity(ch) - int(state.len) + 1
		value = c.dequeueValue(ch)
		c.releaseOrder(freePlace(ch, place))
	case state.len > 0:
		value = c.dequeueValue(ch)
	default:
		if state.closed {
			c.acquireOrder(carrierAt(ch, unsafe.Offsetof(state.closed)))
		}
		c.Give(0, 0, arith.Truth(state.closed))
		return
	}
	c.Give(uint64(value), 1, 1)
}

// enqueueValue adds an element to the buffer of the channel in the first argument. It returns what carries the send.
func (c Call) enqueueValue(value Pointer) race.Carrier {
	added, _ := c.Allocate(c.Args[0].Type.Elem().Fields[0].Type.Elem(), 1)
	change[element](c.Memory, added).value = value
	state := change[channel](c.Memory, c.Pointer(0))
	if state.last == 0 {
		state.first = added
	} else {
		change[element](c.Memory, state.last).next = added
	}
	state.last = added
	state.len++
	return carrierAt(added, 0)
}

func (m *Memory) dequeueValue(ch Pointer) Pointer {
	state := change[channel](m, ch)
	at := state.first
	taken := look[element](m, at)
	state.first = taken.next
	state.len--
	if state.len == 0 {
		state.last = 0
	}
	m.acquireOrder(carrierAt(at, 0))
	return taken.value
}

// enqueue is func(cases *Case) (w *waiter, timed bool).
func enqueue(c Call) {
	cases, timed := c.Pointer(0), false
	w, _ := c.Allocate(c.Result.Type.Fields[0].Type.Elem(), 1)
	*change[waiter](c.Memory, w) = waiter{status: asleep, cases: cases}
	for at := cases; at != 0; {
		k := change[selectCase](c.Memory, at)
		if k.channel != 0 {
			state := change[channel](c.Memory, k.channel)
			k.waiter, timed = w, timed || state.timer != 0
			c.m.join(state, at, k)
		}
		at = k.previous
	}
	c.releaseOrder(arrival(w))
	c.Give(uint64(w), arith.Truth(timed))
}

// join adds a case to those that wait at its channel. A close wakes them all. So if the channel is
// only ever closed they are kept by line, and a state does not tell who came first.
func (m *Machine) join(c *channel, at Pointer, k *selectCase) {
	if c.origin != 0 && !m.sendsOn(token.Pos(c.origin)) {
		k.site = int64(m.callSite())
	}
	link := &c.waiting
	for *link != 0 && look[selectCase](&m.Memory, *link).site <= k.site {
		link = &change[selectCase](&m.Memory, *link).next
	}
	*link, k.next = at, *link
}

// dequeue takes the cases of a waiter from their channels.
func (m *Memory) dequeue(w *waiter) {
	for at := w.cases; at != 0; {
		k := change[selectCase](m, at)
		if k.channel != 0 {
			link := &change[channel](m, k.channel).waiting
			for *link != at {
				link = &change[selectCase](m, *link).next
			}
			*link, k.next, k.waiter, k.site = k.next, 0, 0, 0
		}
		at = k.previous
	}
	w.cases = 0
}

// complete wakes the waiter that is blocked in a case, and returns it. The channel was closed unless ok.
func (m *Memory) complete(at, value Pointer, ok bool) Pointer {
	k := *look[selectCase](m, at)
	w, sends := change[waiter](m, k.waiter), k.sent != 0
	m.dequeue(w)
	*w = waiter{status: woken, ok: ok && !sends, panics: !ok && sends, index: k.index, value: value}
	m.releaseOrder(departure(k.waiter))
	return k.waiter
}

// wakeAll is func(c *Chan).
func wakeAll(c Call) {
	for {
		first := look[channel](c.Memory, c.Pointer(0)).waiting
		if first == 0 {
			return
		}
		c.complete(first, 0, false)
	}
}

var channelRoutines = Routines{
	"machine.trySend":    trySend,
	"machine.tryReceive": tryReceive,
	"machine.enqueue":    enqueue,
	"machine.wakeAll":    wakeAll,
	"machine.dequeue":    func(c Call) { c.dequeue(change[waiter](c.Memory, c.Pointer(0))) },
	"machine.partner":    func(c Call) { c.GivePointer(c.partner(look[channel](c.Memory, c.Pointer(0)), c.Bool(1))) },
}
