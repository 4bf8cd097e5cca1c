package liveness

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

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
	mentions []lexer.Token // by atom, the first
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

func (t *translator) fail(at lexer.Token, format string, arguments ...any) {
	if t.err == nil {
		t.err = faultAt(t.text, at, format, arguments...)
	}
}

func (t *translator) formula(s *formulaSyntax) ltl.Formula {
	left := t.chain(s.Left)
	if s.Right == nil {
		return left
	}
	right := t.chain(s.Right)
	switch s.Operator {
	case "U":
		return t.Until(left, right, ltl.Window{})
	case "R":
		return t.Release(left, right, ltl.Window{})
	}
	return t.Release(right, t.Or(left, right), ltl.Window{})
}

// chain reads operands and the operators between them. As in PRISM, an F, G or X
// at the front covers them all. Elsewhere PRISM wants parentheses; they may be
// left out where all conventions agree, as in a => F b.
func (t *translator) chain(s *chainSyntax) ltl.Formula {
	if len(s.Rest) == 0 {
		return t.prefixed(s.First.Prefixes, t.primary(s.First))
	}
	front := 0
	for front < len(s.First.Prefixes) && isTemporal(s.First.Prefixes[front]) {
		front++
	}
	operand := func(o *operandSyntax, prefixes []lexer.Token, clear bool) ltl.Formula {
		if i := slices.IndexFunc(prefixes, isTemporal); i >= 0 && !clear {
			t.fail(prefixes[i], "this can be read in two ways; put each F, G or X in parentheses with its operand, as in (G F a) => (G F b)")
		}
		return t.prefixed(prefixes, t.primary(o))
	}
	operands := []ltl.Formula{operand(s.First, s.First.Prefixes[front:], false)}
	for i, next := range s.Rest {
		operands = append(operands, operand(next.Operand, next.Operand.Prefixes, front == 0 && i == len(s.Rest)-1))
	}
	return t.prefixed(s.First.Prefixes[:front], t.join(operands, s.Rest))
}

func isTemporal(prefix lexer.Token) bool { return prefix.Value != "!" }

var tightness = map[string]int{"=>": 0, "<=>": 1, "|": 2, "||": 2, "&": 3, "&&": 3}

// join splits at the last of the loosest operators.
func (t *translator) join(operands []ltl.Formula, infixes []infixSyntax) ltl.Formula {
	if len(infixes) == 0 {
		return operands[0]
	}
	at := 0
	for i := 1; i < len(infixes); i++ {
		this, loosest := infixes[i].Operator, infixes[at].Operator
		if this.Value == "=>" && loosest.Value == "=>" {
			t.fail(this, "a => b => c can be read in two ways; add parentheses")
		}
		if tightness[this.Value] <= tightness[loosest.Value] {
			at = i
		}
	}
	left, right := t.join(operands[:at+1], infixes[:at]), t.join(operands[at+1:], infixes[at+1:])
	switch infixes[at].Operator.Value {
	case "=>":
		return t.Or(t.Not(left), right)
	case "<=>":
		return t.Or(t.And(left, right), t.And(t.Not(left), t.Not(right)))
	case "|", "||":
		return t.Or(left, right)
	}
	return t.And(left, right)
}

func (t *translator) prefixed(prefixes []lexer.Token, f ltl.Formula) ltl.Formula {
	for _, prefix := range slices.Backward(prefixes) {
		switch prefix.Value {
		case "!":
			f = t.Not(f)
		case "X":
			f = t.Next(f)
		case "F":
			f = t.Until(ltl.True, f, ltl.Window{})
		case "G":
			f = t.Release(ltl.False, f, ltl.Window{})
		}
	}
	return f
}

func (t *translator) primary(s *operandSyntax) ltl.Formula {
	if s.Group != nil {
		return t.formula(s.Group)
	}
	name := s.Word.Value
	switch {
	case name == "true":
		return ltl.True
	case name == "false":
		return ltl.False
	case name[0] == '"':
		var err error
		if name, err = strconv.Unquote(name); err != nil {
			t.fail(*s.Word, "this name has an escape that Go does not know")
		} else if !isName(name) {
			t.fail(*s.Word, "an atom is the name of an action, without its parameters")
		}
	}
	atom := int(t.atoms.of(name))
	if atom == len(t.mentions) {
		t.mentions = append(t.mentions, *s.Word)
	}
	return t.Atom(atom)
}
