package modules_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A generated model is written as text, and also run directly by these closures.
type (
	values    [4]int
	condition struct {
		text  string
		holds func(values) bool
	}
	term struct {
		text  string
		value func(values) int
	}
	command struct {
		action  string
		guard   condition
		coin    term // its remainder by 4, in thirds, is the first update's probability
		updates [2]term
	}
)

// Each module has one variable, from -1 to 1.
func (v values) String() string {
	return fmt.Sprintf("(v0=%d, wide0=5, v1=%d, wide1=5, v2=%d, wide2=5, v3=%d, wide3=5)", v[0], v[1], v[2], v[3])
}

func remainder(a, b int) int { return (a%b + b) % b }

func truth(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func randomTerm(r *rand.Rand, depth int) term {
	n := r.IntN(4)
	if depth == 0 && r.IntN(2) == 0 {
		return term{fmt.Sprint(n - 1), func(values) int { return n - 1 }}
	} else if depth == 0 {
		return term{fmt.Sprint("v", n), func(v values) int { return v[n] }}
	}
	a, b := randomTerm(r, r.IntN(depth)), randomTerm(r, r.IntN(depth))
	if n == 0 {
		c := randomCondition(r, depth-1)
		return term{"(" + c.text + " ? " + a.text + " : " + b.text + ")", func(v values) int { return [2]int{b.value(v), a.value(v)}[truth(c.holds(v))] }}
	}
	op := r.IntN(7)
	form := [...]string{"(%s + %s)", "(%s - %s)", "(%s * %s)", "min(%s, %s)", "max(%s, %s)", "floor(%s/2 + %s)", "mod(%s + %s, 3)"}[op]
	return term{fmt.Sprintf(form, a.text, b.text), func(v values) int {
		x, y := a.value(v), b.value(v)
		return [...]int{x + y, x - y, x * y, min(x, y), max(x, y), x>>1 + y, remainder(x+y, 3)}[op]
	}}
}

func randomCondition(r *rand.Rand, depth int) condition {
	if op := r.IntN(7); depth == 0 || r.IntN(4) == 0 {
		a, b := randomTerm(r, r.IntN(depth+1)), randomTerm(r, 0)
		return condition{a.text + [...]string{" = ", " != ", " < ", " <= ", " > ", " >= ", "/2 < "}[op] + b.text, func(v values) bool {
			x, y := a.value(v), b.value(v)
			return [...]bool{x == y, x != y, x < y, x <= y, x > y, x >= y, x < 2*y}[op]
		}}
	}
	a, b, op := randomCondition(r, depth-1), randomCondition(r, depth-1), r.IntN(6)
	return condition{"(" + a.text + [...]string{" & ", " & ", " & !", " | ", " => ", " <=> "}[op] + b.text + ")", func(v values) bool {
		p, q := a.holds(v), b.holds(v)
		return [...]bool{p && q, p && q, p && !q, p || q, !p || q, p == q}[op]
	}}
}

func randomModule(r *rand.Rand, index int) (commands []command, text string) {
	// The wide variables spread a state over several words.
	text = fmt.Sprintf("module m%d v%[1]d:[-1..1]; wide%[1]d:[0..1000000000];\n", index)
	for range 1 + r.IntN(30) {
		c := command{[]string{"", "a", "b"}[r.IntN(3)], randomCondition(r, 2), randomTerm(r, 1), [2]term{randomTerm(r, 1), randomTerm(r, 0)}}
		commands = append(commands, c)
		text += fmt.Sprintf("[%s] %s -> mod(%s,4)/3:(v%d'=mod(%s,3)-1) + 1-mod(%[3]s,4)/3:(v%[4]d'=mod(%[6]s,3)-1);\n",
			c.action, c.guard.text, c.coin.text, index, c.updates[0].text, c.updates[1].text)
	}
	return commands, text + "endmodule\n"
}

// step lets one module move on an action, from each of the weighted states.
func step(before map[values]*big.Rat, from values, commands []command, module int, action string) map[values]*big.Rat {
	after := map[values]*big.Rat{}
	for _, c := range commands {
		if c.action != action || !c.guard.holds(from) {
			continue
		}
		first := int64(remainder(c.coin.value(from), 4))
		for i, thirds := range []int64{first, 3 - first} {
			for to, weight := range before {
				to[module] = remainder(c.updates[i].value(from), 3) - 1
				accumulate(after, to, new(big.Rat).Mul(weight, big.NewRat(thirds, 3)))
			}
		}
	}
	return after
}

func accumulate(sums map[values]*big.Rat, at values, weight *big.Rat) {
	if sums[at] != nil {
		sums[at].Add(sums[at], weight)
	} else if weight.Sign() > 0 {
		sums[at] = new(big.Rat).Set(weight)
	}
}

func directRow(modules [4][]command, from values) string {
	stay := map[values]*big.Rat{from: big.NewRat(1, 1)}
	var moves []map[values]*big.Rat
	for module, commands := range modules {
		moves = append(moves, step(stay, from, commands, module, ""))
	}
	for _, action := range []string{"a", "b"} {
		move, used := stay, false
		for module, commands := range modules {
			if slices.ContainsFunc(commands, func(c command) bool { return c.action == action }) {
				move, used = step(move, from, commands, module, action), true
			}
		}
		if used {
			moves = append(moves, move)
		}
	}
	row, total := map[values]*big.Rat{}, new(big.Rat)
	for _, move := range moves {
		for to, weight := range move {
			accumulate(row, to, weight)
			total.Add(total, weight)
		}
	}
	if len(row) == 0 {
		return from.String() + " 1"
	}
	var edges []string
	for to, weight := range row {
		edges = append(edges, to.String()+" "+weight.Quo(weight, total).RatString())
	}
	slices.Sort(edges)
	return strings.Join(edges, "; ")
}

func TestGeneratedModelsMatchADirectReading(t *testing.T) {
	for seed := range uint64(25) {
		r := rand.New(rand.NewPCG(seed, 0))
		init, text := randomCondition(r, 3), "dtmc\n"
		var modules [4][]command
		for i := range modules {
			var module string
			modules[i], module = randomModule(r, i)
			text += module
		}
		text += "init wide0=5 & wide1=5 & wide2=5 & wide3=5 & (" + init.text + " | v0+v1+v2+v3=4) endinit"
		states, initial := map[string]values{}, []string{}
		for n := range 81 {
			v := values{n/27 - 1, n/9%3 - 1, n/3%3 - 1, n%3 - 1}
			states[v.String()] = v
			if init.holds(v) || n == 80 {
				initial = append(initial, v.String())
			}
		}
		e := mustExplore(t, text)
		wantEqual(t, e.graph.Initial(), len(initial))
		for state := range e.graph.Len() {
			if state < len(initial) {
				wantEqual(t, e.name(state), initial[state])
			}
			wantEqual(t, e.row(state), directRow(modules, states[e.name(state)]))
		}
		if t.Failed() {
			t.Fatalf("seed %d:\n%s", seed, text)
		}
	}
}
