package liveness_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/odds/odds/mbt/liveness"
)

// The oracle has no automaton for a formula. It evaluates LTL by its definition
// on every short cycle of a system, and works backwards from there.

// A term is an operator or an atom, whose operands come earlier in a formula.
type term struct {
	op          string
	left, right int
}

type formula []term

// truths has a bit for each term that holds of an infinite word.
type truths uint64

func (v truths) has(i int) bool    { return v>>i&1 == 1 }
func (f formula) of(v truths) bool { return v.has(len(f) - 1) }

func (f formula) text(i int) string {
	switch t := f[i]; t.op {
	case "!", "X", "F", "G":
		return fmt.Sprintf("(%s %s)", t.op, f.text(t.left))
	case "&", "|", "=>", "<=>", "U", "W", "R":
		return fmt.Sprintf("(%s %s %s)", f.text(t.left), t.op, f.text(t.right))
	default:
		return t.op
	}
}

// value gives term i at an action, from its operands now and all terms next.
func (f formula) value(i int, action string, now, next truths) bool {
	t := f[i]
	l, r := now.has(t.left), now.has(t.right)
	switch t.op {
	case "true":
		return true
	case "!":
		return !l
	case "&":
		return l && r
	case "|":
		return l || r
	case "=>":
		return !l || r
	case "<=>":
		return l == r
	case "X":
		return next.has(t.left)
	case "F":
		return l || next.has(i)
	case "G":
		return l && next.has(i)
	case "U", "W":
		return r || l && next.has(i)
	case "R":
		return r && (l || next.has(i))
	}
	return action[:1] == t.op
}

// before returns the truths of a word followed by one whose truths are known.
func (f formula) before(word []string, next truths) truths {
	for _, action := range slices.Backward(word) {
		var now truths
		for i := range f {
			if f.value(i, action, now, next) {
				now |= 1 << i
			}
		}
		next = now
	}
	return next
}

// forever returns the truths of a loop repeated for ever, by least fixed points
// for F and U, and greatest ones for G, W and R.
func (f formula) forever(loop []string) truths {
	at := make([]truths, len(loop))
	for i, t := range f {
		for p := range at {
			if strings.Contains("GWR", t.op) {
				at[p] |= 1 << i
			}
		}
		for k := 2*len(loop) - 1; k >= 0; k-- {
			p := k % len(loop)
			holds := f.value(i, loop[p], at[p], at[(p+1)%len(loop)])
			at[p] &^= 1 << i
			if holds {
				at[p] |= 1 << i
			}
		}
	}
	return at[0]
}

const (
	sink     = 4 // after the dummy action; systems have the states below it
	maxCycle = 6
)

type (
	mask  uint8  // a set of states: where a word may lead
	masks uint32 // a set of those: where the words with one image may lead
)

type oracle struct {
	arrows      []arrow
	start       mask
	abstraction liveness.Abstraction
	concrete    []string
	abstract    []string
}

func newOracle(s lts, a liveness.Abstraction) *oracle {
	o := &oracle{arrows: slices.Clone(s.arrows), abstraction: a}
	for _, state := range s.initial {
		o.start |= 1 << state
	}
	for state := range sink + 1 {
		if !slices.ContainsFunc(s.arrows, func(a arrow) bool { return a.from == state }) {
			o.arrows = append(o.arrows, arrow{state, liveness.Dummy, sink})
		}
	}
	for _, a := range o.arrows {
		o.concrete = append(o.concrete, a.action)
	}
	o.concrete = slices.Compact(slices.Sorted(slices.Values(o.concrete)))
	o.abstract = slices.Compact(slices.Sorted(slices.Values(o.image(o.concrete...))))
	return o
}

func (o *oracle) image(word ...string) (image []string) {
	for _, action := range word {
		if name, ok := o.abstraction.Rename[action[:1]]; ok {
			image = append(image, name+action[1:])
		} else if !slices.Contains(o.abstraction.Hide, action[:1]) {
			image = append(image, action)
		}
	}
	return image
}

func (o *oracle) shows(action string) bool { return !slices.Contains(o.abstraction.Hide, action[:1]) }

// step follows an action of the system, with the dummy where nothing more can show.
func (o *oracle) step(from mask, action string) (to mask) {
	for _, a := range o.arrows {
		if from>>a.from&1 == 1 && a.action == action {
			to |= 1 << a.to
		}
	}
	if to != 0 || from == 0 || action != liveness.Dummy {
		return to
	}
	for range sink + 1 {
		for _, a := range o.arrows {
			if from>>a.from&1 == 1 {
				from |= 1 << a.to
				if o.shows(a.action) {
					return 0
				}
			}
		}
	}
	return 1 << sink
}

func (o *oracle) advance(from masks, chosen func(action string) bool) (to masks) {
	for m := range mask(32) {
		if from>>m&1 == 0 {
			continue
		}
		for _, action := range o.concrete {
			if chosen(action) {
				to |= 1 << o.step(m, action)
			}
		}
	}
	return to &^ 1
}

func (o *oracle) closure(m masks) masks {
	for {
		more := m | o.advance(m, func(action string) bool { return !o.shows(action) })
		if more == m {
			return m
		}
		m = more
	}
}

func (o *oracle) after(from masks, abstract ...string) masks {
	from = o.closure(from)
	for _, wanted := range abstract {
		from = o.closure(o.advance(from, func(action string) bool { return slices.Contains(o.image(action), wanted) }))
	}
	return from
}

// futures returns, for each mask, the truths of the images of its runs. Unless
// lingering, it leaves out those that stay hidden although they need not.
func (o *oracle) futures(f formula, lingering bool) (futures [32]map[truths]bool) {
	for m := range futures {
		futures[m] = map[truths]bool{}
	}
	type visit struct {
		origin, at int
		image      string
	}
	shortest := map[visit]int{}
	var walk func(origin, at int, word []string)
	walk = func(origin, at int, word []string) {
		loop := o.image(word...)
		if len(word) > 0 {
			v := visit{origin, at, strings.Join(loop, " ")}
			if length, ok := shortest[v]; ok && length <= len(word) {
				return
			}
			shortest[v] = len(word)
		}
		if at == origin && len(word) > 0 {
			if len(loop) == 0 && lingering {
				loop = []string{liveness.Dummy}
			}
			if len(loop) > 0 {
				v := f.forever(loop)
				for m := range futures {
					if m>>origin&1 == 1 {
						futures[m][v] = true
					}
				}
			}
		}
		for _, a := range o.arrows {
			if a.from == at && a.to >= origin && len(word) < maxCycle {
				walk(origin, a.to, append(word, a.action))
			}
		}
	}
	for state := range sink + 1 {
		walk(state, state, nil)
	}
	for grown := true; grown; {
		grown = false
		for m := range mask(32) {
			for _, action := range o.concrete {
				for _, v := range slices.Collect(maps.Keys(futures[o.step(m, action)])) {
					v = f.before(o.image(action), v)
					if !futures[m][v] {
						futures[m][v], grown = true, true
					}
				}
			}
		}
	}
	return futures
}

// isRun reports whether a lasso is the padded image of a run.
func (o *oracle) isRun(stem, loop []string) bool {
	if loop[0] != liveness.Dummy {
		return o.after(1<<o.start, slices.Concat(stem, slices.Repeat(loop, sink+1))...) != 0
	}
	at := o.after(1<<o.start, stem...)
	ends := o.after(at, liveness.Dummy) != 0
	for range sink + 1 {
		at = o.advance(at, func(action string) bool { return !o.shows(action) })
	}
	return len(loop) == 1 && (ends || at != 0)
}

// reachable returns every pair that some abstract word leads two sets to.
func (o *oracle) reachable(from [2]masks) [][2]masks {
	pairs := [][2]masks{from}
	for i := 0; i < len(pairs); i++ {
		for _, action := range o.abstract {
			if next := [2]masks{o.after(pairs[i][0], action), o.after(pairs[i][1], action)}; !slices.Contains(pairs, next) {
				pairs = append(pairs, next)
			}
		}
	}
	return pairs
}

// converges is the definition of weak continuation closure, for one word.
func (o *oracle) converges(actual mask, apparent masks) bool {
	return slices.ContainsFunc(o.reachable([2]masks{o.closure(1 << actual), apparent}), func(p [2]masks) bool {
		return p[1] != 0 && !slices.ContainsFunc(o.reachable(p), func(q [2]masks) bool { return (q[0] == 0) != (q[1] == 0) })
	})
}

func (o *oracle) closed() bool {
	type word struct {
		actual   mask
		apparent masks
	}
	words := []word{{o.start, o.closure(1 << o.start)}}
	for i := 0; i < len(words); i++ {
		if !o.converges(words[i].actual, words[i].apparent) {
			return false
		}
		for _, action := range o.concrete {
			next := word{o.step(words[i].actual, action), o.after(words[i].apparent, o.image(action)...)}
			if next.actual != 0 && !slices.Contains(words, next) {
				words = append(words, next)
			}
		}
	}
	return true
}
