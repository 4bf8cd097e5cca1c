package machine

// A reach says which goroutines have a way to each object. All have one to the static objects.
type reach struct {
	m     *Memory
	known bool
	tries int      // see holds
	by    []uint64 // a bit for each goroutine, by heap object; those from lastBit on share one
	work  []uint32
}

const lastBit = 63

func bitOf(goroutine int) uint64 { return 1 << min(goroutine, lastBit) }

// forget is called whenever the heap may have changed.
func (r *reach) forget() { r.known, r.tries = false, 0 }

// Reaches reports whether a goroutine may have a way to an object.
func (r *reach) Reaches(goroutine int, object uint32) bool {
	return object&1 == 1 || r.holds(goroutine, object) || r.reachers(object)&bitOf(goroutine) != 0
}

// holds reports whether a goroutine is found to have a pointer to an object in its registers.
// It tries only a few times, to spare the walk in a state that has few questions.
func (r *reach) holds(goroutine int, object uint32) (found bool) {
	const mostTries = 8
	if r.known || r.tries == mostTries {
		return false
	}
	r.tries++
	t := r.m.threadOf(goroutine)
	t.eachPointer(r.m.image, len(t.frames), func(p Pointer) { found = found || p.ID() == object })
	return found
}

// Alone reports whether no other goroutine has a way to an object.
func (r *reach) Alone(goroutine int, object uint32) bool {
	if object&1 == 1 || object == 0 || goroutine >= lastBit || goroutine > 0 && r.holds(0, object) { // the main one makes most of what is shared
		return false
	}
	return r.reachers(object) == bitOf(goroutine)
}

func (r *reach) reachers(object uint32) uint64 {
	if !r.known {
		r.walk()
	}
	return r.by[object/2]
}

func (r *reach) walk() {
	m := r.m
	r.by, r.work, r.known = append(r.by[:0], make([]uint64, m.end/2)...), r.work[:0], true
	var from uint64
	visit := func(p Pointer) {
		if id := p.ID(); !p.Static() && id < m.end && m.objects[id].typ != nil && r.by[id/2]&from != from {
			r.by[id/2] |= from
			if m.objects[id].typ.Pointers {
				r.work = append(r.work, id)
			}
		}
	}
	from = ^uint64(0)
	for _, id := range m.dirty {
		eachPointerInArray(m.wholeObject(id), m.objects[id].typ, visit)
	}
	for i := range m.all {
		from = bitOf(i)
		t := m.threadOf(i)
		t.eachPointer(m.image, len(t.frames), visit)
	}
	for next := 0; next < len(r.work); next++ {
		id := r.work[next]
		from = r.by[id/2]
		eachPointerInArray(m.wholeObject(id), m.objects[id].typ, visit)
	}
}
