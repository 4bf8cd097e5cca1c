package library

import (
	"bytes"
	"cmp"

	"github.com/odds/odds/internal/golang/machine"
)

// bytealgRoutines serve packages strings and bytes, and the comparison of strings. If a text
// has lazy bytes they ask about one at a time, where the host's functions would pin them all.
var bytealgRoutines = inPackage("internal/bytealg", machine.Routines{
	"Compare": compare, "CompareString": compare,
	"Index": index, "IndexString": index,
	"IndexByte": index, "IndexByteString": index,
	"Count": count, "CountString": count,
	"MakeNoZero": func(c call) {
		length := c.Int(0)
		if !machine.FitsGo(c.Image().ByteType, length) {
			machine.PanicRuntime("makeslice: len out of range")
		}
		c.GiveSlice(c.NewElements(c.Image().ByteType, length))
	},
})

// bytesPerStep is how much the host scans in the time of one instruction.
const bytesPerStep = 32

// operands returns a text, and a second text or a byte.
func operands(c call) (text, other machine.View, isLazy bool) {
	text, other = c.Contents(0), c.Value(1)
	if !c.Args[1].Type.Scalar() {
		other = c.Contents(1)
	}
	return text, other, c.Tagged(text) || c.Tagged(other)
}

func compare(c call) {
	a, b, isLazy := operands(c)
	if !isLazy {
		c.Spend(len(a.Bytes) / bytesPerStep)
		c.GiveInt(bytes.Compare(a.Bytes, b.Bytes))
		return
	}
	order := 0
	for i := 0; order == 0 && i < min(len(a.Bytes), len(b.Bytes)); i++ {
		c.Spend(1)
		switch x, y := a.Part(i, 1), b.Part(i, 1); {
		case c.EqualBytes(x, y):
		case c.LazyLess(c.Image().ByteType, x, y):
			order = -1
		default:
			order = +1
		}
	}
	c.GiveInt(cmp.Or(order, cmp.Compare(len(a.Bytes), len(b.Bytes))))
}

func index(c call) {
	text, sought, isLazy := operands(c)
	if !isLazy {
		found := bytes.Index(text.Bytes, sought.Bytes)
		if found < 0 {
			c.Spend(len(text.Bytes) / bytesPerStep)
		}
		c.Spend(found / bytesPerStep)
		c.GiveInt(found)
		return
	}
	for i := 0; i+len(sought.Bytes) <= len(text.Bytes); i++ {
		c.Spend(1)
		if c.EqualBytes(text.Part(i, len(sought.Bytes)), sought) {
			c.GiveInt(i)
			return
		}
	}
	c.GiveInt(-1)
}

func count(c call) {
	text, sought, isLazy := operands(c)
	if !isLazy {
		c.Spend(len(text.Bytes) / bytesPerStep)
		c.GiveInt(bytes.Count(text.Bytes, sought.Bytes))
		return
	}
	found := 0
	for i := range text.Bytes {
		c.Spend(1)
		if c.EqualBytes(text.Part(i, 1), sought) {
			found++
		}
	}
	c.GiveInt(found)
}
