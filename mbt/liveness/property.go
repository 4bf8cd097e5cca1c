package liveness

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/internal/logic/expr"
	"github.com/odds/odds/internal/logic/ltl"
)

// A property is a formula whose atoms are tied to the letters of a behaviour.
type property struct {
	text    string
	logic   *ltl.Logic
	formula ltl.Formula
	atomOf  []int // by letter; -1 where none holds
	notes   []string
}

// A translator turns syntax into a formula, and keeps the first error.
type translator struct {
	*ltl.Logic
	text     string
	atoms    numbering[string]
	mentions []lexer.Position // by atom, the first
	err      error
}

func (b *Behaviour) bind(text string) (*property, error) {
	syntax, err := parse(text)
	if err != nil {
		return nil, err
	}
	t := &translator{Logic: ltl.New(), text: text}
	p := &property{text: strings.TrimSpace(text), logic: t.Logic, formula: t.formula(syntax), atomOf: make([]int, len(b.actions))}
	happens := make([]bool, len(t.mentions))
	for l, action := range b.actions {
		p.atomOf[l] = -1
		if atom, ok := t.atoms.numbers[nameOf(action)]; ok {
			p.atomOf[l], happens[atom] = int(atom), true
		}
	}
	visible := b.mapping.images(b.names)
	for atom, name := range t.atoms.keys {
		image, mapped := b.mapping[name]
		switch at := t.mentions[atom]; {
		case happens[atom]:
		case slices.Contains(visible, name):
			p.notes = append(p.notes, fmt.Sprintf("the property names %q, which never happens", name))
		case mapped && image == "":
			t.fail(at, "the abstraction hides %q", name)
		case mapped && image != name:
			t.fail(at, "the abstraction renames %q to %q", name, image)
		case b.declared:
			t.fail(at, "the model has no action %q%s", name, hint(name, visible))
		default:
			p.notes = append(p.notes, fmt.Sprintf("the property names %q, which never happens%s", name, hint(name, visible)))
		}
	}
	return p, t.err
}

func (t *translator) fail(at lexer.Position, format string, arguments ...any) {
	if t.err == nil {
		t.err = faultAt(t.text, at, format, arguments...)
	}
}

func (t *translator) formula(e *expr.Expr) ltl.Formula {
	operands := make([]ltl.Formula, len(e.Operands))
	for i, operand := range e.Operands {
		operands[i] = t.formula(operand)
	}
	switch {
	case len(operands) > 0:
		return t.Apply(e.Op, ltl.Window{}, false, len(operands), func(i int, negated bool) ltl.Formula {
			if negated {
				return t.Not(operands[i])
			}
			return operands[i]
		})
	case e.Text == "true":
		return ltl.True
	case e.Text == "false":
		return ltl.False
	}
	return t.atom(e)
}

func (t *translator) atom(e *expr.Expr) ltl.Formula {
	name := e.Text
	if e.Op == expr.Quoted {
		var err error
		name, err = strconv.Unquote(name)
		if err != nil {
			t.fail(e.Pos, "this name has an escape that Go does not know")
		} else if !isName(name) {
			t.fail(e.Pos, "an atom is the name of an action, without its parameters")
		}
	}
	atom := int(t.atoms.of(name))
	if atom == len(t.mentions) {
		t.mentions = append(t.mentions, e.Pos)
	}
	return t.Atom(atom)
}
