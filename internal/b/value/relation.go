package value

import "slices"

// pairsAt returns the pairs of a listed relation that have a key.
func pairsAt(pairs []Value, key Value) []Value {
	low, high := 0, len(pairs)
	for low < high {
		middle := (low + high) / 2
		if Compare(pairs[middle].Left(), key) < 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	for high < len(pairs) && Equal(pairs[high].Left(), key) {
		high++
	}
	return pairs[low:high]
}

// ImagesOf returns relation[{key}].
func ImagesOf(relation, key Value) Value {
	if !relation.Listed() {
		switch lazy := relation.Lazy().(type) {
		case Product:
			if lazy[0].Has(key) {
				return lazy[1]
			}
			return Empty
		case *Rule:
			if lazy.Images != nil {
				return lazy.Images(key)
			}
		}
	}
	pairs := pairsAt(relation.Items(), key)
	images := make([]Value, len(pairs))
	for i, pair := range pairs {
		images[i] = pair.Right()
	}
	return Sorted(images)
}

// Apply returns f(key).
func Apply(f, key Value) Value {
	if !f.Listed() {
		return only(ImagesOf(f, key).Items())
	}
	return only(pairsAt(f.object.items, key)).Right()
}

func only(found []Value) Value {
	if len(found) == 0 {
		Fail(Undefined, "the argument is not in the domain")
	} else if len(found) > 1 {
		Fail(Undefined, "the relation has several values there")
	}
	return found[0]
}

// InDomain reports whether key is in dom(relation).
func InDomain(relation, key Value) bool {
	if relation.Listed() {
		return len(pairsAt(relation.object.items, key)) > 0
	}
	return Dom(relation).Has(key)
}

// Image returns relation[keys].
func Image(relation, keys Value) Value {
	if relation.Listed() && keys.Size() > relation.Size() || !keys.Finite() && relation.few() {
		return Ran(RestrictDomain(keys, relation))
	}
	if items := keys.Items(); len(items) == 1 {
		return ImagesOf(relation, items[0])
	}
	var sets []Value
	for _, key := range keys.Items() {
		sets = append(sets, ImagesOf(relation, key))
	}
	return UnionAll(sets)
}

// Dom returns dom(relation).
func Dom(relation Value) Value {
	if product, ok := relation.Lazy().(Product); ok && !relation.IsEmpty() {
		return product[0]
	}
	if relation.few() {
		return mapped(relation, Value.Left)
	}
	if rule, ok := relation.Lazy().(*Rule); ok && rule.Domain != nil {
		return rule.Domain()
	}
	return FromLazy(derived(relation, Dom, func(key Value) bool { return !ImagesOf(relation, key).IsEmpty() }))
}

// Ran returns ran(relation).
func Ran(relation Value) Value {
	if product, ok := relation.Lazy().(Product); ok && !relation.IsEmpty() {
		return product[1]
	}
	if relation.few() {
		return mapped(relation, Value.Right)
	}
	return FromLazy(derived(relation, Ran, func(image Value) bool {
		differs := func(pair Value) bool { return !Equal(pair.Right(), image) }
		return !relation.Cut(wideBounds).Each(differs) || !relation.Each(differs)
	}))
}

func swap(pair Value) Value { return Pair(pair.Right(), pair.Left()) }

// Inverse returns relation~.
func Inverse(relation Value) Value {
	if product, ok := relation.Lazy().(Product); ok {
		return Times(product[1], product[0])
	}
	if relation.few() {
		return mapped(relation, swap)
	}
	return FromLazy(derived(relation, Inverse, func(pair Value) bool { return relation.Has(swap(pair)) }))
}

// Identity returns id(set).
func Identity(set Value) Value { return Function(set, func(v Value) Value { return v }) }

// RestrictDomain returns keys <| relation.
func RestrictDomain(keys, relation Value) Value {
	if relation.few() || !keys.few() {
		return Filter(relation, func(pair Value) bool { return keys.Has(pair.Left()) })
	}
	var sets []Value
	for _, key := range keys.Items() {
		sets = append(sets, Times(SetOf(key), ImagesOf(relation, key)))
	}
	return UnionAll(sets)
}

// SubtractDomain returns keys <<| relation.
func SubtractDomain(keys, relation Value) Value {
	return Filter(relation, func(pair Value) bool { return !keys.Has(pair.Left()) })
}

// RestrictRange returns relation |> images.
func RestrictRange(relation, images Value) Value {
	return Filter(relation, func(pair Value) bool { return images.Has(pair.Right()) })
}

// SubtractRange returns relation |>> images.
func SubtractRange(relation, images Value) Value {
	return Filter(relation, func(pair Value) bool { return !images.Has(pair.Right()) })
}

// Override returns a <+ b.
func Override(a, b Value) Value {
	if a.few() && b.Listed() && len(b.Items()) == 1 {
		return Update(a, b.Items()[0])
	}
	if a.Listed() && b.Listed() {
		return Union(Filter(a, func(pair Value) bool { return !InDomain(b, pair.Left()) }), b)
	}
	joined := Union(SubtractDomain(Dom(b), a), b)
	if rule, ok := joined.Lazy().(*Rule); ok && joined != b {
		rule.Functional = isFunctional(a) && isFunctional(b)
		rule.Domain = func() Value { return Union(Dom(a), Dom(b)) }
	}
	return joined
}

// Update returns relation <+ {pair}.
func Update(relation, pair Value) Value {
	if !relation.few() {
		return Override(relation, SetOf(pair))
	}
	pairs := relation.Items()
	old := pairsAt(pairs, pair.Left())
	if len(old) == 1 && old[0] == pair {
		return relation
	}
	start := cap(pairs) - cap(old)
	updated := make([]Value, 0, len(pairs)-len(old)+1)
	return Sorted(append(append(append(updated, pairs[:start]...), pair), pairs[start+len(old):]...))
}

// Compose returns (a ; b).
func Compose(a, b Value, meter Meter) Value {
	if !a.few() {
		images := func(key Value) Value { return Image(b, ImagesOf(a, key)) }
		rule := derived(a, func(a Value) Value { return Compose(a, b, meter) }, func(pair Value) bool { return images(pair.Left()).Has(pair.Right()) })
		rule.Images, rule.Functional = images, isFunctional(a) && isFunctional(b)
		return FromLazy(rule)
	}
	var pairs []Value
	for _, pair := range a.Items() {
		images := ImagesOf(b, pair.Right()).Items()
		meter(len(images))
		for _, image := range images {
			pairs = append(pairs, Pair(pair.Left(), image))
		}
		if len(pairs) > 2*MaxItems {
			pairs = SetOf(pairs...).Items()
		}
	}
	return SetOf(pairs...)
}

// DirectProduct returns a >< b.
func DirectProduct(a, b Value) Value {
	keys := a
	if !a.few() {
		keys = b
	}
	var sets []Value
	for _, key := range Dom(keys).Items() {
		sets = append(sets, Times(SetOf(key), Times(ImagesOf(a, key), ImagesOf(b, key))))
	}
	return UnionAll(sets)
}

// ParallelProduct returns (a || b).
func ParallelProduct(a, b Value) Value {
	x, isProduct := a.Lazy().(Product)
	y, alsoProduct := b.Lazy().(Product)
	if isProduct && alsoProduct {
		return Times(Times(x[0], y[0]), Times(x[1], y[1]))
	}
	return mapped(Times(Sorted(a.Items()), Sorted(b.Items())), func(both Value) Value {
		x, y := both.Left(), both.Right()
		return Pair(Pair(x.Left(), y.Left()), Pair(x.Right(), y.Right()))
	})
}

// Closure returns closure1(relation).
func Closure(relation Value, meter Meter) Value {
	if !relation.few() {
		reaches := func(pair Value) bool {
			return !eachReached(relation, pair.Left(), func(v Value) bool { return !Equal(v, pair.Right()) })
		}
		rule := derived(relation, func(relation Value) Value { return Closure(relation, meter) }, reaches)
		rule.Images = func(key Value) Value {
			var reached []Value
			eachReached(relation, key, func(v Value) bool {
				reached = append(reached, v)
				return true
			})
			return SetOf(reached...)
		}
		return FromLazy(rule)
	}
	keys := Dom(relation).Items()
	var pairs []Value
	seen := make([]int, len(keys)) // 1 + the index of the last key whose search met it
	for i, key := range keys {
		start := len(pairs)
		seen[i] = i + 1
		for waiting := []Value{key}; len(waiting) > 0; waiting = waiting[1:] {
			for _, pair := range pairsAt(relation.Items(), waiting[0]) {
				pairs = append(pairs, Pair(key, pair.Right()))
				j, found := slices.BinarySearchFunc(keys, pair.Right(), Compare)
				if found && seen[j] != i+1 {
					seen[j] = i + 1
					waiting = append(waiting, pair.Right())
				}
			}
		}
		meter(len(pairs) - start)
		pairs = append(pairs[:start], SetOf(pairs[start:]...).Items()...)
		CheckCount(len(pairs))
	}
	return Sorted(pairs)
}

// eachReached yields closure1(relation)[{from}], the nearest first, and reports whether it came to the end.
func eachReached(relation, from Value, yield func(Value) bool) bool {
	seen, bytes := map[string]bool{}, 0
	for waiting := slices.Clone(ImagesOf(relation, from).Items()); len(waiting) > 0; waiting = waiting[1:] {
		key := string(Encode(nil, waiting[0]))
		if seen[key] {
			continue
		}
		seen[key] = true
		bytes += len(key)
		CheckCount(max(len(seen), bytes/16)) // the values may grow as they go
		if !yield(waiting[0]) {
			return false
		}
		waiting = append(waiting, ImagesOf(relation, waiting[0]).Items()...)
	}
	return true
}

// Iterate returns iterate(relation, count), for a count that is not 0.
func Iterate(relation, count Value, meter Meter) Value {
	times := count.Big()
	if times.Sign() < 0 {
		Fail(Undefined, "the count is negative")
	}
	power := relation
	for bit := times.BitLen() - 2; bit >= 0; bit-- {
		power = Compose(power, power, meter)
		if times.Bit(bit) == 1 {
			power = Compose(power, relation, meter)
		}
	}
	return power
}

// ToFunction returns fnc(relation).
func ToFunction(relation Value) Value {
	return Function(Dom(relation), func(key Value) Value { return ImagesOf(relation, key) })
}

// ToRelation returns rel(f).
func ToRelation(f Value) Value {
	var sets []Value
	for _, pair := range f.Items() {
		sets = append(sets, Times(SetOf(pair.Left()), pair.Right()))
	}
	return UnionAll(sets)
}
