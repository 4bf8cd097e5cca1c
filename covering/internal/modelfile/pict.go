package modelfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/sys/textfile"
)

var (
	// A line that starts like a constraint. "Iface: eth[0]" and "If set: a" do not.
	constraintStart = lazyregexp.New(`(?i)^(if|not|[\s\p{Zs}(])*($|\[|is(negative|positive)\()`)
	bracketedName   = lazyregexp.New(`^\[[^\]]*\][\s\p{Zs}]*:`)
	subModel        = lazyregexp.New(`^\{(.*)\}[\s\p{Zs}]*(@.*)?$`)
	weighted        = lazyregexp.New(`^(.*)\(([^(]*)\)$`)
	separatorNames  = map[string]string{"space": " ", "tab": "\t"}
)

// readPICT reads parameters and sub-models, a line each, and then constraints.
func (r *reader) readPICT(lines []string) error {
	r.Separator = cmp.Or(separatorNames[strings.ToLower(r.Separator)], r.Separator, ",")
	r.AliasSeparator = cmp.Or(separatorNames[strings.ToLower(r.AliasSeparator)], r.AliasSeparator, "|")
	r.NegativePrefix = cmp.Or(r.NegativePrefix, "~")
	r.SubModels = true
	if utf8.RuneCountInString(r.Separator) > 1 && !slices.ContainsFunc(lines, r.separatesValues) {
		return fmt.Errorf("the separator %q is in no list of values; give a character, or the word space or tab", r.Separator)
	}
	for i, line := range lines {
		r.line, line = i+1, strings.TrimSpace(line)
		var err error
		switch {
		case line == "" || line[0] == '#':
		case constraintStart().MatchString(line) && !bracketedName().MatchString(line):
			return r.readPICTConstraints(strings.TrimSpace(strings.Join(lines[i:], "\n")))
		case line[0] == '{':
			err = r.readSubModel(line)
		default:
			err = r.readPICTParameter(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) separatesValues(line string) bool {
	return !strings.HasPrefix(strings.TrimSpace(line), "#") && strings.Contains(line, r.Separator)
}

// split cuts text at a separator, and trims the parts. A run of blank separators counts as one.
func split(text, separator string) []string {
	if separator == " " && strings.TrimSpace(text) != "" {
		return strings.Fields(text)
	}
	parts := strings.Split(strings.TrimSpace(text), separator)
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	if separator == "\t" && len(parts) > 1 {
		return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	}
	return parts
}

func (r *reader) readPICTParameter(line string) error {
	if err := textfile.Check(line); err != nil {
		return err
	}
	name, list, found := strings.Cut(line, ":")
	if !found {
		name, list, found = strings.Cut(line, r.Separator)
		if !found {
			return fmt.Errorf("expected NAME: VALUE%s VALUE ..., not %.40q", r.Separator, line)
		}
	}
	p := Parameter{Name: strings.TrimSpace(name)}
	stem, strength, _ := strings.Cut(p.Name, "@")
	if _, ok := parseNumber(strings.TrimSpace(strength)); ok {
		p.Name = strings.TrimSpace(stem)
		p.Strength, _ = parseCount(strength) // below 1, it is the array's
	}
	if strings.HasPrefix(p.Name, "$") {
		r.warn("%s is combined like any other parameter; result parameters are not supported", p.Name)
	}
	for _, text := range split(list, r.Separator) {
		values := r.pictValues(text)
		if err := r.countValues(len(values)); err != nil {
			return err
		}
		p.Values = append(p.Values, values...)
	}
	if len(p.Values) == 1 && strings.ContainsAny(p.Values[0].Names[0], ",;\t ") {
		r.warn("%s has the one value %q; values are separated by %q", p.Name, p.Values[0].Names[0], r.Separator)
	}
	return r.addParameter(p)
}

// pictValues reads "~name | alias (weight)", or "<Parameter>" for all of its values.
func (r *reader) pictValues(text string) []Value {
	if len(text) > 2 && text[0] == '<' && text[len(text)-1] == '>' {
		if c, ok := r.columns[r.fold(strings.TrimSpace(text[1:len(text)-1]))]; ok {
			return r.Parameters[c].Values
		}
		r.warn("%s names no earlier parameter, so it is a value", text)
	}
	v := Value{Weight: 1}
	if m := weighted().FindStringSubmatch(text); m != nil {
		if weight, ok := parseCount(m[2]); ok {
			text, v.Weight = m[1], weight
		}
	}
	text, v.Negative = strings.CutPrefix(text, r.NegativePrefix)
	v.Names = split(text, r.AliasSeparator)
	if v.Names[0] == "" {
		r.warn("a value is empty")
	}
	return []Value{v}
}

func (r *reader) readSubModel(line string) (err error) {
	if err := textfile.Check(line); err != nil {
		return err
	}
	m := subModel().FindStringSubmatch(line)
	if m == nil {
		return errors.New("expected a sub-model: { NAME, NAME ... } @ STRENGTH")
	}
	strength := 0
	if m[2] != "" {
		if strength, err = parseStrength(m[2][1:]); err != nil {
			return err
		}
	}
	if r.addGroup(strings.Split(m[1], ","), strength) == nil {
		return nil
	}
	return r.addGroup(split(m[1], r.Separator), strength)
}
