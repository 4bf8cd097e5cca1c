package load

import (
	"testing"

	"golang.org/x/tools/go/ssa"
)

const modelled = goMod + `
-- m.go --
package m

import "math/bits"

const (
	A = iota
	B
	C
)

type T struct{}

var x, y = bits.Len(1), F()
var typed int = F()

func init()        { x = 1 }
func F() int       { return 1 }
func G() int       { return 2 }
func (T) M() int   { return 3 }
func Id[E any](e E) E { return e }
`

func TestModelReplacesDeclarations(t *testing.T) {
	p := mustLoad(t, Config{Dir: tree(t, modelled), Call: "F()", Models: models(`
-- odds/machine/machine.go --
package machine

func Draw() int
-- example.com/m/model.go --
package m

import "odds/machine"

const B = 10

type T struct{ n int }

var x = "replaced"

func init()        {}
func F() int       { return original_F() + machine.Draw() }
func G() int
func (t *T) M() int { return t.n }
`)})
	m := p.Target
	contains(t, listingOf(t, p, m.Func("F")), "original_F()", "odds/machine.Draw()")
	contains(t, listingOf(t, p, m.Func("original_F")), "return 1")
	prints(t, m.Const("B").Value.Int64(), "10")
	prints(t, m.Const("C").Value.Int64(), "2")
	prints(t, m.Var("x").Type(), "*string")
	prints(t, len(m.Func("G").Blocks), "0")
	prints(t, m.Func("original_G") == nil && m.Func("init#2") == nil, "true")
	prints(t, p.Modelled(m.Func("init#1").Pos()), "true")
	prints(t, p.Modelled(m.Func("original_F").Pos()), "false")
	prints(t, p.Standard(mustPackage(t, p, "odds/machine").Pkg), "true")
}

func TestDeclarationsOnly(t *testing.T) {
	p := mustLoad(t, Config{Dir: tree(t, modelled), Call: "Id(F())", Models: models(
		"-- example.com/m/model.go --\n//odds:declarations-only\n\npackage m\n\nvar z = G()\n")})
	m := p.Target
	prints(t, p.Missing(m.Func("F")), "it is not modelled")
	prints(t, m.Func("init#1") == nil, "true")
	prints(t, m.Var("y").Type(), "*int")
	prints(t, stepsOf(t, p, m), "[[example.com/m.z] []]")
}

func TestDeclarationsOnlyKeepsLinesAndOriginals(t *testing.T) {
	config := Config{Dir: t.TempDir(), Target: "math/bits", Call: "0"}
	whole := mustLoad(t, config)
	config.Models = models("-- math/bits/m.go --\n//odds:declarations-only\npackage bits\nfunc Len(x uint) int { return original_Len(x) }\n")
	light := mustLoad(t, config)
	prints(t, light.Where(light.Target.Func("Rem64").Pos()), whole.Where(whole.Target.Func("Rem64").Pos()))
	contains(t, listingOf(t, light, light.Target.Func("original_Len")), "Len64(")
	prints(t, len(light.Target.Func("Len64").Blocks), "0")
	prints(t, mustPackage(t, light, "runtime").Type("Error").Name(), "Error")
}

func TestModelErrors(t *testing.T) {
	dir := tree(t, modelled)
	for text, want := range map[string]string{
		"var _ = nope":               "model:math/bits/m.go:2:9: undefined: nope",
		"func {":                     "model:math/bits/m.go:2:6: syntax error",
		"import _ \"example.com/m\"": "import cycle not allowed",
	} {
		mustFail(t, Config{Dir: dir, Call: "0", Models: models("-- math/bits/m.go --\npackage bits\n" + text)}, want)
	}
}

func TestModelOfWhatIsGone(t *testing.T) {
	config := Config{Dir: t.TempDir(), Target: "container/list", Call: "0"}
	for text, name := range map[string]string{
		"func gone() {}": "gone", "func (l *List) gone() {}": "List.gone", "var gone int": "gone", "type Gone int": "Gone",
	} {
		config.Models = models("-- container/list/m.go --\npackage list\n" + text)
		mustFail(t, config, "model:container/list/m.go:1:1: this model replaces container/list."+name+", which go1.")
	}
	config.Models = models(`
-- container/list/m.go --
package list

type oddsNew int

func (oddsNew) Any()    {}
func (l *List) OddsNew() {}
`)
	mustLoad(t, config)
}

func TestModelsVaryByRelease(t *testing.T) {
	config := Config{Dir: t.TempDir(), Target: "container/list", Call: "0"}
	release := mustLoad(t, config).loader.toolchain.release()
	file := func(name, constraint string) string {
		return "-- container/list/" + name + ".go --\n//go:build " + constraint + "\n\npackage list\n\nconst oddsFrom = `" + name + "`\n"
	}
	config.Models = models(file("older", "!"+release) + file("current", release+" && !go1.99") + file("newer", "go1.99"))
	prints(t, mustLoad(t, config).Target.Const("oddsFrom").Value.Value, `"current"`)
}

// stepsOf returns the variables of each marker in pkg's init.
func stepsOf(t *testing.T, p *Program, pkg *ssa.Package) [][]*ssa.Global {
	t.Helper()
	var steps [][]*ssa.Global
	for _, block := range pkg.Func("init").DomPreorder() {
		for _, instr := range block.Instrs {
			if variables, ok := p.InitStep(instr); ok {
				if step := instr.(*ssa.Store).Val.(*ssa.Const).Int64(); int(step) != len(steps) {
					t.Errorf("marker %d comes in place %d", step, len(steps))
				}
				steps = append(steps, variables)
			}
		}
	}
	return steps
}
