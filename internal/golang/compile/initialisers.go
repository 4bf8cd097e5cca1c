package compile

import (
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

func isPackageInitialiser(fn *ssa.Function) bool { return fn.Synthetic == "package initializer" }

// initSteps says which step of a package's initialiser each instruction serves.
type initSteps struct {
	code.Initialisers
	stepOf  map[ssa.Instruction]int32
	opens   map[ssa.Instruction]bool
	markers map[ssa.Instruction]bool
	current int32
}

// findInitSteps returns nil unless fn initialises a package. Each step
// dominates the next, so a walk of the dominator tree meets them in order.
func findInitSteps(link Linker, fn *ssa.Function) *initSteps {
	if !isPackageInitialiser(fn) {
		return nil
	}
	steps := &initSteps{stepOf: map[ssa.Instruction]int32{}, opens: map[ssa.Instruction]bool{}, markers: map[ssa.Instruction]bool{}, current: -1}
	atEnd := map[*ssa.BasicBlock]int32{nil: -1}
	for _, block := range fn.DomPreorder() {
		step := atEnd[block.Idom()]
		for _, instr := range block.Instrs {
			variables, marker := link.Program().InitStep(instr)
			if marker || callsInitFunction(instr) {
				step = int32(len(steps.Steps))
				steps.Steps = append(steps.Steps, code.InitStep{Variables: variables})
				steps.opens[instr], steps.markers[instr] = true, marker
			}
			steps.stepOf[instr] = step
			if step >= 0 && !marker {
				steps.Steps[step].Instrs = append(steps.Steps[step].Instrs, instr)
			}
		}
		atEnd[block] = step
	}
	return steps
}

func callsInitFunction(instr ssa.Instruction) bool {
	call, ok := instr.(*ssa.Call)
	return ok && call.Call.StaticCallee() != nil && strings.HasPrefix(call.Call.StaticCallee().Name(), "init#")
}

// markInitStep notes the step that instr belongs to, and reports whether it is
// a marker, which needs no code.
func (c *compiler) markInitStep(instr ssa.Instruction) bool {
	if c.init == nil {
		return false
	}
	c.init.extend(len(c.out.Code))
	c.init.current = c.init.stepOf[instr]
	if c.init.opens[instr] {
		c.init.Steps[c.init.current].Start = int32(len(c.out.Code))
	}
	return c.init.markers[instr]
}

func (s *initSteps) extend(length int) {
	for len(s.StepOf) < length {
		s.StepOf = append(s.StepOf, s.current)
	}
}

func (c *compiler) closeInitSteps() {
	if c.init == nil {
		return
	}
	c.init.End = int32(len(c.out.Code))
	c.returnValue(code.Operand{})
	c.init.extend(len(c.out.Code))
	c.out.Init = &c.init.Initialisers
}
