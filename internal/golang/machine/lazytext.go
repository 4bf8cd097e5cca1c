package machine

import "cmp"

// search is a routine over a text and a second operand. If either has lazy bytes,
// it asks about one byte at a time, where the concrete routine would pin them all.
func search(second func(call, int) view, lazily func(m *Machine, text, other view) int, concrete routine) routine {
	return func(c call) {
		if c.careful {
			if text, other := c.contents(0), second(c, 1); c.tagged(text) || c.tagged(other) {
				c.giveInt(lazily(c.Machine, text, other))
				return
			}
		}
		concrete(c)
	}
}

func (m *Machine) compareLazily(a, b view) int {
	for i := range min(len(a.bytes), len(b.bytes)) {
		m.fuel--
		switch x, y := a.part(i, 1), b.part(i, 1); {
		case m.equalBytes(x, y):
		case m.lazyLess(m.image.byteType, x, y):
			return -1
		default:
			return +1
		}
	}
	return cmp.Compare(len(a.bytes), len(b.bytes))
}

func (m *Machine) indexLazily(text, sought view) int {
	for i := 0; i+len(sought.bytes) <= len(text.bytes); i++ {
		m.fuel--
		if m.equalBytes(text.part(i, len(sought.bytes)), sought) {
			return i
		}
	}
	return -1
}

func (m *Machine) countLazily(text, sought view) (count int) {
	for i := range text.bytes {
		m.fuel--
		if m.equalBytes(text.part(i, 1), sought) {
			count++
		}
	}
	return count
}
