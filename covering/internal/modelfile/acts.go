package modelfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/sys/textfile"
)

type actsType string

const (
	integer actsType = "int"
	boolean actsType = "boolean"
	enum    actsType = "enum"
)

var (
	actsTypes = map[string]actsType{
		"int": integer, "integer": integer, "number": integer, "boolean": boolean, "bool": boolean, "enum": enum, "": enum,
	}
	sectionLine   = lazyregexp.New(`^\[([\pL ]+)\]$`)
	parameterLine = lazyregexp.New(`^([^:(]+)(?:\(([^)]*)\))?[\s\p{Zs}]*:(.*)$`)
	relationLine  = lazyregexp.New(`^(?:[^:(]*:)?[\s\p{Zs}]*\((.*),([^,]*)\)$`)
	constraintTag = lazyregexp.New(`^\w+\s*:`)
)

type actsReader struct {
	*reader
	types    []actsType      // by column
	numbers  [][]int64       // by column and value, for integers and booleans
	words    map[string]bool // the values; a row may begin with one that looks like a comment
	overflow bool
}

// readACTS reads sections in which each line stands alone.
func (r *reader) readACTS(lines []string) error {
	a := &actsReader{reader: r, words: map[string]bool{}}
	r.CaseSensitive = true
	section, tests := "", make([]string, len(lines))
	for i, line := range lines {
		r.line, line = i+1, strings.TrimSpace(line)
		first, _, _ := strings.Cut(line, ",")
		isRow := section == "testset" && a.words[strings.TrimSpace(first)]
		if line == "" || !isRow && (line[0] == '#' || strings.HasPrefix(line, "--")) {
			continue
		}
		// The reader of tables checks a test set, and [System] has only a name.
		matters := section != "testset" && (section != "system" || !strings.Contains(line, ":"))
		if err := textfile.Check(line); err != nil && matters {
			return err
		}
		var err error
		if m := sectionLine().FindStringSubmatch(line); m != nil {
			section = strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(m[1], " ", "")), "s")
			switch section {
			case "system", "parameter", "relation", "constraint", "testset":
				continue
			}
			return fmt.Errorf("unknown section %s; choose from [System], [Parameter], [Relation], [Constraint], [Test Set]", line)
		}
		switch section {
		case "":
			err = errors.New("expected a section, such as [Parameter]")
		case "parameter":
			err = a.readParameter(line)
		case "relation":
			err = a.readRelation(line)
		case "constraint":
			err = a.readConstraint(strings.TrimSpace(constraintTag().ReplaceAllString(line, "")))
		case "testset":
			tests[i] = line
		}
		if err != nil {
			return err
		}
	}
	r.Tests = strings.TrimRight(strings.Join(tests, "\n"), "\n")
	return nil
}

// readParameter reads "name (type) : value, [base choice] ; invalid value".
func (a *actsReader) readParameter(line string) error {
	m := parameterLine().FindStringSubmatch(line)
	if m == nil {
		return fmt.Errorf("expected NAME (TYPE) : VALUE, VALUE ..., not %.40q", line)
	}
	kind, known := actsTypes[strings.ToLower(strings.TrimSpace(m[2]))]
	if !known {
		return fmt.Errorf("unknown type %q; choose from int, enum, boolean", m[2])
	}
	p := Parameter{Name: strings.TrimSpace(m[1])}
	for i, list := range strings.SplitN(m[3], ";", 2) {
		for text := range strings.SplitSeq(list, ",") {
			text = strings.TrimSpace(text)
			if len(text) > 2 && text[0] == '[' && text[len(text)-1] == ']' {
				text = strings.TrimSpace(text[1 : len(text)-1])
			}
			if text != "" {
				a.words[text] = true
				p.Values = append(p.Values, Value{Names: []string{text}, Negative: i == 1, Weight: 1})
			}
		}
	}
	if len(p.Values) == 0 {
		return fmt.Errorf("the parameter %q has no values", p.Name)
	}
	if err := errors.Join(a.countValues(len(p.Values)), a.addParameter(p)); err != nil {
		return err
	}
	var numbers []int64
	for _, v := range a.Parameters[len(a.types)].Values {
		n, err := strconv.ParseInt(v.Names[0], 10, 64)
		truth, isTruth := truthOf(v.Names[0])
		if kind == integer && err != nil || kind == boolean && !isTruth {
			return fmt.Errorf("%q is not a value of type %s", v.Names[0], kind)
		}
		numbers = append(numbers, n+truth)
	}
	a.types, a.numbers = append(a.types, kind), append(a.numbers, numbers)
	return nil
}

func truthOf(word string) (int64, bool) {
	if strings.EqualFold(word, "true") {
		return 1, true
	}
	return 0, strings.EqualFold(word, "false")
}

func (a *actsReader) readRelation(line string) error {
	m := relationLine().FindStringSubmatch(line)
	if m == nil {
		return errors.New("expected a relation: R1 : (NAME, NAME ..., STRENGTH)")
	}
	strength, err := parseStrength(m[2])
	if err != nil {
		return err
	}
	return a.addGroup(strings.Split(m[1], ","), strength)
}
