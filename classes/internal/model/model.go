// Package model reads equivalence classes from text, and says which values are in them.
package model

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/odds/odds/internal/lazyregexp"
)

// A Model divides the values of some parameters into classes.
type Model struct {
	Parameters []string
	Groups     []Group
}

// A Group is one parameter, or several whose classes are joint.
type Group struct {
	Names   []string
	First   int // the index of Names[0] in Model.Parameters; the others follow it
	Classes []Class
}

// Name lists the group's parameters.
func (g Group) Name() string { return strings.Join(g.Names, ",") }

// Of returns the group's part of a whole input, without copying.
func (g Group) Of(input []Value) []Value { return input[g.First : g.First+len(g.Names)] }

// A Class is a set of tuples, with a value for each parameter of its group.
type Class struct {
	Name string
	// Points are the tuples that are always tried: those listed, and every
	// combination of the ends of ranges.
	Points [][]Value
	boxes  []box
}

// A Value is text, as the model spells it.
type Value struct {
	Text   string
	Quoted bool
	Number *big.Rat // nil unless Text is a decimal with no quotes
	places int      // digits after the point
}

// A box has a cell for each parameter of a group.
type box []cell

// A cell is a literal or, if low.offset is set, a range.
type cell struct {
	literal   Value
	low, high bound
	places    int // the range moves in steps of 10^-places
}

// A bound is a number, added to an earlier value of the tuple unless base is negative.
type bound struct {
	base   int
	offset *big.Rat
}

func (b bound) at(tuple []Value) *big.Rat {
	if b.base < 0 {
		return b.offset
	}
	return new(big.Rat).Add(tuple[b.base].Number, b.offset)
}

func (c cell) isRange() bool { return c.low.offset != nil }

var decimal = lazyregexp.New(`^[-+]?(?:\d{1,400}|\d{0,400}\.(\d{1,400}))$`)

func unquotedValue(text string) Value {
	v := Value{Text: text}
	if match := decimal().FindStringSubmatch(text); match != nil {
		v.Number, _ = new(big.Rat).SetString(text)
		v.places = len(match[1])
	}
	return v
}

func number(n *big.Rat, places int) Value {
	return Value{Text: n.FloatString(places), Number: n, places: places}
}

// Contains reports whether a tuple is in the class.
func (c Class) Contains(tuple []Value) bool {
	return slices.ContainsFunc(c.boxes, func(b box) bool { return b.contains(tuple) })
}

func (b box) contains(tuple []Value) bool {
	for i, c := range b {
		v := tuple[i]
		if !c.isRange() {
			if v.Text != c.literal.Text || (v.Number == nil) != (c.literal.Number == nil) {
				return false
			}
		} else if v.Number == nil || v.places > c.places || v.Number.Cmp(c.low.at(tuple)) < 0 || v.Number.Cmp(c.high.at(tuple)) > 0 {
			return false
		}
	}
	return true
}

// Draw picks one of the class's members, and then a value in each of its ranges.
func (c Class) Draw(source *rand.PCG) []Value {
	var tuple []Value
	for _, cell := range c.boxes[drawBelow(source, big.NewInt(int64(len(c.boxes)))).Int64()] {
		value := cell.literal
		if cell.isRange() {
			low := cell.low.at(tuple)
			count := steps(low, cell.high.at(tuple), cell.places)
			value = advance(low, drawBelow(source, count.Add(count, big.NewInt(1))), cell.places)
		}
		tuple = append(tuple, value)
	}
	return tuple
}

// drawBelow draws from [0, n). The 64 spare bits make its bias negligible.
func drawBelow(source *rand.PCG, n *big.Int) *big.Int {
	drawn := new(big.Int)
	for bits := 0; bits < n.BitLen()+64; bits += 64 {
		drawn.Lsh(drawn, 64).Or(drawn, new(big.Int).SetUint64(source.Uint64()))
	}
	return drawn.Mod(drawn, n)
}

// Midpoint returns a number halfway between two, with no more decimals than they have.
func Midpoint(a, b Value) (middle Value, ok bool) {
	if a.Number == nil || b.Number == nil {
		return Value{}, false
	}
	places := max(a.places, b.places)
	half := steps(a.Number, b.Number, places)
	half.Quo(half, big.NewInt(2))
	return advance(a.Number, half, places), half.Sign() != 0
}

func scale(places int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
}

func steps(from, to *big.Rat, places int) *big.Int {
	distance := new(big.Rat).Sub(to, from)
	return distance.Mul(distance, new(big.Rat).SetInt(scale(places))).Num()
}

func advance(from *big.Rat, steps *big.Int, places int) Value {
	to := new(big.Rat).SetFrac(steps, scale(places))
	return number(to.Add(to, from), places)
}
