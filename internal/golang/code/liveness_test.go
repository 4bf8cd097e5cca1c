package code

import (
	"slices"
	"testing"
)

// sumLoop adds a call's result to r1 until that reaches r0. Nothing reads r3.
func sumLoop() *Function {
	const r0, r1, r2, r3, arg0 = 0, Word, 2 * Word, 3 * Word, 4 * Word
	f := &Function{FrameSize: arg0, Code: []Instr{
		{Op: Const, A: r1},
		{Op: Move, A: r3, B: r0},
		{Op: Move, A: arg0, B: r1},
		{Op: Call, A: r2, C: Word, K: 7},
		{Op: Add, A: r1, B: r1, C: r2},
		{Op: JumpLtS, A: 2, B: r1, C: r0},
		{Op: Return, B: r1, C: Word},
	}}
	for at := 0; at < f.FrameSize; at += Word {
		f.Slots = AppendSlots(f.Slots, wordSlot, at)
	}
	return f
}

func TestDisassembly(t *testing.T) {
	const want = `0: r1 = 0
1: r3 = r0
2: arg0 = r1
3: r2 = call function 7, 8 bytes
4: r1 = r1 + r2
5: if r1 < r0 goto 2
6: return r1, 8 bytes
`
	if got := sumLoop().String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for op := range opCount {
		if op.Picture() == "" {
			t.Errorf("opcode %d has no picture", op)
		}
	}
}

func TestSitesHoldWhatIsReadLater(t *testing.T) {
	f := sumLoop()
	for _, test := range []struct {
		pc      int
		calling bool
		want    []int
	}{
		{0, false, []int{0}},
		{2, false, []int{0, 1}},
		{3, true, []int{0, 1}}, // the result is not there yet
		{4, false, []int{0, 1, 2}},
		{5, false, []int{0, 1}},
		{6, false, []int{1}},
	} {
		var got []int
		for _, slot := range f.Site(test.pc, test.calling).Live {
			got = append(got, slot.Offset/Word)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("at %d, registers %v are live, want %v", test.pc, got, test.want)
		}
	}
}
