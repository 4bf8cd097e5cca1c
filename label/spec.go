package label

import (
	"errors"
	"fmt"
	"strings"

	"github.com/odds/odds/internal/lazyregexp"
)

// A SpecKind says when a Spec holds.
type SpecKind uint8

// The kinds of spec, with their syntax.
const (
	While  SpecKind = iota // EXPR
	In                     // in FUNC[: EXPR]
	Call                   // call FUNC[: EXPR]
	Return                 // return FUNC[: EXPR]
	Panic                  // panic [TYPE]
)

// A Spec defines a label or a reward of a Go program.
type Spec struct {
	Name     string
	Text     string // what follows NAME=
	Kind     SpecKind
	Function string // for In, Call and Return
	Expr     string // a Go expression, or for Panic a type; may be empty except for While
}

// Event reports whether the spec holds at instants, not over stretches of a run.
func (s Spec) Event() bool { return s.Kind == Call || s.Kind == Return || s.Kind == Panic }

// String returns NAME=SPEC.
func (s Spec) String() string { return s.Name + "=" + s.Text }

var (
	specName = lazyregexp.New(`^[\pL\pN_][\pL\pN_.-]*$`)
	// In a Go expression no name follows another, so a variable called in or
	// call is told from the keyword by what comes next.
	functionSpec = lazyregexp.New(`^(?:(in|call)\s+(?:[\pL_]|\([^()]*\)\.)|(call|in)\(\*[^()]*\)\.|(return)(?:$|[^\pL\pN_]))`)
	functionName = lazyregexp.New(`^(?:\(\s*\*?[^()\s]+(?:\[.*\])?\s*\)\.)?[\pL\pN_./~-]+(?:\[.*\](?:\.[\pL\pN_]+)?)?$`)
	panicSpec    = lazyregexp.New(`^panic(?:$|\s+(?:\*?[\pL_]|\[\]))`)
)

// ParseSpec parses NAME=SPEC. It leaves the Go code in SPEC unchecked.
func ParseSpec(text string) (Spec, error) {
	spec, err := parseSpec(text)
	if err != nil {
		return Spec{}, fmt.Errorf("'%s': %w", text, err)
	}
	return spec, nil
}

func parseSpec(text string) (Spec, error) {
	name, body, _ := strings.Cut(text, "=")
	spec := Spec{Name: strings.TrimSpace(name), Text: strings.TrimSpace(body)}
	if !specName().MatchString(spec.Name) || spec.Text == "" || spec.Text[0] == '=' {
		return spec, errors.New("expected NAME=SPEC, as in 'full=len(queue) == 2' or 'try=call send'")
	}
	if panicSpec().MatchString(spec.Text) {
		spec.Kind, spec.Expr = Panic, strings.TrimSpace(strings.TrimPrefix(spec.Text, "panic"))
		return spec, nil
	}
	match := functionSpec().FindStringSubmatch(spec.Text)
	if match == nil {
		spec.Expr = spec.Text
		return spec, nil
	}
	keyword := strings.Join(match[1:], "")
	spec.Kind = map[string]SpecKind{"in": In, "call": Call, "return": Return}[keyword]
	function, expr, hasColon := strings.Cut(strings.TrimPrefix(spec.Text, keyword), ":")
	spec.Function, spec.Expr = strings.TrimSpace(function), strings.TrimSpace(expr)
	if !functionName().MatchString(spec.Function) || hasColon && spec.Expr == "" {
		return spec, fmt.Errorf("expected '%s FUNC' or '%[1]s FUNC: CONDITION'", keyword)
	}
	return spec, nil
}
