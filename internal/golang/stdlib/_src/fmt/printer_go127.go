//go:build go1.27

package fmt

import "reflect"

// A verb that does not suit a value prints it with methods turned off, so a
// printer that drops its text can skip that too.

func (p *pp) fmtString(arg any, value reflect.Value, v string, verb rune) {
	if p != oddsDropping {
		p.original_fmtString(arg, value, v, verb)
	}
}

func (p *pp) fmtBool(arg any, value reflect.Value, v bool, verb rune) {
	if p != oddsDropping {
		p.original_fmtBool(arg, value, v, verb)
	}
}

func (p *pp) fmtInteger(arg any, value reflect.Value, v uint64, isSigned bool, verb rune) {
	if !p.oddsInteger(v, isSigned, verb) {
		p.original_fmtInteger(arg, value, v, isSigned, verb)
	}
}

func (p *pp) fmtFloat(arg any, value reflect.Value, v float64, size int, verb rune) {
	if !p.oddsFloat(v, verb) {
		p.original_fmtFloat(arg, value, v, size, verb)
	}
}

func (p *pp) handleMethods(arg any, value reflect.Value, verb rune) bool {
	return p.oddsMethods(arg, verb) || p.original_handleMethods(arg, value, verb)
}
