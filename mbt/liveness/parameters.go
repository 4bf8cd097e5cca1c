package liveness

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/suggest"
)

type parameter struct {
	name   string
	value  string // without its quotes, since logs differ in those
	normal string // one spelling for each number and boolean
	quoted bool
	id     bool // the value is the model's name for one that the system invents
}

var (
	parameterPattern = regexp.MustCompile(`^\s*([^\s=,]+)\s*=\s*("(?:[^"\\]|\\.)*"|'[^']*'|\[[^\]]*\]|\{[^}]*\}|[^",]*?)\s*(?:,|$)`)
	idPattern        = regexp.MustCompile(`^#\d+$`)
	// A short exponent keeps the number small.
	decimalPattern = regexp.MustCompile(`^[-+]?\d+(\.\d*)?([eE][-+]?\d{1,2})?$`)
)

func newParameter(name, text string) parameter {
	value, quoted := unquote(text)
	p := parameter{name: name, value: value, normal: value, quoted: quoted, id: idPattern.MatchString(text)}
	if decimalPattern.MatchString(value) {
		number, _ := new(big.Rat).SetString(value)
		p.normal = number.RatString()
	} else if lower := strings.ToLower(value); lower == "true" || lower == "false" {
		p.normal = lower
	}
	return p
}

// admits reports whether an observed value may be that of a model's parameter.
func (p parameter) admits(observed parameter) bool {
	return p.value == observed.value || p.id && !observed.id || !p.quoted && p.normal == observed.normal
}

// arguments are what stands between an action's parentheses.
type arguments struct {
	parameters []parameter
	rest       string // from where the text is no longer of the form name=value
}

// argumentsOf reads name(a=1, b="x") as far as it has that form.
func argumentsOf(action string) (a arguments) {
	_, rest, _ := strings.Cut(strings.TrimSuffix(action, ")"), "(")
	for match := parameterPattern.FindStringSubmatch(rest); match != nil; match = parameterPattern.FindStringSubmatch(rest) {
		a.parameters = append(a.parameters, newParameter(match[1], match[2]))
		rest = rest[len(match[0]):]
	}
	a.rest = strings.TrimSpace(rest)
	return a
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

// admits reports whether observed arguments may be those of a model's action. A parameter
// counts as left out only if no unread text may hold it.
func (a arguments) admits(observed arguments) bool {
	if a.rest != "" && observed.rest != "" && a.rest != observed.rest {
		return false
	}
	for _, own := range a.parameters {
		given := false
		for _, p := range observed.parameters {
			if p.name == own.name && !own.admits(p) {
				return false
			}
			given = given || p.name == own.name
		}
		if !given && observed.rest != "" && !own.id {
			return false
		}
	}
	return true
}

// without lists the names of the parameters that other lacks.
func (a arguments) without(other arguments) (names []string) {
	for _, p := range a.parameters {
		if !slices.ContainsFunc(other.parameters, func(q parameter) bool { return q.name == p.name }) {
			names = append(names, p.name)
		}
	}
	return names
}

// misnamedIn reports whether observed arguments have a parameter too many and one too few. Either
// alone is allowed, but a misspelt name gives both, and its value would go unchecked.
func (a arguments) misnamedIn(observed arguments) bool {
	return a.without(observed) != nil && observed.without(a) != nil
}

// nameError says which name is wrong, where misnamedIn holds.
func (a arguments) nameError(observed arguments) error {
	unknown, meant := observed.without(a), a.without(observed)
	wrong := unknown[0]
	for _, name := range unknown {
		if nearest := suggest.Nearest(name, meant); nearest != "" {
			wrong, meant = name, []string{nearest}
			break
		}
	}
	return fmt.Errorf("%w %q; did you mean %s?", ErrUnknownParameter, wrong, show.Printable(strings.Join(meant, " or ")))
}

// An alphabet tells which of a model's actions an observed one may be.
type alphabet struct {
	exact     map[string]letter   // those with parameters
	byName    map[string][]letter // ascending
	arguments []arguments         // by letter
}

func newAlphabet(actions []string) alphabet {
	a := alphabet{map[string]letter{}, map[string][]letter{}, make([]arguments, len(actions))}
	for l := dummy + 1; int(l) < len(actions); l++ {
		name := nameOf(actions[l])
		a.byName[name] = append(a.byName[name], l)
		a.arguments[l] = argumentsOf(actions[l])
		if name != actions[l] {
			a.exact[actions[l]] = l
		}
	}
	return a
}

// read returns ascending letters. With checkNames, it is an error if the names of the
// parameters fit no action of that name.
func (a alphabet) read(action string, checkNames bool) ([]letter, error) {
	if l, ok := a.exact[action]; ok {
		return []letter{l}, nil
	}
	observed, named := argumentsOf(action), a.byName[nameOf(action)]
	letters := slices.Clone(named)
	if checkNames && len(named) > 0 {
		letters = slices.DeleteFunc(letters, func(l letter) bool { return a.arguments[l].misnamedIn(observed) })
		if len(letters) == 0 {
			return nil, a.arguments[named[0]].nameError(observed)
		}
	}
	return slices.DeleteFunc(letters, func(l letter) bool { return !a.arguments[l].admits(observed) }), nil
}

// hasEachValue reports whether some action of the name admits each parameter, taken alone.
func (a alphabet) hasEachValue(action string) bool {
	for _, p := range argumentsOf(action).parameters {
		alone := arguments{parameters: []parameter{p}}
		if !slices.ContainsFunc(a.byName[nameOf(action)], func(l letter) bool { return a.arguments[l].admits(alone) }) {
			return false
		}
	}
	return true
}
