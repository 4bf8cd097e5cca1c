package code

// A Growth says where the gc compiler might put the array that an append, or a
// conversion from a string, makes. That rests on inlining and escape analysis, and
// changes the capacity. The zero value stands for the heap.
type Growth uint8

// The bits of a Growth.
const (
	// Buffered is a buffer on the stack.
	Buffered Growth = 1 << iota
	// Moved is a buffer that a variable keeps until it escapes, and that is then
	// copied to the heap.
	Moved
	// Unmoved says that such a variable has not escaped yet, nor been resliced.
	Unmoved
	// Exclusive says that nothing else refers to the array appended to.
	Exclusive
	// Exact is an array of just the string's length.
	Exact
	// Constant says that the string is a constant, so the array is Exact for certain.
	Constant
)
