// Package generate writes seeded Go functions that are well typed, end on every
// path, and draw in the middle of whatever they do.
package generate

import (
	_ "embed"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// Prelude is the file that generated functions need beside them, in package generated.
//
//go:embed _prelude/prelude.go
var Prelude string

// Function returns the source of a func() any that depends only on seed, with
// each outermost statement on a line. It ignores what earlier calls left behind.
func Function(name string, seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), locals: map[string]string{}}
	// Few types at a time, so that statements feed each other.
	g.integers = []string{"int", g.pick(integerTypes), g.pick(integerTypes)}
	var body []string
	limit := 200
	g.lazy = g.IntN(4) == 0
	if g.lazy {
		limit = 6
		body = append(body, fmt.Sprintf("wide := rand.IntN(%d)", 257+g.IntN(744)), g.expand(g.pick(wideEndings), 1),
			g.expand("@T = T(wide); @U = U(wide) + #U", 1))
	}
	for range 4 + g.IntN(6) {
		body = append(body, g.statement(2))
	}
	var declarations, results []string
	for _, local := range slices.Sorted(maps.Keys(g.locals)) {
		kind := g.locals[local]
		declarations = append(declarations, fmt.Sprintf("var %s %s = %s; _ = %[1]s", local, kinds[kind].name, g.literal(kind)))
		if g.IntN(4) > 0 { // the others die early
			results = append(results, strings.ReplaceAll(kinds[kind].shown, "_", local))
		}
	}
	return fmt.Sprintf("func %s() (out any) {\n\treset(%d)\n\t%s\n\treturn []any{out, total, table, %s}\n}\n",
		name, limit, strings.Join(append(declarations, body...), "\n\t"), strings.Join(results, ", "))
}

type generator struct {
	*rand.Rand
	integers []string
	lazy     bool              // the function opens with a wide draw
	locals   map[string]string // the kind of each variable declared at the top
	scope    []binding         // read-only, so that loops end
	inFunc   bool              // inside a func value, which must not reach itself
	names    int
}

type binding struct{ name, kind string }

func (g *generator) pick(list []string) string { return list[g.IntN(len(list))] }

var (
	typeParameter = regexp.MustCompile(`\b[TUFK]\b`)
	hole          = regexp.MustCompile(`[$@#?]\w+`)
	ownKind       = regexp.MustCompile(`\bS\b`)
)

// expand fills in a template; the grammar says what its holes mean.
func (g *generator) expand(template string, depth int) string {
	chosen := map[string]string{"T": g.pick(g.integers), "U": g.pick(g.integers), "F": g.pick(floatTypes), "K": g.pick(otherKinds)}
	template = typeParameter.ReplaceAllStringFunc(template, func(name string) string { return chosen[name] })
	g.names++
	id, outer := g.names, g.scope
	var bound []binding
	return hole.ReplaceAllStringFunc(template, func(text string) string {
		switch kind := text[1:]; {
		case text == "$label":
			return fmt.Sprint("label", id)
		case text == "$it":
			return bound[len(bound)-1].name
		case text == "$do" || text == "$body":
			defer func(inFunc bool) { g.scope, g.inFunc = outer, inFunc }(g.inFunc)
			g.scope, g.inFunc = slices.Concat(outer, bound), g.inFunc || text == "$body"
			return g.block(depth-1, bound)
		case text[0] == '?':
			bound = append(bound, binding{fmt.Sprintf("v%d_%d", id, len(bound)), kind})
			return bound[len(bound)-1].name
		case text[0] == '@':
			return g.variable(kind)
		case text[0] == '#':
			return g.literal(kind)
		default:
			return g.expression(kind, min(depth, 1+g.IntN(2)))
		}
	})
}

func (g *generator) block(depth int, bound []binding) string {
	var statements []string
	for _, b := range bound {
		statements = append(statements, "_ = "+b.name)
	}
	for range 1 + g.IntN(2) {
		statements = append(statements, g.statement(depth))
	}
	return "{ " + strings.Join(statements, "; ") + " }"
}

func (g *generator) statement(depth int) string {
	switch {
	case depth > 0 && g.IntN(5) < 2:
		return g.expand(g.pick(compoundStatements), depth)
	case g.IntN(3) == 0 || g.lazy && g.IntN(2) == 0:
		return g.expand("@T = $T", 2)
	}
	return g.expand(g.pick(simpleStatements), 2)
}

// expression never returns a constant, which could overflow or divide by zero at compile time.
func (g *generator) expression(kind string, depth int) string {
	if depth <= 0 || g.IntN(6) == 0 {
		return g.operand(kind)
	}
	forms := kinds[kind].forms
	if kind == "int" && g.IntN(2) == 0 {
		forms = intForms
	}
	return "(" + g.expand(ownKind.ReplaceAllString(g.pick(forms), kind), depth-1) + ")"
}

func (g *generator) operand(kind string) string {
	for _, b := range slices.Backward(g.scope) {
		if b.kind == kind && g.IntN(2) == 0 {
			return b.name
		}
	}
	switch integer := slices.Contains(integerTypes, kind); {
	case integer && g.IntN(4) == 0:
		return fmt.Sprintf("%s(draw(%d))", kind, 2+g.IntN(5))
	case kind == "fn" && g.inFunc:
		return "double"
	}
	return g.variable(kind)
}

func (g *generator) variable(kind string) string {
	name := fmt.Sprintf("%s_%d", kind, g.IntN(2))
	g.locals[name] = kind
	return name
}

func (g *generator) literal(kind string) string { return g.pick(kinds[kind].literals) }
