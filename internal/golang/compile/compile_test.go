package compile_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/compile"
)

// A linker numbers functions from 0 in the order called, and puts every global
// at address 4096. The methods that no case needs are left out.
type linker struct {
	compile.Linker
	types     code.Types
	functions map[*ssa.Function]*code.Function
}

func (l *linker) Types() *code.Types                           { return &l.types }
func (*linker) Native(*ssa.Function) (string, bool)            { return "", false }
func (*linker) Discarding(fn *ssa.Function) *ssa.Function      { return fn }
func (*linker) Hooks(*ssa.Function) compile.Hooks              { return compile.Hooks{} }
func (*linker) Routine(string) int                             { return 0 }
func (*linker) Method(*types.Func) int                         { return 0 }
func (*linker) Global(*ssa.Global) uint64                      { return 4096 }
func (*linker) InitStep(ssa.Instruction) ([]*ssa.Global, bool) { return nil, false }
func (l *linker) Program() compile.Program                     { return l }
func (*linker) FusingProcessor() string                        { return "" }
func (*linker) InitExpressions(*ssa.Package) []ast.Expr        { return nil }

func (l *linker) Function(fn *ssa.Function) *code.Function {
	if l.functions[fn] == nil {
		l.functions[fn] = &code.Function{ID: len(l.functions), Name: fn.Name(), SSA: fn}
	}
	return l.functions[fn]
}

// compileF compiles the function f among the given declarations.
func compileF(t *testing.T, declarations string) (*code.Function, error) {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "p.go", "package p\n"+declarations, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, _, err := ssautil.BuildPackage(&types.Config{}, positions, types.NewPackage("p", "p"), []*ast.File{file}, ssa.InstantiateGenerics)
	if err != nil {
		t.Fatal(err)
	}
	fn := &code.Function{Name: "f", SSA: pkg.Func("f")}
	return fn, compile.Function(&linker{functions: map[*ssa.Function]*code.Function{}}, fn)
}

func TestGeneratedCode(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"constants are folded into instructions", `func f(x int) int { return (x + 3) * 5 }`, `
			0: r1 = r0 + 3
			1: r2 = r1 * 5
			2: return r2, 8 bytes`},
		{"narrow arithmetic wraps", `func f(x, y int8) int8 { return x * y }`, `
			0: r2 = r0 * r1
			1: r2 = int8 r2
			2: return r2, 8 bytes`},
		{"unsigned operands choose the opcode", `func f(x, y uint) uint { return x / y }`, `
			0: r2 = r0 / r1, unsigned
			1: return r2, 8 bytes`},
		{"an unused value is dropped unless it can panic", `func f(x, y int) { _ = x * y; _ = x / y }`, `
			0: r2 = r0 / r1
			1: return r0, 0 bytes`},
		{"a comparison is fused with its jump", `func f(x, y int) int { if x < y { return x }; return y }`, `
			0: if r1 <= r0 goto 2
			1: return r0, 8 bytes
			2: return r1, 8 bytes`},
		{"a loop has no needless copy or jump", `func f(n, k int) int { for n > 0 && k > 0 { n -= k; k-- }; return n }`, `
			0: r2 = r0
			1: r3 = r1
			2: if r2 < 1 goto 7
			3: if r3 < 1 goto 7
			4: r2 = r2 - r3
			5: r3 = r3 + -1
			6: goto 2
			7: return r2, 8 bytes`},
		{"a copy stays if the old value is still needed", `func f(a, b int) int { for a < 9 { a, b = a+1, a*2 }; return b }`, `
			0: r2 = r0
			1: r3 = r1
			2: if r2 >= 9 goto 7
			3: r4 = r2 + 1
			4: r3 = r2 * 2
			5: r2 = r4
			6: goto 2
			7: return r3, 8 bytes`},
		{"a field is loaded in one step", `func f(p *struct{ a int; b uint16 }) uint16 { return p.b }`, `
			0: r1 = uint16 *(r0 + 8)
			1: return r1, 8 bytes`},
		{"a slice is indexed by the size of its elements", `func f(s []int32, i int) int32 { return s[i] }`, `
			0: r4 = &r0[r3], elements of 4 bytes
			1: r5 = int32 *(r4 + 0)
			2: return r5, 8 bytes`},
		{"arguments go past the frame", `func g(a, b int) int; func f(x, y int) int { return g(y, x) }`, `
			0: arg0 = r1
			1: arg1 = r0
			2: r2 = call function 0, 8 bytes
			3: return r2, 8 bytes`},
		{"maps are native", `func f(m map[int]int, k int) int { return m[k] }`, `
			0: r2 = lookup(r0, r1)
			1: return r2, 8 bytes`},
		{"a variable is read after the calls beside it", `func g() int; func f(p *int) int { return *p + g() }`, `
			0: r1 = call function 0, 8 bytes
			1: r2 = *(r0 + 0)
			2: r3 = r2 + r1
			3: return r3, 8 bytes`},
	} {
		t.Run(test.name, func(t *testing.T) {
			fn, err := compileF(t, test.source)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := fn.String(), strings.ReplaceAll(test.want[1:], "\t", "")+"\n"; got != want {
				t.Errorf("%s\ngot\n%swant\n%s", test.source, got, want)
			}
		})
	}
}

func TestOnlyEscapingVariablesAreAllocated(t *testing.T) {
	for source, want := range map[string]int{
		`func f(x int) int { var v struct{ a, b int }; v.a = x; v.b = v.a; return v.b }`: 0,
		`func f(x int) int { var v [2]int; v[1] = x; return v[0] }`:                      0,
		`func f(x int) *int { var v struct{ a, b int }; v.a = x; return &v.b }`:          1,
		`func f(x int) func() int { return func() int { x++; return x } }`:               2,
	} {
		fn, err := compileF(t, source)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Count(fn.String(), "new("); got != want {
			t.Errorf("%s allocates %d times, want %d:\n%s", source, got, want, fn)
		}
	}
}

// Without a place to pause in each loop, no limit could stop it.
func TestEveryLoopHasASafePoint(t *testing.T) {
	fn, err := compileF(t, `func f(n int) { for i := range n { for j := i; j > 0; j-- {} }; again: goto again }`)
	if err != nil {
		t.Fatal(err)
	}
	// Without its safe instructions, the code has no cycle.
	var visit func(path []int)
	visit = func(path []int) {
		pc := path[len(path)-1]
		in := fn.Code[pc]
		switch {
		case len(path) > 1 && in.Safe || in.Op == code.Return:
		case len(path) > len(fn.Code):
			t.Fatalf("%v has no safe instruction:\n%s", path, fn)
		default:
			if in.Op.Jumps() {
				visit(append(path, int(in.A)))
			}
			if in.Op != code.Jump {
				visit(append(path, pc+1))
			}
		}
	}
	loops := 0
	for pc, in := range fn.Code {
		visit([]int{pc})
		if in.Op.Jumps() && int(in.A) <= pc {
			loops++
		}
	}
	if loops < 3 {
		t.Errorf("found %d of 3 loops:\n%s", loops, fn)
	}
}

func TestOversizedArgumentsAreAnError(t *testing.T) {
	fn, err := compileF(t, `func g([1 << 30]byte); func f(p *[1 << 30]byte) { g(*p) }`)
	if err == nil || !strings.Contains(err.Error(), "256 MiB") || fn.Code != nil {
		t.Errorf("got error %v and code\n%s", err, fn)
	}
}
