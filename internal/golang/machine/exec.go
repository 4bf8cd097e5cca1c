package machine

import (
	"unsafe"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/machine/arith"
)

// registers is the start of a frame. The compiler keeps every offset inside it.
type registers struct{ start unsafe.Pointer }

func (r registers) at(offset int32) unsafe.Pointer { return unsafe.Add(r.start, offset) }
func (r registers) int(offset int32) *int64        { return (*int64)(r.at(offset)) }
func (r registers) uint(offset int32) *uint64      { return (*uint64)(r.at(offset)) }
func (r registers) float(offset int32) *float64    { return (*float64)(r.at(offset)) }

// transfer copies small values without the call that would spill exec's registers.
func transfer(dst, src unsafe.Pointer, size int) {
	i := 0
	for ; i+code.Word <= size; i += code.Word {
		*(*uint64)(unsafe.Add(dst, i)) = *(*uint64)(unsafe.Add(src, i))
	}
	for ; i < size; i++ {
		*(*byte)(unsafe.Add(dst, i)) = *(*byte)(unsafe.Add(src, i))
	}
}

// smallValue is the most that exec moves itself.
const smallValue = 128

// instruction returns the one that lies n after in, which the compiler has made sure of.
func instruction(in *code.Instr, n int) *code.Instr {
	return (*code.Instr)(unsafe.Add(unsafe.Pointer(in), n*int(unsafe.Sizeof(*in))))
}

func distance(start, in *code.Instr) int {
	return int((uintptr(unsafe.Pointer(in)) - uintptr(unsafe.Pointer(start))) / unsafe.Sizeof(*in))
}

// exec runs until m.stop is set.
func (m *Machine) exec() {
	for m.stop == running {
		var in *code.Instr
		if m.readable == nil && m.evaluation == nil && m.rehearsal == nil {
			in = dispatch[checking](m)
		} else {
			in = dispatch[plain](m)
		}
		switch {
		case m.meter.Fuel >= 0:
			if in.Op != code.CallNative || !m.branchesAt(in) {
				m.step(in)
			}
		case m.pause(in):
			m.meter.Fuel++ // for the instruction that pause has seen
		}
	}
}

// The compiler makes a copy of dispatch for each of these, since their sizes differ. So
// a sequential program pays nothing for the accesses that are checked for races.
type (
	plain    struct{}
	checking struct{ _ byte }
)

// cannotRace reports whether a load or a store needs no check.
func (m *Machine) cannotRace(in *code.Instr, r registers) bool {
	return !in.Shared || m.unseenFrom == 0 && m.isFresh(*(*uint32)(r.at(in.B + 4)))
}

// dispatch runs instructions until the fuel runs out, or it meets one that it
// leaves to step, which is slower and knows every case. It returns that one. It
// calls nothing, so its variables stay in the processor's registers.
func dispatch[Mode plain | checking](m *Machine) *code.Instr {
	var mode Mode
	checked := unsafe.Sizeof(mode) > 0
	top := m.top()
	start, r, fuel := unsafe.SliceData(top.Fn.Code), m.registersAt(top.base), m.meter.Fuel
	in := &top.Fn.Code[top.PC]
	for ; ; in = instruction(in, 1) {
	dispatch:
		if fuel--; fuel < 0 {
			break
		}
		switch in.Op {
		case code.Const:
			*r.int(in.A) = in.K
			continue
		case code.Zero:
			if in.K == 2*code.Word || in.K == 3*code.Word { // a string, an interface or a slice
				*(*[2]uint64)(r.at(in.A)), *r.uint(in.A + int32(in.K) - code.Word) = [2]uint64{}, 0
				continue
			}
		case code.Move:
			*r.int(in.A) = *r.int(in.B)
			continue
		case code.MoveN:
			if in.K <= smallValue {
				transfer(r.at(in.A), r.at(in.B), int(in.K))
				continue
			}
		case code.ExtendS8:
			*r.int(in.A) = int64(*(*int8)(r.at(in.B)))
			continue
		case code.ExtendU8:
			*r.int(in.A) = int64(*(*uint8)(r.at(in.B)))
			continue
		case code.ExtendS16:
			*r.int(in.A) = int64(*(*int16)(r.at(in.B)))
			continue
		case code.ExtendU16:
			*r.int(in.A) = int64(*(*uint16)(r.at(in.B)))
			continue
		case code.ExtendS32:
			*r.int(in.A) = int64(*(*int32)(r.at(in.B)))
			continue
		case code.ExtendU32:
			*r.int(in.A) = int64(*(*uint32)(r.at(in.B)))
			continue

		case code.Add:
			*r.int(in.A) = *r.int(in.B) + *r.int(in.C)
			continue
		case code.Sub:
			*r.int(in.A) = *r.int(in.B) - *r.int(in.C)
			continue
		case code.Mul:
			*r.int(in.A) = *r.int(in.B) * *r.int(in.C)
			continue
		case code.DivS:
			if divisor := *r.int(in.C); divisor != 0 {
				*r.int(in.A) = *r.int(in.B) / divisor
				continue
			}
		case code.DivU:
			if divisor := *r.uint(in.C); divisor != 0 {
				*r.uint(in.A) = *r.uint(in.B) / divisor
				continue
			}
		case code.RemS:
			if divisor := *r.int(in.C); divisor != 0 {
				*r.int(in.A) = *r.int(in.B) % divisor
				continue
			}
		case code.RemU:
			if divisor := *r.uint(in.C); divisor != 0 {
				*r.uint(in.A) = *r.uint(in.B) % divisor
				continue
			}
		case code.And:
			*r.int(in.A) = *r.int(in.B) & *r.int(in.C)
			continue
		case code.Or:
			*r.int(in.A) = *r.int(in.B) | *r.int(in.C)
			continue
		case code.Xor:
			*r.int(in.A) = *r.int(in.B) ^ *r.int(in.C)
			continue
		case code.AndNot:
			*r.int(in.A) = *r.int(in.B) &^ *r.int(in.C)
			continue
		case code.Shl:
			*r.uint(in.A) = *r.uint(in.B) << *r.uint(in.C)
			continue
		case code.ShrS:
			*r.int(in.A) = *r.int(in.B) >> *r.uint(in.C)
			continue
		case code.ShrU:
			*r.uint(in.A) = *r.uint(in.B) >> *r.uint(in.C)
			continue
		case code.AddK:
			*r.int(in.A) = *r.int(in.B) + in.K
			continue
		case code.MulK:
			*r.int(in.A) = *r.int(in.B) * in.K
			continue
		case code.DivK:
			*r.int(in.A) = *r.int(in.B) / in.K
			continue
		case code.RemK:
			*r.int(in.A) = *r.int(in.B) % in.K
			continue
		case code.AndK:
			*r.int(in.A) = *r.int(in.B) & in.K
			continue
		case code.XorK:
			*r.int(in.A) = *r.int(in.B) ^ in.K
			continue
		case code.ShrSK:
			*r.int(in.A) = *r.int(in.B) >> (in.K & 63)
			continue
		case code.ShrUK:
			*r.uint(in.A) = *r.uint(in.B) >> (in.K & 63)
			continue
		case code.Eq:
			*r.uint(in.A) = arith.Truth(*r.int(in.B) == *r.int(in.C))
			continue
		case code.Ne:
			*r.uint(in.A) = arith.Truth(*r.int(in.B) != *r.int(in.C))
			continue
		case code.LtS:
			*r.uint(in.A) = arith.Truth(*r.int(in.B) < *r.int(in.C))
			continue
		case code.LeS:
			*r.uint(in.A) = arith.Truth(*r.int(in.B) <= *r.int(in.C))
			continue
		case code.LtU:
			*r.uint(in.A) = arith.Truth(*r.uint(in.B) < *r.uint(in.C))
			continue
		case code.LeU:
			*r.uint(in.A) = arith.Truth(*r.uint(in.B) <= *r.uint(in.C))
			continue

		case code.FAdd:
			*r.float(in.A) = *r.float(in.B) + *r.float(in.C)
			continue
		case code.FSub:
			*r.float(in.A) = *r.float(in.B) - *r.float(in.C)
			continue
		case code.FMul:
			*r.float(in.A) = *r.float(in.B) * *r.float(in.C)
			continue
		case code.FDiv:
			*r.float(in.A) = *r.float(in.B) / *r.float(in.C)
			continue
		case code.FNeg:
			*r.float(in.A) = -*r.float(in.B)
			continue
		case code.FEq:
			*r.uint(in.A) = arith.Truth(*r.float(in.B) == *r.float(in.C))
			continue
		case code.FLt:
			*r.uint(in.A) = arith.Truth(*r.float(in.B) < *r.float(in.C))
			continue
		case code.FLe:
			*r.uint(in.A) = arith.Truth(*r.float(in.B) <= *r.float(in.C))
			continue

		case code.Jump:
			in = instruction(start, int(in.A))
			goto dispatch
		case code.JumpEq:
			if *r.int(in.B) == *r.int(in.C) {
				in = instruction(start, int(in.A))
				goto dispatch
			}
			continue
		case code.JumpNe:
			if *r.int(in.B) != *r.int(in.C) {
				in = instruction(start, int(in.A))
				goto dispatch
			}
			continue
		case code.JumpLtS:
			if *r.int(in.B) < *r.int(in.C) {
				in = instruction(start, int(in.A))
				goto dispatch
			}
			continue
		case code.JumpLeS:
			if *r.int(in.B) <= *r.int(in.C) {
				in = instruction(start, int(in.A))
				goto dispatch
			}
			continue
		case code.JumpLtU:
			if *r.uint(in.B) < *r.uint(in.C) {
				in = instruction(start, int(in.A))
				goto dispatch
			}
			continue
		case code.JumpLeU:
			if *r.uint(in.B) <= *r.uint(in.C) {
				in = instruction(start, int(in.A))
				goto dispatch
			}
			continue
		case code.JumpEqK:
			if *r.int(in.B) == in.K {
				in = instruction(start, int(in.A))
				goto dispatch
			}
			continue
		case code.JumpNeK:
			if *r.int(in.B) != in.K {
				in = instruction(start, int(in.A))
				goto dispatch
			}
			continue
		case code.JumpLtK:
			if *r.int(in.B) < in.K {
				in = instruction(start, int(in.A))
				goto dispatch
			}
			continue
		case code.JumpGeK:
			if *r.int(in.B) >= in.K {
				in = instruction(start, int(in.A))
				goto dispatch
			}
			continue

		case code.FieldAddr:
			if p := *r.int(in.B); p != 0 {
				*r.int(in.A) = p + in.K
				continue
			}
		case code.SliceAddr:
			if i := *r.uint(in.C); i < *r.uint(in.B + code.Word) {
				*r.uint(in.A) = *r.uint(in.B) + i*uint64(in.K)
				continue
			}
		case code.ArrayAddr:
			if p := *r.int(in.B); p != 0 {
				*r.int(in.A) = p + *r.int(in.C)*in.K
				continue
			}
		case code.CheckIndex:
			if *r.uint(in.B) < uint64(in.K) {
				continue
			}
		case code.CheckShift:
			if *r.int(in.B) >= 0 {
				continue
			}
		case code.Load:
			if p := m.readAt(checked && m.cannotRace(in, r), *r.uint(in.B)+uint64(in.K), 8); p != nil {
				*r.int(in.A) = *(*int64)(p)
				continue
			}
		case code.LoadS8:
			if p := m.readAt(checked && m.cannotRace(in, r), *r.uint(in.B)+uint64(in.K), 1); p != nil {
				*r.int(in.A) = int64(*(*int8)(p))
				continue
			}
		case code.LoadU8:
			if p := m.readAt(checked && m.cannotRace(in, r), *r.uint(in.B)+uint64(in.K), 1); p != nil {
				*r.int(in.A) = int64(*(*uint8)(p))
				continue
			}
		case code.LoadS16:
			if p := m.readAt(checked && m.cannotRace(in, r), *r.uint(in.B)+uint64(in.K), 2); p != nil {
				*r.int(in.A) = int64(*(*int16)(p))
				continue
			}
		case code.LoadU16:
			if p := m.readAt(checked && m.cannotRace(in, r), *r.uint(in.B)+uint64(in.K), 2); p != nil {
				*r.int(in.A) = int64(*(*uint16)(p))
				continue
			}
		case code.LoadS32:
			if p := m.readAt(checked && m.cannotRace(in, r), *r.uint(in.B)+uint64(in.K), 4); p != nil {
				*r.int(in.A) = int64(*(*int32)(p))
				continue
			}
		case code.LoadU32:
			if p := m.readAt(checked && m.cannotRace(in, r), *r.uint(in.B)+uint64(in.K), 4); p != nil {
				*r.int(in.A) = int64(*(*uint32)(p))
				continue
			}
		case code.LoadN:
			if p := m.readAt(checked && m.cannotRace(in, r), *r.uint(in.B)+uint64(in.K), uint64(in.C)); p != nil && in.C <= smallValue {
				transfer(r.at(in.A), p, int(in.C))
				continue
			}
		case code.Store:
			if p := m.writeAt(checked && m.cannotRace(in, r), *r.uint(in.B)+uint64(in.K), 8); p != nil {
				*(*int64)(p) = *r.int(in.A)
				continue
			}
		case code.StoreN:
			if p := m.writeAt(checked && m.cannotRace(in, r), *r.uint(in.B)+uint64(in.K), uint64(in.C)); p != nil && in.C <= smallValue {
				transfer(p, r.at(in.A), int(in.C))
				continue
			}

		case code.Call:
			depth, callee := len(m.frames), m.image.functions[in.K]
			caller := &m.frames[depth-1]
			base := caller.base + caller.Fn.FrameSize
			if callee.Code != nil && base+callee.Room < len(m.stack) && depth < cap(m.frames) {
				caller.PC = distance(start, in)
				m.frames = m.frames[:depth+1]
				m.frames[depth] = Frame{Fn: callee, base: base}
				start, r = unsafe.SliceData(callee.Code), m.registersAt(base)
				in = start
				goto dispatch
			}
		case code.CallNative:
			if in.C != code.Reslices {
				break
			}
			native, s := &m.top().Fn.Natives[in.K], *(*Slice)(r.at(in.B))
			bounds, low, high := (*[2]code.Operand)(native.Args[1:]), 0, s.Len
			if bounds[0].Type != nil {
				low = int(*r.int(bounds[0].At))
			}
			if bounds[1].Type != nil {
				high = int(*r.int(bounds[1].At))
			}
			if 0 <= low && low <= high && high <= s.Cap {
				if low < s.Cap { // as in reslice
					s.Start = s.Start.Add(low * int(in.A))
				}
				result := (*Slice)(r.at(native.Result.At))
				result.Start, result.Len, result.Cap = s.Start, high-low, s.Cap-low
				continue
			}
		case code.Return:
			if depth := len(m.frames) - 1; depth > 0 && in.C <= smallValue {
				m.frames, m.snapshot.intact = m.frames[:depth], min(m.snapshot.intact, depth-1)
				caller, result := &m.frames[depth-1], r.at(in.B)
				start, r = unsafe.SliceData(caller.Fn.Code), m.registersAt(caller.base)
				in = instruction(start, caller.PC)
				if in.C == code.Word {
					*r.int(in.A) = *(*int64)(result)
				} else if in.C > 0 {
					transfer(r.at(in.A), result, int(in.C))
				}
				continue
			}
		}
		break
	}
	m.top().PC, m.meter.Fuel = distance(start, in), fuel
	return in
}
