package machine

import (
	"fmt"
	"go/token"
	"math"
	"slices"
	"unsafe"

	"github.com/odds/odds/internal/golang/code"
)

// A thread is one line of execution: its calls in progress, with their registers.
// Deferred calls and the panic that is unwinding a frame are registers too.
//
// Nothing points into a thread, and it holds no more of the heap than pointers.
// So it can be put aside, and another run on the same heap.
type thread struct {
	stack  []byte
	frames []Frame
	floor  int // where the outermost frame starts

	stackTags []tag // at least as far up the stack as any is set
	lowestTag int   // those below it are zero

	panickedAt string            // for the message of a sampled run
	leftCalls  map[int]*leftCall // by the depth to which a panic has unwound
}

// A Frame is a call in progress.
type Frame struct {
	Fn   *code.Function
	PC   int // of the instruction in progress, which in a caller is the call
	base int
}

const firstFrames = 64

func newThread(maxDepth int) thread {
	return thread{stack: make([]byte, 1<<12), frames: make([]Frame, 0, min(firstFrames, maxDepth))}
}

// Frames returns the calls in progress, outermost first. They must not be changed.
func (t *thread) Frames() []Frame { return t.frames }

func (t *thread) top() *Frame { return &t.frames[len(t.frames)-1] }

func (f *Frame) Pos() token.Pos { return f.Fn.Pos[f.PC] }

// site returns where the frame at some depth stands, and so which of its slots are live.
func (t *thread) site(im *Image, depth int) *code.Site {
	return im.site(&t.frames[depth], depth+1 < len(t.frames))
}

// eachPointer visits the live pointers in the outermost count frames.
func (t *thread) eachPointer(im *Image, count int, visit func(Pointer)) {
	for depth, f := range t.frames[:count] {
		eachPointer(t.stack[f.base:], t.site(im, depth).Live, visit)
	}
}

// nextBase returns where the frame of a call would start.
func (t *thread) nextBase() int {
	if len(t.frames) == 0 {
		return t.floor
	}
	return t.top().base + t.top().Fn.FrameSize
}

// enter adds a frame for fn, which has its code.
func (t *thread) enter(fn *code.Function, im *Image) {
	base, limits := t.nextBase(), &im.Options.Limits
	if len(t.frames) == cap(t.frames) {
		im.checkDepth(2 * len(t.frames))
		t.growFrames(limits.Depth)
	}
	if base+fn.Room >= len(t.stack) {
		t.growStack(base+fn.Room+1, min(limits.Allocation, 1<<31))
	}
	t.frames = append(t.frames, Frame{Fn: fn, base: base})
}

func (t *thread) growFrames(limit int) {
	if len(t.frames) >= limit {
		refuseAtLimit(fmt.Sprintf("calls nest more than %d deep", limit), "if the recursion does end, raise the limit with --max-depth")
	}
	t.frames = append(make([]Frame, 0, min(2*len(t.frames), limit)), t.frames...)
}

func (t *thread) growStack(needed int, limit int64) {
	if int64(needed) > max(limit, int64(len(t.stack))) {
		refuseAtLimit(fmt.Sprintf("the stack of %d calls takes more than %d bytes", len(t.frames), limit),
			"if the recursion does end, raise the limit with --max-alloc")
	}
	grown := make([]byte, max(needed, len(t.stack)+min(len(t.stack), 1<<28)))
	copy(grown, t.stack)
	t.stack = grown
}

func (t *thread) stackView(at, size int) View {
	return View{t.stack[at : at+size], onStack, uint32(at)}
}

func (t *thread) register(at int32, size int) View { return t.stackView(t.top().base+int(at), size) }

func (t *thread) registersAt(base int) registers {
	return registers{unsafe.Add(unsafe.Pointer(unsafe.SliceData(t.stack)), base)}
}

// tagsAt returns the tags of some bytes of the stack, and makes room for them.
func (t *thread) tagsAt(from, to int) []tag {
	if have := len(t.stackTags); to > have {
		t.stackTags = slices.Grow(t.stackTags, to-have)[:to] // zero past the length
	}
	t.lowestTag = min(t.lowestTag, from)
	return t.stackTags[from:to]
}

// taggedPart returns the part of the stack that may have tags, and those.
func (t *thread) taggedPart() ([]byte, []tag) {
	from := min(t.lowestTag, len(t.stackTags))
	return t.stack[from:], t.stackTags[from:]
}

func (t *thread) clearTags() {
	_, tags := t.taggedPart()
	clear(tags)
	t.stackTags, t.lowestTag = t.stackTags[:0], math.MaxInt
}

// copyThread makes kept a copy of the frames and their registers, without tags.
func (t *thread) copyThread(kept *thread) {
	kept.frames, kept.stack = append(kept.frames[:0], t.frames...), append(kept.stack[:0], t.stack[:t.nextBase()]...)
}

// makeRoom lets the thread hold the calls of another.
func (t *thread) makeRoom(other *thread) {
	if cap(t.frames) < len(other.frames) {
		t.frames = make([]Frame, 0, len(other.frames))
	}
	needed := 0
	for _, f := range other.frames {
		needed = max(needed, f.base+f.Fn.Room+1)
	}
	if len(t.stack) < needed {
		t.stack = make([]byte, needed)
	}
	t.leftCalls, t.panickedAt = nil, ""
}

// rewindThread undoes all that has happened to the thread since copyThread.
func (t *thread) rewindThread(from *thread) { t.rewindFrames(from, 0) }

// rewindFrames is rewindThread for the frames from the first that may have changed.
func (t *thread) rewindFrames(from *thread, first int) {
	frames, sources, base := t.frames[:len(from.frames)], from.frames, 0
	t.frames = frames
	if first > 0 {
		base = sources[first].base
	}
	for i := first; i < len(sources); i++ {
		// Most frames keep their function, and so need no write barrier.
		f, source := &frames[i], &sources[i]
		f.PC, f.base = source.PC, source.base
		if f.Fn != source.Fn {
			f.Fn = source.Fn
		}
	}
	copy(t.stack[base:], from.stack[base:])
}
