package machine

import (
	"reflect"
	"slices"
	"strconv"
)

// An EndKind is a way for a program to end, or to be known never to.
type EndKind uint8

// The kinds of ending.
const (
	Returned EndKind = iota
	Exited
	Panicked
	NeverReturns
	Deadlocked
)

// An Ending is how a program has stopped for good. It is good until the machine
// runs again.
type Ending struct {
	Kind    EndKind
	Outcome []byte // an outcome.Key
	Status  int    // of Exited
	Where   string // of Panicked, in a sampled run
}

// finish ends the program. One that is stuck stays as it was last observed.
func (m *Machine) finish(ending Ending, results []place) {
	switch {
	case m.permanent:
		m.refuse("an initialiser of the standard library does not return", "")
	case m.evaluation != nil:
		m.refuse("it does not return", "")
	case ending.Kind < NeverReturns && len(m.Levels) > 0:
		m.readFinalLevels(results)
		m.levels = append(m.levels[:0], m.reading...)
	}
	m.stop, m.Ending = Ended, ending
}

func (m *Machine) readFinalLevels(results []place) {
	m.ending = true
	defer func() { m.ending = false }()
	m.readLevels(results)
}

// SaveEnding appends the final state that the machine has reached.
func (m *Machine) SaveEnding(buf []byte) []byte {
	buf = append(buf, savedFinal|byte(m.Ending.Kind)<<endKindShift)
	return append(appendObservation(buf, nil, m.levels), m.Ending.Outcome...)
}

func init() {
	define(map[string]routine{
		"machine.returnPlain": returnPlain,
		"machine.returnAs": func(c call) {
			results := c.callResults()
			c.finish(Ending{Kind: Returned, Outcome: c.resultsKey(c.shown(nil, 1), results)}, results)
		},
		"machine.Crash":          func(c call) { c.crash(crashKey("fatal", c.shown(nil, 0))) },
		"machine.crashInRuntime": func(c call) { c.crash(crashKey("runtime.Error", c.shown(nil, 0))) },
		"machine.crashWith":      func(c call) { c.crash(c.panicKey(c.shown([]byte(panicPrefix), 1), c.arg(0))) },
		"machine.plainText": func(c call) {
			f := formatter{Machine: c.Machine}
			f.value(c.Args[0].Type, c.arg(0), 0)
			f.listFew()
			c.give(uint64(c.newString(f.out)), uint64(len(f.out)), truth(f.printing == byKind))
		},
		"machine.Exit": func(c call) {
			c.finish(Ending{Kind: Exited, Status: c.int(0), Outcome: strconv.AppendInt([]byte("exit "), int64(c.int(0)), 10)}, nil)
		},
		"machine.deadlock": func(c call) { c.finish(Ending{Kind: Deadlocked}, nil) },
	})
}

const panicPrefix = "panic: "

func (m *Machine) crash(key []byte) {
	if m.panickedAt == "" {
		m.notePanic()
	}
	m.finish(Ending{Kind: Panicked, Outcome: key, Where: m.panickedAt}, nil)
}

// shown appends a string argument, as an outcome shows it.
func (c call) shown(out []byte, i int) []byte {
	f := formatter{Machine: c.Machine, out: out}
	f.letters(c.contents(i))
	c.checkOutcome(len(f.out))
	return f.out
}

// returnPlain is func(results []any). It ends the program, unless a method has
// a say in how the results print. Either way it makes the splits that they need.
func returnPlain(c call) {
	results := c.callResults()
	if len(c.Levels) > 0 {
		c.readFinalLevels(results)
	}
	f := formatter{Machine: c.Machine, out: c.outcome[:0], printing: byKind}
	f.results(results)
	f.listFew()
	c.outcome = f.out
	if f.printing != byKind {
		return
	}
	if f.hides {
		f.out = c.resultsKey(f.out, results)
	}
	c.levels = append(c.levels[:0], c.reading...)
	c.stop, c.Ending = Ended, Ending{Kind: Returned, Outcome: f.out}
}

// callResults unpacks the []any that is the first argument. The list is never nil,
// and is good until the next call.
func (c call) callResults() []place {
	boxes, boxType := c.slice(0), c.Args[0].Type.Elem()
	c.results = slices.Grow(c.results[:0], 1)
	for i := range boxes.len {
		result := place{c.image.resultTypes[i], c.read(boxes.start.add(i*boxType.Size), boxType.Size)}
		if result.Kind != reflect.Interface {
			_, result.view = c.held(result.view)
		}
		c.results = append(c.results, result)
	}
	return c.results
}
