package modules

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/logic/eval"
	"github.com/odds/odds/internal/logic/expr"
	"github.com/odds/odds/internal/logic/source"
)

// A layout packs variables into words, none across two. A state is those words
// in little-endian order, less the unused bytes of the last.
type layout struct {
	variables    []*eval.Variable
	words, bytes int
}

func (b *binder) variable(d *declared) (v *eval.Variable, start int64, err error) {
	v = &eval.Variable{Name: d.name, Index: d.index, Type: eval.Int}
	evaluate := func(e *expr.Expr, what string) int64 {
		if err != nil {
			return 0
		}
		var node *eval.Node
		if node, err = b.value(e, d.owner, v.Type, what+" of "+d.name); err != nil {
			return 0
		}
		return node.Int(nil)
	}
	switch d.syntax.Type {
	case "bool":
		v.Type, v.High = eval.Bool, 1
	case "int":
		v.Low, v.High = math.MinInt32, math.MaxInt32
	default:
		v.Low, v.High = evaluate(d.syntax.Low, "the lower bound"), evaluate(d.syntax.High, "the upper bound")
		start = v.Low
	}
	if d.syntax.Init != nil {
		start = evaluate(d.syntax.Init, "the initial value")
	}
	switch line := source.LineAt(d.syntax.Pos); {
	case err != nil:
	case d.syntax.Init != nil && b.model.init != nil:
		err = line.Errorf("%s has an initial value, though the model has init ... endinit", d.name)
	case v.Low > v.High:
		err = line.Errorf("the range of %s, [%d..%d], is empty", d.name, v.Low, v.High)
	case start < v.Low || start > v.High:
		err = line.Errorf("the initial value %d of %s is outside [%d..%d]", start, d.name, v.Low, v.High)
	}
	return v, start, err
}

// pack fills each word with the widest variables that still fit.
func pack(variables []*eval.Variable) layout {
	var byWidth [33][]*eval.Variable
	for _, v := range variables {
		width := bits.Len64(uint64(v.High - v.Low))
		v.Mask = 1<<width - 1
		byWidth[width] = append(byWidth[width], v)
	}
	l := layout{variables: variables}
	for waiting := len(variables) - len(byWidth[0]); l.words == 0 || waiting > 0; l.words++ {
		used := 0
		for width := len(byWidth) - 1; width > 0; width-- {
			for ; len(byWidth[width]) > 0 && used+width <= 64; used += width {
				v := byWidth[width][0]
				v.Word, v.Shift = l.words, uint8(used)
				byWidth[width], waiting = byWidth[width][1:], waiting-1
			}
		}
		l.bytes = 8*l.words + max(1, (used+7)/8)
	}
	return l
}

func (l *layout) decode(words []uint64, state []byte) {
	last := l.words - 1
	for i := range last {
		words[i] = binary.LittleEndian.Uint64(state[8*i:])
	}
	var word uint64
	for i, b := range state[8*last:] {
		word |= uint64(b) << (8 * i & 63)
	}
	words[last] = word
}

// encode needs 8 bytes of buffer for each word.
func (l *layout) encode(buffer []byte, words []uint64) []byte {
	for i, word := range words {
		binary.LittleEndian.PutUint64(buffer[8*i:], word)
	}
	return buffer[:l.bytes]
}

func (l *layout) describe(words []uint64) string {
	parts := make([]string, len(l.variables))
	for i, v := range l.variables {
		value := strconv.FormatInt(v.Get(words), 10)
		if v.Type == eval.Bool {
			value = strconv.FormatBool(value == "1")
		}
		parts[i] = v.Name + "=" + value
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func sortedByIndex(variables []*eval.Variable) []*eval.Variable {
	return slices.SortedFunc(slices.Values(variables), func(a, b *eval.Variable) int { return cmp.Compare(a.Index, b.Index) })
}
