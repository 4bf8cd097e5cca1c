package machine

import "unsafe"

// Time is virtual. Until the program reads the clock only the timers count it,
// each by what it has left, so a loop that sleeps comes back to the same state.
// Saving a state drops the timers that nothing else refers to, so whatever walks
// their list reads each link only once.
var (
	clockRead  bool
	elapsed    int64  // since the clock was first read
	timers     *Timer // those running, in the order started
	unread     *Timer // those that have just fired before any reading of the clock
	firing     bool   // a timer's function is running
	stillLooks int    // at the clock since it last moved, each after a random choice; the machine counts them
	readings   int    // whose digits the program has taken, up to 2
)

func noteClockRead()
func noteTimePassed()
func noteTimer()
func deadlock()
func mark() int64

// StartSeconds returns the Unix time at which the clock starts, which is lazy.
func StartSeconds() int64

// StartFraction returns the nanoseconds past StartSeconds.
func StartFraction() int64

// LocalZone describes the host's zone at a Unix time, and the times from start to end that share it.
func LocalZone(seconds int64) (name string, offset int, start, end int64, isDST bool)

// NoteComparison says that the program compares two times.
func NoteComparison()

// MarkReading returns a lazy zero that can be told from every other.
func MarkReading() int64 {
	readings = min(readings+1, 2)
	return mark()
}

// Elapsed reads the clock, in nanoseconds.
func Elapsed() int64 {
	noteClockRead()
	if !clockRead {
		clockRead = true
	}
	return elapsed
}

// A Timer calls Func, or else makes a value ready on Chan.
type Timer struct {
	Func   func()
	Chan   *Chan
	Stamp  func(elapsed int64) unsafe.Pointer // makes the value
	Period int64
	// Buffered keeps a value that is ready through Stop, as before Go 1.23.
	Buffered bool

	left             int64
	running, ready   bool
	firedAt          int64 // if dated
	dated, forgotten bool
	next, nextUnread *Timer
}

// Start starts a timer that is stopped.
func (t *Timer) Start(duration int64) {
	if t.Chan != nil {
		t.Chan.timer = t
	}
	t.left, t.running = max(duration, 0), true
	noteTimer()
	link := &timers
	for next := *link; next != nil; next = *link {
		link = &next.next
	}
	*link = t
}

// Stop reports whether the timer had still to fire, or to be received from.
func (t *Timer) Stop() bool {
	if t.Buffered {
		Sleep(0)
		running := t.running
		t.unlink()
		return running
	}
	pending := t.running || t.ready
	t.unlink()
	t.drain()
	return pending
}

func (t *Timer) unlink() {
	for link := &timers; t.running; {
		next := *link
		if next == t {
			*link, t.next, t.left, t.running = t.next, nil, 0, false
			return
		}
		link = &next.next
	}
}

func (t *Timer) drain() {
	t.ready, t.firedAt, t.dated, t.forgotten = false, 0, false, false
	for link := &unread; *link != nil; link = &(*link).nextUnread {
		if *link == t {
			*link, t.nextUnread = t.nextUnread, nil
			return
		}
	}
}

func (t *Timer) fire() {
	t.unlink()
	if t.Period > 0 {
		t.Start(t.Period)
	}
	switch {
	case t.Func != nil:
		firing = true
		defer func() {
			if v := recover(); v != nil { // it ran in a goroutine of its own, where the sleeper cannot recover
				uncaught(v)
			}
			firing = false
		}()
		t.Func()
	case t.ready: // the buffer is full
	case clockRead:
		t.ready, t.dated, t.firedAt = true, true, elapsed
	default:
		t.ready, t.nextUnread, unread = true, unread, t
	}
}

// take receives from a timer that is ready.
func (t *Timer) take(wanted bool) (value unsafe.Pointer) {
	switch {
	case !wanted:
	case t.dated:
		value = t.Stamp(t.firedAt)
	case t.forgotten:
		Refuse("the program reads when a timer fired, which was before it first read the clock", "call time.Now before the timer fires")
	default:
		value = t.Stamp(Elapsed())
	}
	t.drain()
	return value
}

const longestWait = 200 * 365 * 24 * 3600 * 1e9

func pass(duration int64) {
	if clockRead {
		if duration > longestWait-elapsed {
			Refuse("the program waits for more than 200 years in all, which overflows the clock", "")
		}
		elapsed += duration
	}
	for t := timers; t != nil; t = t.next {
		if t.dropsTicks() && duration >= t.left {
			t.left = t.Period - (duration-t.left)%t.Period
		} else {
			t.left -= duration
		}
	}
	for unread != nil && duration > 0 {
		unread.forgotten = true
		unread, unread.nextUnread = unread.nextUnread, nil
	}
}

// dropsTicks reports whether t is a ticker whose last tick has not been received, so that it only counts.
func (t *Timer) dropsTicks() bool { return t.ready && t.Period > 0 }

// earliest returns the next timer to fire.
func earliest() (first *Timer) {
	for t := timers; t != nil; t = t.next {
		if !t.dropsTicks() && (first == nil || t.left < first.left) {
			first = t
		}
	}
	return first
}

// Sleep lets time pass, and fires the timers that fall due.
func Sleep(duration int64) {
	if firing && duration > 0 {
		refuseSecondGoroutine()
	}
	duration = max(duration, 0)
	if IsLazy(duration) || duration > 0 {
		noteTimePassed()
		if stillLooks != 0 {
			stillLooks = 0
		}
	}
	for t := earliest(); t != nil && t.left <= duration && !firing; t = earliest() {
		duration -= t.left
		pass(t.left)
		t.fire()
	}
	pass(duration)
}

// Wait blocks until the next timer, which is all that can wake the program.
// The caller then looks again at whatever it waits for.
func Wait() {
	if firing {
		refuseSecondGoroutine()
	}
	t := earliest()
	if t == nil {
		deadlock()
	}
	Sleep(t.left)
}

func refuseSecondGoroutine() {
	Refuse("the function of a timer blocks, which takes a second goroutine, and odds does not model those yet", "")
}
