package load

import (
	"errors"
	"fmt"
	"go/constant"
	"strings"
	"testing"

	"github.com/odds/odds/label"
)

const server = goMod + `-- m.go --
package m

import "sync"

var (
	queue []int
	lock  sync.Mutex
)

type overflow struct{}
type List[T any] struct{ items []T }

func (l *List[T]) Push(v T, times int) { count := len(l.items); _ = count }

func admit(size int) (ok bool, err error) { return size < 2, nil }

func Serve(n int, rate float64) int {
	dropped := 0
	for i := range n { dropped += i }
	func() { i := 1; _ = i }()
	{ x := 1; _ = x }
	{ x := ""; _ = x }
	return dropped
}

func Small(n uint8) uint8 { return n }
`

func specs(t *testing.T, texts ...string) (all []label.Spec) {
	t.Helper()
	for _, text := range texts {
		spec, err := label.ParseSpec("a=" + text)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, spec)
	}
	return all
}

func TestSpecs(t *testing.T) {
	cases := [][2]string{
		{"len(queue) == 2", "func() bool"},
		{"result > 1", "func(result int) bool 0/0/0"},
		{"len(queue)", "numeric func() int"},
		{"in Serve: i > 0 && n > 1", "Serve func(n int, i int) bool 2/0/1 2/0/2"},
		{"in Serve: rate", "Serve numeric func(rate float64) float64 2/0/1"},
		{"call (*List[T]).Push: times > 1", "Push func(times int) bool 1/2/0"},
		{"call (*sync.Mutex).Lock", "Lock"},
		{"return admit: ok && result1 == nil", "admit func(ok bool, result1 error) bool 0/0/0 0/1/0"},
		{"panic overflow", "m.overflow"},
	}
	config := Config{Dir: tree(t, server), Target: ".", Call: "Serve(2, 1)"}
	for _, c := range cases {
		config.Specs = append(config.Specs, specs(t, c[0])...)
	}
	p := mustLoad(t, config)
	for i, spec := range p.Specs {
		var parts []string
		if spec.Function != nil {
			parts = append(parts, spec.Function.Name())
		}
		if spec.Numeric {
			parts = append(parts, "numeric")
		}
		if spec.Test != nil {
			contains(t, listingOf(t, p, spec.Test), "return")
			parts = append(parts, typeName(spec.Test.Signature))
		}
		if spec.Type != nil {
			parts = append(parts, typeName(spec.Type))
		}
		for _, input := range spec.Inputs {
			parts = append(parts, fmt.Sprintf("%d/%d/%d", input.Source, input.Index, len(input.Locals)))
		}
		prints(t, strings.Join(parts, " "), cases[i][1])
	}
}

func TestSpecMistakes(t *testing.T) {
	dir := tree(t, server)
	for text, want := range map[string]string{
		"call admitt":             "did you mean admit?",
		"in Serve: droped > 1":    "did you mean dropped?",
		"in Serve: x > 1":         "several variables called x",
		"call List.Push: v == 1":  "generic type T",
		"call admit: size":        "of type int, not a condition",
		"panic queue":             "not a type",
		"admit":                   "write 'call admit'",
		"len(queue) ==":           "syntax error",
		`return Serve: result<""`: "mismatched types",
	} {
		mustFail(t, Config{Dir: dir, Target: ".", Call: "Serve(2, 1)", Specs: specs(t, text)}, "'a="+text+"'", want)
	}
}

func TestVariable(t *testing.T) {
	p := mustLoad(t, Config{Dir: tree(t, server), Target: ".", Call: "Serve(2, 1)"})
	for name, want := range map[string]string{
		"queue": "[]int true 0", "m.queue": "[]int true 0", "Serve.i": "int false 2", "List.Push.count": "int false 1",
		"queu": "did you mean queue?", "dropped": "did you mean Serve.dropped?", "Serv.dropped": "did you mean Serve.dropped?",
		"Serve.x": "several variables", "List.Push.v": "generic type", "admit": "not a variable", "lock.state": "part of a variable",
	} {
		if v, err := p.Variable(name); err != nil {
			contains(t, err.Error(), want)
		} else {
			prints(t, fmt.Sprint(v.Type, v.Global != nil, len(v.Locals)), want)
		}
	}
}

func TestBind(t *testing.T) {
	dir := tree(t, server)
	n := func(value int64) []Constant { return []Constant{{"n", constant.MakeInt64(value)}} }
	for _, c := range []struct {
		call  string
		value int64
		want  string
	}{
		{"Serve(n+1, n/2.0)", 5, "*int=6 *float64=2.5"},
		{"Small(1) << n", 5, "*uint=5"},
		{"Small(n)", 256, "overflows"},
		{"Serve(n/2.0, 0)", 5, "truncated"},
		{"len(queue) / n", 0, "division by zero"},
		{"[n]int{}", 2, ""},
		{"[n]int{}", 3, ErrReload.Error()},
		{"func() int { const m = n; return m }()", 3, ErrReload.Error()},
	} {
		p := mustLoad(t, Config{Dir: dir, Target: ".", Call: c.call, Constants: n(2)})
		bindings, err := p.Bind(n(c.value))
		if err != nil && c.want != "" {
			contains(t, err.Error(), c.want)
			continue
		}
		var got []string
		for _, binding := range bindings {
			contains(t, listingOf(t, p, p.Entry), "*"+binding.Global.Name())
			got = append(got, fmt.Sprint(binding.Global.Type(), "=", binding.Value))
		}
		prints(t, strings.Join(got, " "), c.want)
		if errors.Is(err, ErrReload) {
			t.Errorf("%s: %v", c.call, err)
		}
	}
}

func TestSourceNames(t *testing.T) {
	const module = "-- go.mod --\nmodule github.com/odds/odds\n\ngo 1.26\n"
	dir := tree(t, module+`-- choice/choice.go --
package choice
func Label(string) {}
func Cost(string, float64) {}
-- m.go --
package m
import "github.com/odds/odds/choice"
func F() { choice.Label("b"); choice.Label("a" + "a"); choice.Cost("c", 1) }
`)
	for call, want := range map[string]string{"F()": "[aa b] [c] false", "func(s string) { choice.Label(s) }(``)": "[aa b] [c] true"} {
		prints(t, fmt.Sprint(mustLoad(t, Config{Dir: dir, Target: ".", Call: call}).SourceNames()), want)
	}
}
