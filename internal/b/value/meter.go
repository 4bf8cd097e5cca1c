package value

// A Meter is told of the elements that operators go through, since one operator may take minutes.
// It may end the work by a panic.
type Meter func(elements int)

// Count tells the meter of a set's elements: now if it is listed, and else whenever they are gone through.
func (m Meter) Count(set Value) {
	if set.Listed() {
		m(len(set.object.items))
	} else {
		set.object.meter = m
	}
}

// over counts what is yielded, unless the meter is nil.
func (m Meter) over(yield func(Value) bool) func(Value) bool {
	if m == nil {
		return yield
	}
	return func(item Value) bool {
		m(1)
		return yield(item)
	}
}
