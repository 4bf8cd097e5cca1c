package liveness

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A parameter's value is without its quotes, since logs differ in those.
type parameter struct{ name, value string }

var parameterPattern = regexp.MustCompile(`^\s*([^\s=,]+)\s*=\s*("(?:[^"\\]|\\.)*"|[^",]*?)\s*(?:,|$)`)

// parametersOf reads name(a=1, b="x") as far as it has that form.
func parametersOf(action string) (parameters []parameter) {
	_, rest, _ := strings.Cut(strings.TrimSuffix(action, ")"), "(")
	for match := parameterPattern.FindStringSubmatch(rest); match != nil; match = parameterPattern.FindStringSubmatch(rest) {
		value, err := strconv.Unquote(match[2])
		if err != nil {
			value = match[2]
		}
		parameters, rest = append(parameters, parameter{match[1], value}), rest[len(match[0]):]
	}
	return parameters
}

// A family is the actions of one name.
type family struct {
	letters    []letter
	parameters map[letter][]parameter
	occurs     map[parameter]bool
}

// An alphabet tells which of a model's actions an observed one may be.
type alphabet struct {
	exact    map[string]letter // those with parameters
	families map[string]*family
}

func newAlphabet(actions []string) alphabet {
	a := alphabet{map[string]letter{}, map[string]*family{}}
	for l := dummy + 1; int(l) < len(actions); l++ {
		name := nameOf(actions[l])
		if a.families[name] == nil {
			a.families[name] = &family{parameters: map[letter][]parameter{}, occurs: map[parameter]bool{}}
		}
		f := a.families[name]
		f.letters, f.parameters[l] = append(f.letters, l), parametersOf(actions[l])
		for _, p := range f.parameters[l] {
			f.occurs[p] = true
		}
		if name != actions[l] {
			a.exact[actions[l]] = l
		}
	}
	return a
}

// read returns ascending letters. A value that the model never has, such as an
// invented id, may stand for any.
func (a alphabet) read(action string) []letter {
	if l, ok := a.exact[action]; ok {
		return []letter{l}
	}
	f := a.families[nameOf(action)]
	if f == nil {
		return nil
	}
	given := slices.DeleteFunc(parametersOf(action), func(p parameter) bool { return !f.occurs[p] })
	contradicts := func(own parameter) bool {
		return slices.ContainsFunc(given, func(p parameter) bool { return p.name == own.name && p.value != own.value })
	}
	fitting := slices.DeleteFunc(slices.Clone(f.letters), func(l letter) bool { return slices.ContainsFunc(f.parameters[l], contradicts) })
	if len(fitting) == 0 {
		return f.letters
	}
	return fitting
}
