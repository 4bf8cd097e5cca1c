//go:build !go1.27

package fmt

// A verb that does not suit a value prints it with methods turned off, so a
// printer that drops its text can skip that too.

func (p *pp) fmtString(v string, verb rune) {
	if p != oddsDropping {
		p.original_fmtString(v, verb)
	}
}

func (p *pp) fmtBool(v bool, verb rune) {
	if p != oddsDropping {
		p.original_fmtBool(v, verb)
	}
}

func (p *pp) fmtInteger(v uint64, isSigned bool, verb rune) {
	if !p.oddsInteger(v, isSigned, verb) {
		p.original_fmtInteger(v, isSigned, verb)
	}
}

func (p *pp) fmtFloat(v float64, size int, verb rune) {
	if !p.oddsFloat(v, verb) {
		p.original_fmtFloat(v, size, verb)
	}
}

func (p *pp) handleMethods(verb rune) bool {
	arg, value := p.arg, p.value
	if p.oddsMethods(arg, verb) {
		return true
	}
	p.arg, p.value = arg, value
	return p.original_handleMethods(verb)
}
