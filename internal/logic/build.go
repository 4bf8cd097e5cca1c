package logic

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/label"
)

// A builder turns syntax into terms, and keeps the first error.
type builder struct {
	*source
	err error
}

func (b *builder) fail(at place, format string, arguments ...any) {
	if b.err == nil {
		b.err = at.fault(format, arguments...)
	}
}

func (b *builder) term(op operator, token lexer.Token, operands ...*term) *term {
	return &term{op: op, operands: operands, text: token.Value, place: b.at(token)}
}

var temporals = map[string]operator{"X": opNext, "F": opEventually, "G": opAlways, "U": opUntil, "W": opWeakUntil, "R": opRelease}

func (b *builder) formula(s *formulaSyntax) *term {
	if s.Operator == nil {
		return b.path(s.Left)
	}
	return b.temporal(*s.Operator, s.Window, b.path(s.Left), b.path(s.Right))
}

func (b *builder) path(s *pathSyntax) *term {
	t := b.expression(s.Operand)
	for _, prefix := range slices.Backward(s.Operators) {
		t = b.temporal(prefix.Operator, prefix.Window, t)
	}
	return t
}

func (b *builder) temporal(token lexer.Token, s *windowSyntax, operands ...*term) *term {
	t := b.term(temporals[token.Value], token, operands...)
	if s == nil {
		return t
	}
	if t.op == opNext {
		b.fail(t.place, "X takes no bound; F=k looks k steps ahead")
	}
	r := cmp.Or(s.Steps, s.Raised)
	t.limits = &limits{steps: r != nil}
	if meter := cmp.Or(s.Short, s.Long); meter != nil {
		r, t.limits.reward = meter.Range, b.expression(meter.Reward)
	}
	switch l := t.limits; r.Relation {
	case "":
		l.lower, l.upper = b.expression(r.Lower), b.expression(r.Upper)
	case "=":
		l.lower, l.upper = b.expression(r.Limit), b.expression(r.Limit)
	case "<", "<=":
		l.upper, l.window.UpperOpen = b.expression(r.Limit), r.Relation == "<"
	default:
		l.lower, l.window.LowerOpen = b.expression(r.Limit), r.Relation == ">"
	}
	return t
}

// expression returns nil for nil.
func (b *builder) expression(s *expressionSyntax) *term {
	if s == nil {
		return nil
	}
	c := climber{builder: b, operand: s.First, prefixes: s.First.Prefixes, rest: s.Rest}
	t := c.climb(0)
	if s.Question == nil {
		return t
	}
	return b.term(opChoose, *s.Question, t, b.expression(s.Then), b.expression(s.Otherwise))
}

// primary builds an operand, less its prefixes.
func (b *builder) primary(s *operandSyntax) *term {
	switch {
	case s.Group != nil:
		return b.formula(s.Group)
	case s.Literal != nil:
		return b.literal(*s.Literal)
	case s.Probability != nil:
		return b.probability(s.Probability)
	case s.Reward != nil:
		return b.reward(s.Reward)
	case s.Filter != nil:
		return b.filter(s.Filter.Operator, b.expression(s.Filter.Value), s.Filter.States)
	case s.Limit != nil:
		return b.term(opVariable, *s.Limit)
	case s.Name.Arguments == nil:
		return b.term(opVariable, s.Name.Name)
	}
	t := b.term(opCall, s.Name.Name)
	for _, argument := range s.Name.Arguments {
		t.operands = append(t.operands, b.expression(argument))
	}
	if t.text == "func" && t.operands[0].op == opVariable { // the old func(floor, x)
		t.text, t.operands = t.operands[0].text, t.operands[1:]
	}
	return t
}

func (b *builder) probability(s *probabilitySyntax) *term {
	t := b.term(opProbability, s.Keyword, b.formula(s.Path))
	if s.Condition != nil {
		t.operands = append(t.operands, b.formula(s.Condition))
	}
	if t.text == "S" {
		t.op = opSteady
		if s.Condition != nil {
			b.fail(t.place, "S takes no condition")
		}
	}
	return b.asked(t, s.Ask, s.Braces)
}

func (b *builder) reward(s *rewardSyntax) *term {
	t := b.term(opTotalReward, s.Keyword)
	t.limits = &limits{steps: t.text[0] == 'T', reward: b.expression(s.Reward), upper: b.expression(cmp.Or(s.Within, s.At))}
	switch {
	case s.Within != nil:
		t.op = opCumulativeReward
	case s.At != nil:
		t.op = opInstantReward
	case s.LongRun:
		t.op = opLongRunReward
	case s.Path != nil:
		path := b.formula(s.Path)
		if path.op != opEventually || path.limits != nil {
			b.fail(path.place, "%s takes F a (with no bound), C<=k, C, I=k or S", t.text)
		}
		t.op, t.operands = opReachReward, path.operands
	}
	if t.limits.steps && (t.op != opReachReward || s.Reward != nil) {
		b.fail(t.place, "T counts the steps to a goal, as in T=? [ F a ]")
	}
	return b.asked(t, s.Ask, s.Braces)
}

// asked puts any threshold, and any filter in the old form, around a measure.
func (b *builder) asked(t *term, ask askSyntax, braces *bracesSyntax) *term {
	if ask.Relation != nil {
		t = &term{op: opThreshold, place: t.place, text: t.text, relation: infixes[ask.Relation.Value].op, operands: []*term{t, b.expression(ask.Bound)}}
	}
	if braces == nil {
		return t
	}
	name := braces.Open
	switch extremes := slices.Compact(slices.Sorted(slices.Values(braces.Extremes))); {
	case ask.Relation != nil:
		name.Value = "forall"
	case len(extremes) == 0:
		name.Value = "state"
	case len(extremes) == 1:
		name.Value = extremes[0]
	default:
		name.Value = "range"
	}
	return b.filter(name, t, braces.States)
}

func (b *builder) filter(name lexer.Token, value *term, states *expressionSyntax) *term {
	t := b.term(opFilter, name, value, b.expression(states))
	if states == nil {
		t.operands[1] = &term{op: opConstant, place: t.place, value: boolean(true)}
	}
	t.text = cmp.Or(map[string]string{"+": "sum", "&": "forall", "|": "exists"}[t.text], t.text)
	return t
}

func (b *builder) literal(token lexer.Token) *term {
	t := b.term(opConstant, token)
	switch token.Type {
	case tokenTypes["Quoted"]:
		text, err := strconv.Unquote(token.Value)
		if err != nil {
			b.fail(t.place, "syntax error: this text has an escape that Go does not know")
		}
		t.op, t.value = opQuoted, label.Value{Kind: label.String, Text: text}
	case tokenTypes["Number"]:
		t.value = b.number(token)
	default:
		t.value = boolean(token.Value == "true")
	}
	return t
}

func (b *builder) number(token lexer.Token) label.Value {
	const maxExponent = 9999
	value := label.Value{Kind: label.Int, Number: new(big.Rat)}
	if strings.ContainsAny(token.Value, ".eE") {
		value.Kind = label.Float
	}
	if _, exponent, ok := strings.Cut(strings.ToLower(token.Value), "e"); ok {
		if n, err := strconv.Atoi(exponent); err != nil || n < -maxExponent || n > maxExponent {
			b.fail(b.at(token), "the exponent is out of range; the limit is %d", maxExponent)
			return value
		}
	}
	value.Number.SetString(token.Value) // the lexer has checked its form
	return value
}
