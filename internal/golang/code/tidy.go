package code

import (
	"go/token"
	"slices"
)

// Tidy takes needless copies and jumps out of finished code, which would be a fifth of all that runs.
// It keeps each instruction that is Safe.
func (f *Function) Tidy() {
	if f.Init != nil { // whose steps are ranges of instructions
		return
	}
	t := tidier{Function: f, dropped: make([]bool, len(f.Code)), isTarget: make([]bool, len(f.Code))}
	for _, in := range f.Code {
		if in.Op.Jumps() {
			t.isTarget[in.A] = true
		}
	}
	t.dropCopies()
	t.layOut()
}

type tidier struct {
	*Function
	dropped, isTarget []bool // by instruction
}

// dropCopies turns x = a + b; y = x into y = a + b, if nothing else uses x.
func (t *tidier) dropCopies() {
	mentions := t.countMentions()
	for pc, move := range t.Code {
		if move.Op != Move || move.Safe || int(move.A) >= t.FrameSize || move.B%Word != 0 || mentions[int(move.B)] != 2 {
			continue
		}
		if def := t.definitionFor(pc); def >= 0 {
			t.Code[def].A, t.dropped[pc] = move.A, true
		}
	}
}

// countMentions counts how often each register that is copied is read or written.
func (t *tidier) countMentions() map[int]int {
	var copied []int
	for _, in := range t.Code {
		if in.Op == Move {
			copied = append(copied, int(in.B))
		}
	}
	slices.Sort(copied)
	copied = slices.Compact(copied)
	mentions := map[int]int{}
	var regions []region
	for pc := range t.Code {
		regions = t.regionsAt(pc, regions[:0])
		for _, r := range regions {
			i, _ := slices.BinarySearch(copied, r.at-Word+1)
			for ; i < len(copied) && r.overlapsWord(copied[i]); i++ {
				mentions[copied[i]]++
			}
		}
	}
	return mentions
}

// regionsAt appends all that an instruction reads or writes.
func (t *tidier) regionsAt(pc int, regions []region) []region {
	regions, written := t.effects(pc, regions)
	return append(regions, written)
}

func (r region) overlapsWord(at int) bool { return r.size > 0 && r.at < at+Word && at < r.at+r.size }

// definitionFor returns the arithmetic whose result a Move copies, if that could as well write to the
// Move's destination. Otherwise it returns -1.
func (t *tidier) definitionFor(move int) int {
	const farthest = 8
	from, to := t.Code[move].B, int(t.Code[move].A)
	var room [3]region
	for pc := move - 1; pc >= max(0, move-farthest) && !t.isTarget[pc+1]; pc-- {
		in := t.Code[pc]
		isArithmetic, mayPanic := Add <= in.Op && in.Op <= ShrUK, DivS <= in.Op && in.Op <= RemU
		switch {
		case isArithmetic && in.A == from:
			return pc
		case !isArithmetic && in.Op != Move || mayPanic:
			return -1
		case slices.ContainsFunc(t.regionsAt(pc, room[:0]), func(r region) bool { return r.overlapsWord(to) }):
			return -1
		}
	}
	return -1
}

// landing returns the first instruction from pc on that does something.
func (t *tidier) landing(pc int) int {
	for {
		switch in := &t.Code[pc]; {
		case t.dropped[pc]:
			pc++
		case in.Op == Jump && !in.Safe: // every cycle has one that is
			pc = int(in.A)
		default:
			return pc
		}
	}
}

// next returns the instructions that may follow one, with the one that had better come next last.
func (t *tidier) next(pc int) []int {
	next := t.successors(pc)
	if len(next) == 2 && t.Code[pc+1].Op == Jump && t.Code[pc].Op != CallDeferred {
		slices.Reverse(next)
	}
	for i := range next {
		next[i] = t.landing(next[i])
	}
	return next
}

// roots returns where a call starts, where it goes on once it has recovered, and where it unwinds, which must come last.
func (t *tidier) roots() []int {
	roots := []int{0}
	if t.Defers == nil {
		return roots
	}
	for _, in := range t.Code[t.Defers.Unwind:] {
		if in.Op.Jumps() && in.A < t.Defers.Unwind {
			roots = append(roots, t.landing(int(in.A)))
		}
	}
	return append(roots, int(t.Defers.Unwind))
}

// order returns the instructions that can run, in reverse postorder. That is much the order of the source.
func (t *tidier) order() (order []int) {
	type visit struct {
		pc   int
		next []int
	}
	seen := make([]bool, len(t.Code))
	for _, root := range t.roots() {
		first := len(order)
		for path := []visit{{-1, []int{root}}}; ; {
			if v := &path[len(path)-1]; len(v.next) > 0 {
				pc := v.next[0]
				v.next = v.next[1:]
				if !seen[pc] {
					seen[pc], path = true, append(path, visit{pc, t.next(pc)})
				}
			} else if v.pc >= 0 {
				order, path = append(order, v.pc), path[:len(path)-1]
			} else {
				break
			}
		}
		slices.Reverse(order[first:])
	}
	return order
}

// layOut rewrites the code in its new order, with a jump only where one is needed.
func (t *tidier) layOut() {
	var (
		code    []Instr
		pos     []token.Pos
		updates []Update
	)
	emit := func(in Instr, from int) {
		code, pos = append(code, in), append(pos, t.Pos[from])
		if t.Updates != nil {
			updates = append(updates, t.UpdateAt(from))
		}
	}
	order, place := t.order(), slices.Repeat([]int32{-1}, len(t.Code))
	for i, pc := range order {
		in, follows := t.Code[pc], -1
		if i+1 < len(order) {
			follows = order[i+1]
		}
		if in.Op.Jumps() {
			in.A = int32(t.landing(int(in.A)))
		}
		onward := follows
		if slices.Contains(t.successors(pc), pc+1) && in.Op != Jump {
			onward = t.landing(pc + 1)
		}
		if opposite, ok := in.inverted(); ok && int(in.A) == follows {
			opposite.A = int32(onward)
			in, onward = opposite, follows
		}
		place[pc] = int32(len(code))
		emit(in, pc)
		if onward != follows {
			emit(Instr{Op: Jump, A: int32(onward)}, pc)
		}
	}
	for pc := range code {
		if code[pc].Op.Jumps() {
			code[pc].A = place[code[pc].A]
		}
	}
	t.renumber(place)
	t.Code, t.Pos, t.Updates = code, pos, updates
}

// renumber brings up to date what refers to instructions. Those of the prologue keep their places.
func (t *tidier) renumber(place []int32) {
	if t.Defers == nil {
		return
	}
	t.Defers.Unwind = place[t.Defers.Unwind]
	for i, pc := range t.Defers.Armed {
		t.Defers.Armed[i] = place[pc]
	}
	t.Defers.Armed = slices.DeleteFunc(t.Defers.Armed, func(pc int32) bool { return pc < 0 })
}

var opposites = map[Op]Op{
	JumpEq: JumpNe, JumpNe: JumpEq, JumpEqK: JumpNeK, JumpNeK: JumpEqK, JumpLtK: JumpGeK, JumpGeK: JumpLtK,
	JumpLtS: JumpLeS, JumpLeS: JumpLtS, JumpLtU: JumpLeU, JumpLeU: JumpLtU,
}

// inverted returns the jump that is taken when this one is not, if there is one.
func (in Instr) inverted() (_ Instr, ok bool) {
	if !in.Op.Jumps() {
		return in, false
	}
	if JumpLtS <= in.Op && in.Op <= JumpLeU {
		in.B, in.C = in.C, in.B
	}
	in.Op, ok = opposites[in.Op]
	return in, ok
}
