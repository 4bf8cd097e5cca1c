package machine

import "unsafe"

// A model of an operation that goroutines share calls Await, where the machine may
// switch to another. What follows, up to the next Await, is one atomic step.

var (
	// Concurrent says that there are several goroutines. The machine sets it. A model that
	// need not block can do without Await, Acquire and Publish while it is false.
	Concurrent bool
	// Started says that a second goroutine has run the program's code, or is about to.
	Started bool
	// unreduced says that every order is tried or sampled, so the machine need not be told what a step uses.
	unreduced bool
)

// The kinds of step. Package schedule describes all but the last two.
const (
	Global = iota
	Private
	Releasing
	Clock
	Shared
	Writes
	Reads
	Adds
	Sends
	Receives
	Selects
	// Waking is Private if the word that it waits for is negative, and otherwise Selects.
	Waking
	wakingOrTimer
)

// The values of a word that a goroutine waits for.
const (
	Asleep  = 1
	alerted = 0 // it may go on, but what it then does still depends on the others
	Woken   = -1
)

// Await returns once the goroutine has its turn, which it cannot have while *busy is positive.
// The step uses object. Either pointer may be nil.
func Await(kind int, object unsafe.Pointer, busy *int32)

// turn is Await(Global, nil, nil).
func turn()

// Step is Await for a step that never blocks.
func Step(kind int, object unsafe.Pointer) {
	if Concurrent {
		Await(kind, object, nil)
	}
}

// Use says what else the step depends on. It must come before anything that can branch. With no
// object, it says that the step is also of that kind, such as Clock or Global.
func Use(kind int, object unsafe.Pointer)

// AddKind returns the kind of an atomic addition.
func AddKind() int

// NoteHazard says that the program could tell how early a step of the kind Releasing was taken.
func NoteHazard()

// HoldReadLock and ReleaseReadLock find out whether a read lock could be released before it is taken.
func HoldReadLock(readers *int32)
func ReleaseReadLock(readers *int32, count int32)

// The subjects of Choose, as the machine numbers them too.
const (
	GoroutineOrder = iota + 3
	TimerOrder
	PoolContents
)

// Choose returns a number in [0,n) of which Go promises nothing. It is part of the step in progress.
func Choose(n, subject int) int

// Publish orders all that the goroutine has done before what follows a later Acquire of the same address.
func Publish(carrier unsafe.Pointer)

// Acquire is the other half of Publish.
func Acquire(carrier unsafe.Pointer)

// NoteWrite counts a byte as written, in the search for data races. That leaves out the accesses of most models.
func NoteWrite(p unsafe.Pointer)

// The effects of Atomic.
const (
	Loads = 1 << iota
	Stores
	Merges
)

// Atomic tells the search for data races of an atomic operation.
func Atomic(p unsafe.Pointer, size uintptr, effects int)

func spawn(f func())
func exit()
func observe()
func isMain() bool
func goroutines() int
func nextDeferred() func()

// Go is the go statement. The function f makes the call, of callee if that is a function value.
func Go(f func(), callee unsafe.Pointer) {
	if callee == nil {
		Crash("go of nil func value")
	}
	Step(Releasing, nil)
	if !Started {
		Started = true
	}
	spawn(f)
}

// run is the outermost function of each goroutine but the main one.
func run(f func()) {
	observe()
	f()
	leave()
}

func leave() {
	observe()
	Await(Releasing, nil, nil)
	if current != nil {
		Publish(unsafe.Pointer(current))
	}
	exit()
}

// Goexit is runtime.Goexit.
func Goexit() {
	defer func() {
		v := recover()
		if nextDeferred() != nil {
			Refuse("a deferred call panics during runtime.Goexit, and another might recover", "")
		}
		uncaught(v)
	}()
	for f := nextDeferred(); f != nil; f = nextDeferred() {
		f()
	}
	if InTest() {
		TestExited = true
		leaveTest()
	}
	if isMain() {
		never := int32(Asleep)
		Await(Waking, nil, &never)
	}
	leave()
}

// Goroutines is runtime.NumGoroutine.
func Goroutines() int {
	NoteHazard()
	Step(Global, nil)
	return goroutines() - alarms
}
