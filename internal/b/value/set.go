package value

import (
	"math"
	"math/big"
	"slices"
)

const (
	// MaxItems is the most elements of a set that is listed.
	MaxItems = 1 << 22
	// fewItems is the size up to which a lazy set is listed for an operator that could do without.
	fewItems = 1 << 14
)

// A Lazy is a set that is known by a rule.
type Lazy interface {
	Has(Value) bool
	// Size is at least the number of elements. It is +Inf if that may be infinite.
	Size() float64
	// Each yields each element once, in any order, and reports whether it came to the end.
	Each(yield func(Value) bool) bool
	// Cut returns the elements that lie within the bounds, which are finitely many.
	Cut(Bounds) Value
}

// Bounds make an infinite set finite.
type Bounds struct {
	Least, Greatest int64 // an integer
	Length          int64 // of a sequence
}

// Empty is the empty set.
var Empty = Value{object: &object{kind: setKind}}

// Sorted returns the set of items that are distinct and in order. It keeps the slice.
func Sorted(items []Value) Value {
	if len(items) == 0 {
		return Empty
	}
	CheckCount(len(items))
	return Value{object: &object{kind: setKind, items: items}}
}

// CheckCount fails if a set of that many elements cannot be listed.
func CheckCount(count int) {
	if count > MaxItems {
		failUnbounded()
	}
}

func failUnbounded() {
	Fail(Unbounded, "it needs all of a set that is infinite, or has more than %d elements", MaxItems)
}

// SetOf returns the set of the items. It keeps the slice, and changes it.
func SetOf(items ...Value) Value {
	if !slices.IsSortedFunc(items, Compare) {
		slices.SortFunc(items, Compare)
	}
	return Sorted(slices.CompactFunc(items, Equal))
}

// FromLazy returns a set that is not listed.
func FromLazy(lazy Lazy) Value {
	return Value{object: &object{kind: lazyKind, rare: &rare{lazy: lazy}}}
}

// Whole returns the same set, marked as all of its type.
func Whole(set Value) Value {
	marked := *set.object
	marked.whole = true
	return Value{object: &marked}
}

// Listed reports whether the elements of a set are at hand.
func (v Value) Listed() bool { return v.object.kind == setKind }

// Lazy returns the rule of a set, or nil if it never had one.
func (v Value) Lazy() Lazy {
	if v.object.rare == nil {
		return nil
	}
	return v.object.lazy
}

// Items returns the elements of a set, in order. The caller must not change them.
func (v Value) Items() []Value {
	if v.object.kind == lazyKind {
		v.list()
	}
	return v.object.items
}

func (v Value) list() {
	if _, isRule := v.object.lazy.(*Rule); !isRule && v.Size() > 4*MaxItems {
		failUnbounded()
	}
	var items []Value
	v.Each(func(item Value) bool {
		items = append(items, item)
		CheckCount(len(items))
		return true
	})
	v.object.items = SetOf(items...).object.items
	v.object.kind = setKind
}

// Size is at least the number of elements of a set, and exact if it is listed.
func (v Value) Size() float64 {
	if v.Listed() {
		return float64(len(v.object.items))
	}
	return v.object.lazy.Size()
}

// Finite reports whether a set is known to be finite.
func (v Value) Finite() bool { return !math.IsInf(v.Size(), 1) }

// Infinite reports whether a set is known to be infinite.
func (v Value) Infinite() bool {
	if v.Listed() {
		return false
	}
	known, ok := v.object.lazy.(interface{ infinite() bool })
	return ok && known.infinite()
}

func (v Value) few() bool { return v.Listed() || v.Size() <= fewItems }

// Each yields the elements of a set, and reports whether it came to the end.
func (v Value) Each(yield func(Value) bool) bool {
	if !v.Listed() {
		return v.object.lazy.Each(v.object.meter.over(yield))
	}
	for _, item := range v.object.items {
		if !yield(item) {
			return false
		}
	}
	return true
}

// Cut returns a finite set as it is, and of any other the elements within the bounds.
func (v Value) Cut(bounds Bounds) Value {
	if v.Finite() {
		return v
	}
	return v.object.lazy.Cut(bounds)
}

// wideBounds are for finding some element of an infinite set.
var wideBounds = Bounds{Least: -8, Greatest: 8, Length: 2}

// IsEmpty reports whether a set has no element.
func (v Value) IsEmpty() bool {
	if v.Listed() || v.Size() == 0 || v.Infinite() {
		return v.Size() == 0
	}
	none := func(Value) bool { return false }
	return v.Cut(wideBounds).Each(none) && v.Each(none)
}

// Has reports whether a set has an element.
func (v Value) Has(element Value) bool {
	if !v.Listed() {
		return v.object.whole || v.object.lazy.Has(element)
	}
	items := v.object.items
	low, high := 0, len(items)
	for low < high {
		middle := (low + high) / 2
		order := Compare(items[middle], element)
		switch {
		case order == 0:
			return true
		case order < 0:
			low = middle + 1
		default:
			high = middle
		}
	}
	return false
}

// Card returns the number of elements.
func Card(set Value) Value {
	if set.Infinite() {
		Fail(Undefined, "the set is infinite")
	}
	if counted, ok := set.Lazy().(interface{ card() *big.Int }); ok && !set.Listed() && set.Finite() {
		if count := counted.card(); count != nil {
			return FromBig(count)
		}
	}
	return Int(int64(len(set.Items())))
}

// Subset reports whether b has every element of a.
func Subset(a, b Value) bool {
	if b.object.whole || a == b {
		return true
	}
	if !a.Listed() {
		if is, decided := subsetByForm(a, b); decided {
			return is
		}
		if !a.Cut(wideBounds).Each(b.Has) {
			return false
		}
		return a.Finite() || a.Each(b.Has)
	}
	return a.Each(b.Has)
}

// subsetByForm spares a lazy set from being listed.
func subsetByForm(a, b Value) (is, decided bool) {
	if a.Infinite() && b.Finite() {
		return false, true
	}
	switch x := a.Lazy().(type) {
	case Range, Ranges:
		if RangesOf(b) == nil {
			break
		}
		if x, y, ok := bothRanges(a, b); ok {
			return len(x.without(y)) == 0, true
		}
	case Subsets:
		y, ok := b.Lazy().(Subsets)
		if ok && (x.NonEmpty || !y.NonEmpty) && (x.OnlyFinite || !y.OnlyFinite) {
			return Subset(x.Of, y.Of), true
		}
	case Product:
		if y, ok := b.Lazy().(Product); ok {
			return a.IsEmpty() || slices.EqualFunc(x, y, Subset), true
		}
	case *Rule:
		if x.within != nil && !x.within.few() {
			is, decided = subsetByForm(*x.within, b)
			return true, is && decided
		}
	}
	return false, false
}

// StrictSubset reports whether b has every element of a, and another.
func StrictSubset(a, b Value) bool { return Subset(a, b) && !Subset(b, a) }

// Union returns a \/ b.
func Union(a, b Value) Value {
	if !a.few() || !b.few() {
		return lazyUnion(a, b)
	}
	x, y := a.Items(), b.Items()
	if len(x) == 0 {
		return b
	} else if len(y) == 0 {
		return a
	} else if len(y) == 1 {
		return insert(a, y[0])
	} else if len(x) == 1 {
		return insert(b, x[0])
	}
	merged := make([]Value, 0, len(x)+len(y))
	for len(x) > 0 && len(y) > 0 {
		order := Compare(x[0], y[0])
		if order > 0 {
			merged, y = append(merged, y[0]), y[1:]
			continue
		}
		merged, x = append(merged, x[0]), x[1:]
		if order == 0 {
			y = y[1:]
		}
	}
	return Sorted(append(append(merged, x...), y...))
}

// insert returns a listed set with a further element. A large set that grows at its end, as in a loop, leaves
// room there, filled with Unset. The first set that is made from it takes the next place, and is not copied.
func insert(set, element Value) Value {
	const large = 64
	items := set.Items()
	i, found := slices.BinarySearchFunc(items, element, Compare)
	switch {
	case found:
		return set
	case i < len(items) || i < large:
		grown := make([]Value, 0, len(items)+1)
		return Sorted(append(append(append(grown, items[:i]...), element), items[i:]...))
	case i == cap(items) || items[:i+1][i] != Unset:
		room := slices.Repeat([]Value{Unset}, i+i/4)
		items = room[:copy(room, items)]
	}
	return Sorted(append(items, element))
}

// Intersection returns a /\ b.
func Intersection(a, b Value) Value {
	x, isRange := a.Lazy().(Range)
	y, alsoRange := b.Lazy().(Range)
	if isRange && alsoRange {
		return Range{max(x.Low, y.Low), min(x.High, y.High)}.Set()
	}
	if b.Size() < a.Size() {
		a, b = b, a
	}
	if !a.few() {
		if x, y, ok := bothRanges(a, b); ok {
			return x.without(y.complement()).Set()
		}
	}
	return Filter(a, b.Has)
}

// Difference returns a - b.
func Difference(a, b Value) Value {
	if b.object.whole {
		return Empty
	}
	if !a.few() {
		if x, y, ok := bothRanges(a, b); ok {
			return x.without(y).Set()
		}
	}
	rest := Filter(a, func(element Value) bool { return !b.Has(element) })
	if a.Infinite() && b.Finite() {
		rest.Lazy().(*Rule).Endless = true
	}
	return rest
}

// Filter returns the elements of a set that pass a test.
func Filter(set Value, keep func(Value) bool) Value {
	if !set.few() {
		return lazyFilter(set, keep)
	}
	items := set.Items()
	kept := make([]Value, 0, len(items))
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	if len(kept) == len(items) {
		return set
	}
	return Sorted(kept)
}

// mapped returns the set of what f gives for each element.
func mapped(set Value, f func(Value) Value) Value {
	items := make([]Value, len(set.Items()))
	for i, item := range set.Items() {
		items[i] = f(item)
	}
	return SetOf(items...)
}

// UnionOf returns union(sets).
func UnionOf(sets Value) Value { return UnionAll(sets.Items()) }

// UnionAll returns the union of a list of sets.
func UnionAll(sets []Value) Value {
	var items []Value
	large := Empty
	for _, set := range sets {
		if !set.few() {
			large = Union(large, set)
			continue
		}
		items = append(items, set.Items()...)
		if len(items) > 2*MaxItems {
			items = SetOf(items...).Items()
		}
	}
	return Union(large, SetOf(items...))
}

// IntersectionOf returns inter(sets).
func IntersectionOf(sets Value) Value { return IntersectionAll(sets.Items()) }

// IntersectionAll returns the intersection of a list of sets.
func IntersectionAll(sets []Value) Value {
	if len(sets) == 0 {
		Fail(Undefined, "there is no set to intersect")
	}
	common := sets[0]
	for _, set := range sets[1:] {
		common = Intersection(common, set)
	}
	return common
}

// Min returns the least of a set of integers.
func Min(set Value) Value {
	if ranges := RangesOf(set); ranges != nil {
		return extreme(ranges.Hull().Low)
	}
	return nonEmpty(set.Items(), "set")[0]
}

// Max returns the greatest of a set of integers.
func Max(set Value) Value {
	if ranges := RangesOf(set); ranges != nil {
		return extreme(ranges.Hull().High)
	}
	return Greatest(set)
}

func extreme(end int64) Value {
	if end == NoLow || end == NoHigh {
		Fail(Undefined, "the set has no such bound")
	}
	return Int(end)
}

func nonEmpty(items []Value, what string) []Value {
	if len(items) == 0 {
		Fail(Undefined, "the %s is empty", what)
	}
	return items
}
