package reflect

import "unsafe"

// oddsCheckBound refuses a bound that the slice at header may not have room for.
func oddsCheckBound(header unsafe.Pointer, bound int)

func (v Value) oddsReslice(bound int) Value {
	if v.kind() == Slice {
		oddsCheckBound(v.ptr, bound)
	}
	return v
}

func (v Value) SetLen(n int)             { v.oddsReslice(n).original_SetLen(n) }
func (v Value) SetCap(n int)             { v.oddsReslice(n).original_SetCap(n) }
func (v Value) Slice(i, j int) Value     { return v.oddsReslice(j).original_Slice(i, j) }
func (v Value) Slice3(i, j, k int) Value { return v.oddsReslice(k).original_Slice3(i, j, k) }
