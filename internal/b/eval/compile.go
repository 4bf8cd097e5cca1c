package eval

import (
	"math/big"
	"slices"
	"strings"

	"github.com/odds/odds/internal/b/model"
	"github.com/odds/odds/internal/b/syntax"
	"github.com/odds/odds/internal/b/value"
)

type (
	expression func() value.Value
	predicate  func() bool
)

// A compiler keeps what it has made, since a search is planned bit by bit as it runs.
type compiler struct {
	slots       map[*model.Symbol]*value.Value
	expressions map[*model.Expr]expression
	predicates  map[*model.Expr]predicate
	frees       map[*model.Expr][]*model.Symbol
	normals     map[*model.Expr][]*model.Expr
	negations   map[*model.Expr]*model.Expr
	early       map[*model.Expr]bool          // it is in INITIALISATION, where a variable may have no value yet
	recursive   map[*model.Expr]*model.Symbol // for a set that is defined in terms of a constant that it defines
}

func newCompiler() compiler {
	return compiler{
		slots: map[*model.Symbol]*value.Value{}, expressions: map[*model.Expr]expression{}, predicates: map[*model.Expr]predicate{},
		frees: map[*model.Expr][]*model.Symbol{}, normals: map[*model.Expr][]*model.Expr{}, negations: map[*model.Expr]*model.Expr{},
		early: map[*model.Expr]bool{}, recursive: map[*model.Expr]*model.Symbol{},
	}
}

// cached looks a key up, and first makes its entry if need be.
func cached[K comparable, V any](table map[K]V, key K, build func(K) V) V {
	entry, ok := table[key]
	if !ok {
		entry = build(key)
		table[key] = entry
	}
	return entry
}

func each[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func (c *compiler) slot(symbol *model.Symbol) *value.Value {
	return cached(c.slots, symbol, func(*model.Symbol) *value.Value { return new(value.Unset) })
}

// free lists the symbols that an expression reads and does not bind.
func (c *compiler) free(e *model.Expr) []*model.Symbol {
	return cached(c.frees, e, func(e *model.Expr) (symbols []*model.Symbol) {
		if e.Op == syntax.Identifier {
			return []*model.Symbol{e.Symbol}
		}
		seen := map[*model.Symbol]bool{}
		for _, operand := range e.Operands {
			for _, symbol := range c.free(operand) {
				if !seen[symbol] && !slices.Contains(e.Bound, symbol) {
					seen[symbol] = true
					symbols = append(symbols, symbol)
				}
			}
		}
		return symbols
	})
}

func (m *Instance) expression(e *model.Expr) expression {
	return cached(m.expressions, e, func(e *model.Expr) expression {
		evaluate := m.compileExpression(e)
		isCostly := e.Type.Is(model.Set) && e.Op != syntax.Identifier && e.Op != syntax.Apply && e.Op != syntax.Field || e.Bound != nil
		if isCostly || len(e.Operands) > 0 && len(m.free(e)) == 0 {
			return remember(m, e, evaluate)
		}
		return evaluate
	})
}

// remember skips an evaluation while the symbols that it reads keep their values.
func remember[T any](m *Instance, e *model.Expr, evaluate func() T) func() T {
	const mostSymbols = 16
	if len(m.free(e)) > mostSymbols {
		return evaluate
	}
	slots := each(m.free(e), m.slot)
	last, known := make([]value.Value, len(slots)), false
	var result T
	return func() T {
		same := known
		for i := 0; same && i < len(slots); i++ {
			same = *slots[i] == last[i]
		}
		if !same {
			result, known = evaluate(), true
			for i, slot := range slots {
				last[i] = *slot
			}
		}
		return result
	}
}

func constant(v value.Value) expression { return func() value.Value { return v } }

func (m *Instance) compileExpression(e *model.Expr) expression {
	if v, ok := m.literal(e); ok {
		return constant(v)
	}
	switch e.Op {
	case syntax.Identifier:
		return m.read(e)
	case syntax.Number: // past the limit on integers
		return func() value.Value {
			m.at = e
			return value.FromBig(number(e))
		}
	case "bool":
		holds := m.predicate(e.Operands[0])
		return func() value.Value { return value.Bool(holds()) }
	case "IF":
		return choose(m.predicate(e.Operands[0]), m.expression(e.Operands[1]), m.expression(e.Operands[2]))
	case "LET":
		return let(m, e, m.expression(e.Operands[1]))
	case syntax.SuchThat, "%":
		return m.comprehension(e)
	case "SIGMA", "PI", "UNION", "INTER":
		return m.aggregate(e)
	case syntax.Field:
		record := m.expression(e.Operands[0])
		return func() value.Value { return record().Field(e.Index) }
	case syntax.Apply:
		if f := e.Operands[0]; f.Op == "%" {
			return m.binary(e, m.rule(f), m.expression(e.Operands[1]), value.Apply)
		}
	case "<+":
		if pairs := e.Operands[1]; pairs.Op == syntax.SetOf && len(pairs.Operands) == 1 {
			return m.binary(e, m.expression(e.Operands[0]), m.expression(pairs.Operands[0]), value.Update)
		}
	}
	evaluate := m.operator(e, each(e.Operands, m.expression))
	if isWhole(e) {
		return func() value.Value { return value.Whole(evaluate()) }
	}
	if e.Type.Is(model.Set) && e.Op != syntax.Apply {
		return m.counted(evaluate)
	}
	return evaluate
}

// counted meters each set that an operator gives.
func (m *Instance) counted(evaluate expression) expression {
	meter := value.Meter(m.count)
	return func() value.Value {
		set := evaluate()
		meter.Count(set)
		return set
	}
}

func number(e *model.Expr) *big.Int {
	digits, base := e.Text, 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	n, _ := new(big.Int).SetString(digits, base)
	return n
}

func (m *Instance) literal(e *model.Expr) (v value.Value, ok bool) {
	least, greatest := m.Bounds.Least, m.Bounds.Greatest
	switch e.Op {
	case syntax.Number:
		return guess(func() value.Value { return value.FromBig(number(e)) })
	case syntax.String:
		return value.String(e.Text), true
	case model.Element:
		return value.Int(int64(e.Index)), true
	case model.WholeType:
		return wholeType(e.Type.Part(0)), true
	case "MININT":
		return value.Int(least), true
	case "MAXINT":
		return value.Int(greatest), true
	case "NATURAL":
		return value.Range{Low: 0, High: value.NoHigh}.Set(), true
	case "NATURAL1":
		return value.Range{Low: 1, High: value.NoHigh}.Set(), true
	case "INT":
		return value.Range{Low: least, High: greatest}.Set(), true
	case "NAT":
		return value.Range{Low: 0, High: greatest}.Set(), true
	case "NAT1":
		return value.Range{Low: 1, High: greatest}.Set(), true
	case "succ":
		return value.Function(value.Whole(value.Integers.Set()), func(n value.Value) value.Value { return value.Add(n, value.Int(1)) }), true
	case "pred":
		return value.Function(value.Whole(value.Integers.Set()), func(n value.Value) value.Value { return value.Subtract(n, value.Int(1)) }), true
	}
	return v, false
}

func wholeType(t *model.Type) value.Value {
	switch t = t.Resolved(); t.Kind {
	case model.Boolean, model.Given:
		return value.Whole(value.Range{Low: 0, High: int64(len(t.Names) - 1)}.Set())
	case model.String:
		return value.Strings()
	case model.Set:
		return value.Whole(value.FromLazy(value.Subsets{Of: wholeType(t.Parts[0])}))
	case model.Pair, model.Record:
		return value.Whole(value.FromLazy(value.Product(each(t.Parts, wholeType))))
	}
	return value.Whole(value.Integers.Set())
}

// isWhole reports whether a set is plainly all of its type.
func isWhole(e *model.Expr) bool {
	switch e.Op {
	case model.WholeType:
		return true
	case "POW", model.Cartesian, "<->", "struct":
		return !slices.ContainsFunc(e.Operands, func(operand *model.Expr) bool { return !isWhole(operand) })
	}
	return false
}

// isTyping reports whether a predicate says no more than which type a name has.
func isTyping(e *model.Expr) bool {
	return (e.Op == ":" || e.Op == "<:") && e.Operands[0].Op == syntax.Identifier && isWhole(e.Operands[1])
}

// plainSlot returns the slot of a name that surely has a value, or nil.
func (m *Instance) plainSlot(e *model.Expr) *value.Value {
	if e.Op != syntax.Identifier || e.Symbol.Role == model.Local || e.Symbol.Role == model.Variable && m.early[e] {
		return nil
	}
	return m.slot(e.Symbol)
}

func (m *Instance) read(e *model.Expr) expression {
	slot := m.slot(e.Symbol)
	if m.plainSlot(e) != nil {
		return func() value.Value { return *slot }
	}
	return func() value.Value {
		if *slot == value.Unset {
			violated(e, "%v is read before it is given a value")
		}
		return *slot
	}
}

func choose[T any](condition predicate, then, otherwise func() T) func() T {
	return func() T {
		if condition() {
			return then()
		}
		return otherwise()
	}
}

func (m *Instance) binary(e *model.Expr, left, right expression, f func(a, b value.Value) value.Value) expression {
	return func() value.Value {
		a, b := left(), right()
		m.at = e
		return f(a, b)
	}
}

func (m *Instance) operator(e *model.Expr, operands []expression) expression {
	if f := unaryOperator(e, m.count); f != nil {
		operand := operands[0]
		return func() value.Value {
			a := operand()
			m.at = e
			return f(a)
		}
	}
	if f := binaryOperator(e, m.count); f != nil {
		return m.binary(e, operands[0], operands[1], f)
	}
	f := listOperator(e)
	return func() value.Value {
		items := make([]value.Value, len(operands))
		for i, operand := range operands {
			items[i] = operand()
		}
		m.at = e
		return f(items)
	}
}
