package eval

import (
	"slices"

	"github.com/odds/odds/internal/b/model"
	"github.com/odds/odds/internal/b/syntax"
	"github.com/odds/odds/internal/b/value"
)

type (
	monadic = func(value.Value) value.Value
	dyadic  = func(a, b value.Value) value.Value
)

func subsets(form value.Subsets) monadic {
	return func(of value.Value) value.Value {
		s := form
		s.Of = of
		return value.FromLazy(s)
	}
}

func sequences(form value.Sequences) monadic {
	return func(of value.Value) value.Value {
		s := form
		s.Of = of
		return value.FromLazy(s)
	}
}

var unaryOperators = map[syntax.Op]monadic{
	syntax.Negate: value.Negate,
	"card":        value.Card,
	"min":         value.Min,
	"max":         value.Max,
	"union":       value.UnionOf,
	"inter":       value.IntersectionOf,
	"POW":         subsets(value.Subsets{}),
	"POW1":        subsets(value.Subsets{NonEmpty: true}),
	"FIN":         subsets(value.Subsets{OnlyFinite: true}),
	"FIN1":        subsets(value.Subsets{NonEmpty: true, OnlyFinite: true}),
	"id":          value.Identity,
	"dom":         value.Dom,
	"ran":         value.Ran,
	"~":           value.Inverse,
	"fnc":         value.ToFunction,
	"rel":         value.ToRelation,
	"seq":         sequences(value.Sequences{}),
	"seq1":        sequences(value.Sequences{NonEmpty: true}),
	"iseq":        sequences(value.Sequences{Injective: true}),
	"iseq1":       sequences(value.Sequences{NonEmpty: true, Injective: true}),
	"perm":        sequences(value.Sequences{Injective: true, Surjective: true}),
	"size":        value.Length,
	"first":       value.First,
	"last":        value.Last,
	"front":       value.Front,
	"tail":        value.Tail,
	"rev":         value.Reverse,
	"conc":        value.Flatten,

	"tree":    func(labels value.Value) value.Value { return value.Trees(labels, false) },
	"btree":   func(labels value.Value) value.Value { return value.Trees(labels, true) },
	"top":     value.Top,
	"sons":    value.Sons,
	"prefix":  value.Prefix,
	"infix":   value.Infix,
	"postfix": value.Postfix,
	"sizet":   value.TreeSize,
	"mirror":  value.Mirror,
	"left":    value.LeftSon,
	"right":   value.RightSon,

	"CHOOSE":        value.Choose,
	"MAXIMIZE":      value.Greatest,
	"SORT":          value.Sort,
	"ABS":           value.Abs,
	"STRING_LENGTH": value.StringLength,
	"STRING_CHARS":  value.Characters,
	"STRING_IS_INT": value.IsInteger,
	"STRING_TO_INT": value.ParseInteger,
	"INT_TO_STRING": value.FormatInteger,
}

func projection(part monadic) dyadic {
	return func(a, b value.Value) value.Value { return value.Function(value.Times(a, b), part) }
}

var binaryOperators = map[syntax.Op]dyadic{
	"+":             value.Add,
	"-":             value.Subtract,
	"*":             value.Multiply,
	"/":             value.Divide,
	"mod":           value.Modulo,
	"**":            value.Power,
	"..":            value.Interval,
	"|->":           value.Pair,
	`\/`:            value.Union,
	`/\`:            value.Intersection,
	model.Except:    value.Difference,
	model.Cartesian: value.Times,
	model.Update:    value.Update,
	syntax.Apply:    value.Apply,
	syntax.Image:    value.Image,
	"<|":            value.RestrictDomain,
	"<<|":           value.SubtractDomain,
	"|>":            value.RestrictRange,
	"|>>":           value.SubtractRange,
	"<+":            value.Override,
	"><":            value.DirectProduct,
	"||":            value.ParallelProduct,
	"prj1":          projection(value.Value.Left),
	"prj2":          projection(value.Value.Right),
	"^":             value.Concatenate,
	"->":            value.Prepend,
	"<-":            value.Append,
	`/|\`:           value.Take,
	`\|/`:           value.Drop,

	"const":   value.Tree,
	"subtree": value.Subtree,
	"arity":   value.Arity,
	"rank":    value.Rank,
	"father":  value.Father,

	"GCD":           value.GCD,
	"STRING_APPEND": value.JoinStrings,
	"STRING_SPLIT":  value.SplitString,
	"ASSERT_TRUE":   func(condition, message value.Value) value.Value { return value.Asserted(condition, message, condition) },
	"printf":        func(_, _ value.Value) value.Value { return value.Bool(true) },
	"vprintf":       func(_, v value.Value) value.Value { return v },
}

var arrows = map[syntax.Op]value.Arrow{
	"<->":   {},
	"<<->":  {Total: true},
	"<->>":  {Surjective: true},
	"<<->>": {Total: true, Surjective: true},
	"+->":   {Functional: true},
	"-->":   {Functional: true, Total: true},
	">+>":   {Functional: true, Injective: true},
	">->":   {Functional: true, Total: true, Injective: true},
	"+->>":  {Functional: true, Surjective: true},
	"-->>":  {Functional: true, Total: true, Surjective: true},
	">+>>":  {Functional: true, Injective: true, Surjective: true},
	">->>":  {Functional: true, Total: true, Injective: true, Surjective: true},
}

// identityOn returns the identity on the type that a relation relates.
func identityOn(relation *model.Expr) value.Value {
	return value.Identity(wholeType(relation.Type.Part(0).Part(0)))
}

func unaryOperator(e *model.Expr, meter value.Meter) monadic {
	switch e.Op {
	case "closure1", "CLOSURE1":
		return func(relation value.Value) value.Value { return value.Closure(relation, meter) }
	case "closure":
		return func(relation value.Value) value.Value {
			return value.Union(value.Closure(relation, meter), identityOn(e))
		}
	case "SCCS":
		return func(relation value.Value) value.Value { return value.Components(relation, meter) }
	}
	return unaryOperators[e.Op]
}

func binaryOperator(e *model.Expr, meter value.Meter) dyadic {
	if arrow, ok := arrows[e.Op]; ok {
		return func(from, to value.Value) value.Value {
			return value.FromLazy(value.Relations{From: from, To: to, Arrow: arrow})
		}
	}
	switch e.Op {
	case model.WithField:
		return func(record, field value.Value) value.Value { return record.With(e.Index, field) }
	case ";":
		return func(a, b value.Value) value.Value { return value.Compose(a, b, meter) }
	case "iterate":
		return func(relation, count value.Value) value.Value {
			if count == value.Int(0) {
				return identityOn(e)
			}
			return value.Iterate(relation, count, meter)
		}
	}
	return binaryOperators[e.Op]
}

// listOperator returns any other operator, as a function that may keep the list of its operands.
func listOperator(e *model.Expr) func([]value.Value) value.Value {
	switch e.Op {
	case syntax.SetOf:
		return func(items []value.Value) value.Value { return value.SetOf(items...) }
	case syntax.SequenceOf:
		return value.SequenceOf
	case "rec":
		return value.Tuple
	case "struct":
		return func(sets []value.Value) value.Value { return value.FromLazy(value.Product(sets)) }
	case "bin":
		return value.BinaryTree
	case "son":
		return func(v []value.Value) value.Value { return value.Son(v[0], v[1], v[2]) }
	case "ASSERT_EXPR":
		return func(v []value.Value) value.Value { return value.Asserted(v[0], v[1], v[2]) }
	}
	panic("no meaning for " + e.Op)
}

// partial has the operators that are undefined for some operands.
var partial = slices.Concat(
	[]syntax.Op{syntax.Apply, "/", "mod", "**", "card", "min", "max", "inter", "INTER", "LET", "iterate"},
	[]syntax.Op{"size", "first", "last", "front", "tail", "rev", "conc", "^", "->", "<-", `/|\`, `\|/`},
	[]syntax.Op{"const", "bin", "top", "sons", "prefix", "infix", "postfix", "sizet", "mirror", "left", "right", "subtree", "arity", "rank", "father", "son"},
	[]syntax.Op{"CHOOSE", "MAXIMIZE", "STRING_TO_INT", "ASSERT_TRUE", "ASSERT_EXPR"},
)

// mayBeUndefined errs towards yes. A constant that is a set may be a rule, which can be undefined where it is asked.
func mayBeUndefined(e *model.Expr) bool {
	if e.Symbol != nil {
		return e.Symbol.Role == model.Constant && e.Type.Is(model.Set)
	}
	return slices.Contains(partial, e.Op) || slices.ContainsFunc(e.Operands, mayBeUndefined)
}
