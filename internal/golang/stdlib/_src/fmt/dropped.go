package fmt

import (
	"io"
	"os"

	"odds/machine"
)

// oddsDropping is the printer, if any, whose text nobody will read. It only
// finds the user's methods and calls them, and looks at nothing else.
var oddsDropping *pp

func oddsDrops(w io.Writer) bool {
	if p, ok := w.(*pp); ok {
		return p == oddsDropping
	}
	return machine.Drops(w)
}

// oddsDrop stands for printing a, by format if that is not nil.
func oddsDrop(format *string, a []any) {
	if !machine.CallsUserMethods(a) {
		return
	}
	p, outer := newPrinter(), oddsDropping
	oddsDropping = p
	defer func() { oddsDropping = outer }()
	if format != nil {
		p.doPrintf(*format, a)
	} else {
		p.doPrint(a)
	}
}

func oddsDiscarding_Print(a ...any) (int, error)   { return oddsDiscarding_Fprint(os.Stdout, a...) }
func oddsDiscarding_Println(a ...any) (int, error) { return oddsDiscarding_Fprintln(os.Stdout, a...) }
func oddsDiscarding_Printf(format string, a ...any) (int, error) {
	return oddsDiscarding_Fprintf(os.Stdout, format, a...)
}

func oddsDiscarding_Fprint(w io.Writer, a ...any) (int, error) {
	if !oddsDrops(w) {
		return Fprint(w, a...)
	}
	oddsDrop(nil, a)
	return 0, nil
}

func oddsDiscarding_Fprintln(w io.Writer, a ...any) (int, error) {
	if !oddsDrops(w) {
		return Fprintln(w, a...)
	}
	oddsDrop(nil, a)
	return 0, nil
}

func oddsDiscarding_Fprintf(w io.Writer, format string, a ...any) (int, error) {
	if !oddsDrops(w) {
		return Fprintf(w, format, a...)
	}
	oddsDrop(&format, a)
	return 0, nil
}

func Append(b []byte, a ...any) []byte {
	if !machine.IsNowhere(b) {
		return original_Append(b, a...)
	}
	oddsDrop(nil, a)
	return b
}

func Appendln(b []byte, a ...any) []byte {
	if !machine.IsNowhere(b) {
		return original_Appendln(b, a...)
	}
	oddsDrop(nil, a)
	return b
}

func Appendf(b []byte, format string, a ...any) []byte {
	if !machine.IsNowhere(b) {
		return original_Appendf(b, format, a...)
	}
	oddsDrop(&format, a)
	return b
}

func (p *pp) printArg(arg any, verb rune) {
	if p != oddsDropping || machine.CallsUserMethods([]any{arg}) {
		p.original_printArg(arg, verb)
	}
}
