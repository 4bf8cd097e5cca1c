package machine

import (
	"hash/crc32"
	"slices"

	"github.com/odds/odds/internal/golang/lazy"
)

// An unknown describes a number that differs between real runs, and is not random.
type unknown struct{ what, advice string }

// The clock's start is one unknown for each of its groups of digits, so that the
// unknowns cancel where a program takes differences or rounds a time down.
const (
	startSeconds lazy.Name = iota + 1
	startMillis
	startMicros
	startNanos
	firstOtherUnknown
)

var clockStart = unknown{
	"the time at which the program starts",
	"to ask about one start, give it, as in --clock 2030-01-01T00:00:00Z",
}

func (m *Machine) refuseUnknown(name lazy.Name) {
	u := clockStart
	if name >= firstOtherUnknown {
		u = m.image.unknowns[name-firstOtherUnknown]
	}
	m.refuse("the result depends on "+u.what+", which differs from run to run", u.advice)
}

// unknown returns a named integer in [0,size). If it is known, it is value.
func (m *Machine) unknown(name lazy.Name, size uint64, known bool, value uint64) lazy.Value {
	if m.permanent {
		m.refuse("it reads a number that differs from run to run", "")
	}
	if known {
		return m.space.Sampled(name, size, value)
	}
	return m.space.Unknown(name, size)
}

// namedUnknown is func(what, advice string, lo, hi, usual int64) int64.
func namedUnknown(c call) {
	im, u, lo := c.image, unknown{c.string(0), c.string(1)}, c.word(2)
	if !slices.Contains(im.unknowns, u) {
		im.grow()
		im.unknowns = append(im.unknowns, u)
	}
	name := firstOtherUnknown + lazy.Name(slices.Index(im.unknowns, u))
	v := c.unknown(name, c.word(3)-lo+1, im.options.OneRun, c.word(4)-lo)
	c.giveLazy(c.must(c.space.Add(v, lazy.Int(int64(lo)))))
}

func init() {
	define(map[string]routine{
		"machine.Unknown":   namedUnknown,
		"machine.IsUnknown": func(c call) { c.giveBool(c.tagged(c.arg(0)) && c.space.IsUnknown(c.integer(0))) },
		"machine.Derived": func(c call) {
			c.giveLazy(c.space.Derived(crc32.ChecksumIEEE(c.text(0)), c.integer(1), int64(c.word(2)), int64(c.word(3))))
		},
	})
}
