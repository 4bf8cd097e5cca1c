package fmt

import (
	"time"

	"odds/machine"
)

// oddsBlind is the printer, if any, whose text the program will never see. It
// writes an address as 0x? and a lazy number as its range, and splits neither.
var oddsBlind *pp

func oddsOutcome(v any) string {
	p := newPrinter()
	oddsBlind, machine.Blind = p, p
	p.printArg(v, 'v')
	oddsBlind, machine.Blind = nil, nil
	return string(p.buf)
}

func (p *pp) fmt0x64(v uint64, leading0x bool) {
	if p == oddsBlind || p == oddsDropping {
		p.buf.writeString("0x?")
		return
	}
	p.original_fmt0x64(v, leading0x)
}

// The next three run before Go's own printing of a value, and report whether they have replaced it.

func (p *pp) oddsInteger(v uint64, isSigned bool, verb rune) bool {
	if p == oddsBlind && machine.IsLazy(v) {
		var number any = v
		if isSigned {
			number = int64(v)
		}
		p.oddsRange(number, verb)
		return true
	}
	return p == oddsDropping
}

func (p *pp) oddsFloat(v float64, verb rune) bool {
	if p == oddsBlind && machine.IsLazy(v) {
		p.oddsRange(v, verb)
		return true
	}
	return p == oddsDropping
}

func (p *pp) oddsMethods(arg any, verb rune) bool {
	if p == oddsDropping && !machine.CallsUserMethods([]any{arg}) {
		return true
	}
	if p == oddsBlind && arg != nil && machine.IsLazy(arg) {
		if low, _ := machine.Span(arg); low != nil {
			start := len(p.buf)
			p.oddsRange(arg, verb)
			if machine.ShowsNumber([]byte(p.buf[start:])) {
				return true
			}
			p.buf = p.buf[:start]
		}
	}
	t, ok := arg.(time.Time)
	return ok && p == oddsBlind && p.oddsInstants(t)
}

// oddsInstants prints a lazy time as its bounds, if UnixNano can hold them.
func (p *pp) oddsInstants(t time.Time) bool {
	const furthest = 9e9 // seconds
	if seconds := t.Unix(); seconds < -furthest || seconds > furthest || !machine.IsMany(t.UnixNano()) {
		return false
	}
	low, high := machine.Span(t.UnixNano())
	text := func(end any) string { return time.Unix(0, end.(int64)).In(t.Location()).String() }
	p.buf.writeString(text(low) + ".." + text(high))
	return true
}

func (p *pp) oddsRange(number any, verb rune) {
	low, high := machine.Span(number)
	if low == nil {
		p.buf.writeString("0x?")
		return
	}
	p.printArg(low, verb)
	if low != high {
		p.buf.writeString("..")
		p.printArg(high, verb)
	}
}
