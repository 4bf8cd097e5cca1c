package trace

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/suggest"
	"github.com/odds/odds/mbt/internal/jsonvalue"
)

// ErrUnknownParameter marks an action that lacks one of the model's parameters, and has another instead.
var ErrUnknownParameter = errors.New("the model's action has no parameter")

// NameOf returns an action without its parameters.
func NameOf(action string) string {
	name, _, _ := strings.Cut(action, "(")
	return name
}

// A Parameter is a name and a value, as text.
type Parameter struct {
	Name   string
	Value  string // without its quotes, since logs differ in those
	normal string // one spelling for each number, boolean and structured value
	Quoted bool
	ID     bool // the value is the model's name for one that the system invents
}

var (
	parameterPattern = lazyregexp.New(`^\s*([^\s=,]+)\s*=\s*("(?:[^"\\]|\\.)*"|'[^']*'|\[[^\]]*\]|\{[^}]*\}|[^",]*?)\s*(?:,|$)`)
	namePattern      = lazyregexp.New(`^\s*([^\s=,]+)\s*=\s*`)
	idPattern        = lazyregexp.New(`^#\d+$`)
	// A short exponent keeps the number small.
	decimalPattern = lazyregexp.New(`^[-+]?\d+(\.\d*)?([eE][-+]?\d{1,2})?$`)
)

func newParameter(name, text string) Parameter {
	value, quoted := unquote(text)
	p := Parameter{Name: name, Value: value, normal: value, Quoted: quoted, ID: idPattern().MatchString(text)}
	if decimalPattern().MatchString(value) {
		number, _ := new(big.Rat).SetString(value)
		p.normal = number.RatString()
	} else if lower := strings.ToLower(value); lower == "true" || lower == "false" {
		p.normal = lower
	} else if structured(text) == text && text != "" {
		p.normal, _ = jsonvalue.Canonical([]byte(text))
	}
	return p
}

// admits reports whether an observed value may be that of a model's parameter.
func (p Parameter) admits(observed Parameter) bool {
	return p.Value == observed.Value || p.ID && !observed.ID || !p.Quoted && p.normal == observed.normal
}

// Arguments are what stands between an action's parentheses.
type Arguments struct {
	Parameters []Parameter
	Rest       string // from where the text is no longer of the form name=value
}

// ArgumentsOf reads name(a=1, b="x") as far as it has that form.
func ArgumentsOf(action string) (a Arguments) {
	_, rest, _ := strings.Cut(strings.TrimSuffix(action, ")"), "(")
	for {
		name, value, after, ok := cutParameter(rest)
		if !ok {
			break
		}
		a.Parameters, rest = append(a.Parameters, newParameter(name, value)), after
	}
	a.Rest = strings.TrimSpace(rest)
	return a
}

func cutParameter(text string) (name, value, rest string, ok bool) {
	if start := namePattern().FindStringSubmatch(text); start != nil {
		rest = text[len(start[0]):]
		value = structured(rest)
		rest = strings.TrimSpace(rest[len(value):])
		if value != "" && (rest == "" || rest[0] == ',') {
			return start[1], value, strings.TrimPrefix(rest, ","), true
		}
	}
	match := parameterPattern().FindStringSubmatch(text)
	if match == nil {
		return "", "", "", false
	}
	return match[1], match[2], text[len(match[0]):], true
}

// structured returns the array or the object of JSON that text begins with, or "".
func structured(text string) string {
	var value json.RawMessage
	if text == "" || text[0] != '[' && text[0] != '{' || json.NewDecoder(strings.NewReader(text)).Decode(&value) != nil {
		return ""
	}
	return string(value)
}

func unquote(text string) (value string, quoted bool) {
	if value, err := strconv.Unquote(text); err == nil {
		return value, true
	}
	if len(text) >= 2 && text[0] == '\'' && text[len(text)-1] == '\'' {
		return text[1 : len(text)-1], true
	}
	return text, false
}

// Admits reports whether observed arguments may be those of a model's action. A parameter
// counts as left out only if no unread text may hold it.
func (a Arguments) Admits(observed Arguments) bool {
	if a.Rest != "" && observed.Rest != "" && a.Rest != observed.Rest {
		return false
	}
	for _, own := range a.Parameters {
		given := false
		for _, p := range observed.Parameters {
			if p.Name == own.Name && !own.admits(p) {
				return false
			}
			given = given || p.Name == own.Name
		}
		if !given && observed.Rest != "" && !own.ID {
			return false
		}
	}
	return true
}

// Without lists the names of the parameters that other lacks.
func (a Arguments) Without(other Arguments) (names []string) {
	for _, p := range a.Parameters {
		if !slices.ContainsFunc(other.Parameters, func(q Parameter) bool { return q.Name == p.Name }) {
			names = append(names, p.Name)
		}
	}
	return names
}

// MisnamedIn reports whether observed arguments have a parameter too many and one too few. Either
// alone is allowed, but a misspelt name gives both, and its value would go unchecked.
func (a Arguments) MisnamedIn(observed Arguments) bool {
	return a.Without(observed) != nil && observed.Without(a) != nil
}

// NameError says which name is wrong, where MisnamedIn holds.
func (a Arguments) NameError(observed Arguments) error {
	unknown, meant := observed.Without(a), a.Without(observed)
	wrong := unknown[0]
	for _, name := range unknown {
		if nearest := suggest.Nearest(name, meant); nearest != "" {
			wrong, meant = name, []string{nearest}
			break
		}
	}
	return fmt.Errorf("%w %q; did you mean %s?", ErrUnknownParameter, wrong, show.Printable(strings.Join(meant, " or ")))
}
