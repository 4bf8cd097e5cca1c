package machine

import (
	"bytes"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
)

func init() {
	compare := search(call.contents, (*Machine).compareLazily,
		func(c call) { c.giveInt(bytes.Compare(c.scanned(0), c.text(1))) })
	index := search(call.contents, (*Machine).indexLazily,
		func(c call) { c.giveFound(bytes.Index(c.text(0), c.text(1))) })
	indexByte := search(call.value, (*Machine).indexLazily,
		func(c call) { c.giveFound(bytes.IndexByte(c.text(0), byte(c.word(1)))) })
	count := search(call.value, (*Machine).countLazily,
		func(c call) { c.giveInt(bytes.Count(c.scanned(0), []byte{byte(c.word(1))})) })
	define(map[string]routine{
		"concat":         concat,
		"compareStrings": compare,
		"toString":       toString,
		"fromString":     fromString,
		"nextInString":   nextInString,

		"internal/bytealg.Compare":         compare,
		"internal/bytealg.CompareString":   compare,
		"internal/bytealg.Index":           index,
		"internal/bytealg.IndexString":     index,
		"internal/bytealg.IndexByte":       indexByte,
		"internal/bytealg.IndexByteString": indexByte,
		"internal/bytealg.Count":           count,
		"internal/bytealg.CountString":     count,
		"internal/bytealg.MakeNoZero": func(c call) {
			length := c.int(0)
			if !fitsGo(c.image.byteType, length) {
				c.panicRuntime("makeslice: len out of range")
			}
			c.giveSlice(c.newElements(c.image.byteType, length))
		},
	})
}

// scanned is text, for a routine that takes time in proportion to its length.
func (c call) scanned(i int) []byte {
	text := c.text(i)
	c.fuel -= int64(len(text) / 32)
	return text
}

func (c call) giveFound(index int) {
	if index < 0 {
		c.scanned(0)
	}
	c.fuel -= int64(index / 32)
	c.giveInt(index)
}

// newElements returns a slice with the spare capacity that Go would give it.
func (c call) newElements(elem *code.Type, length int) slice {
	var room [3]int
	return c.newSlice(elem, length, c.convertedCapacities(room[:0], elem, length, c.Growth))
}

func (c call) contents(i int) view {
	s := c.slice(i)
	return c.read(s.start, s.len)
}

func concat(c call) {
	left, right := c.contents(0), c.contents(1)
	switch {
	case len(left.bytes) == 0:
		c.copy(c.result(), c.arg(1))
	case len(right.bytes) == 0:
		c.copy(c.result(), c.arg(0))
	default:
		c.giveJoined(left, right)
	}
}

func (c call) giveJoined(left, right view) {
	length := len(left.bytes) + len(right.bytes)
	start, _ := c.allocate(c.image.byteType, length)
	joined := c.writable(start, length)
	c.copy(joined, left)
	c.copy(joined.part(len(left.bytes), len(right.bytes)), right)
	c.give(uint64(start), uint64(length))
}

func toString(c call) {
	switch t := c.Args[0].Type; {
	case t.Integer():
		r := utf8.RuneError
		if word := c.word(0); word <= utf8.MaxRune {
			r = rune(word)
		}
		c.giveText(utf8.AppendRune(c.scratch[:0], r))
	case t.Elem().Kind == reflect.Uint8:
		c.giveJoined(c.contents(0), hostView(nil))
	default:
		s := c.slice(0)
		text := c.scratch[:0]
		for runes := c.load(s.start, 4*s.len); len(runes) > 0; runes = runes[4:] {
			text = utf8.AppendRune(text, rune(le.Uint32(runes)))
		}
		c.scratch = text
		c.giveText(text)
	}
}

func fromString(c call) {
	elem := c.Result.Type.Elem()
	if elem.Kind == reflect.Uint8 {
		text := c.contents(0)
		s := c.newElements(elem, len(text.bytes))
		c.copy(c.writable(s.start, s.len), text)
		c.giveSlice(s)
		return
	}
	text := stringOf(c.scanned(0))
	s := c.newElements(elem, utf8.RuneCountInString(text))
	runes := c.writable(s.start, 4*s.len).bytes[:0]
	for _, r := range text {
		runes = le.AppendUint32(runes, uint32(r))
	}
	c.giveSlice(s)
}

// nextInString advances the iterator (string, index), and gives (ok, index, rune).
func nextInString(c call) {
	iterator := c.bytes(0)
	at := intIn(iterator, 2)
	rest := intIn(iterator, 1) - at
	if rest == 0 {
		c.setZero(c.result())
		return
	}
	start := pointerIn(iterator).add(at)
	if first := c.read(start, 1); c.tagged(first) && c.lazyLess(c.image.byteType, first, hostView([]byte{utf8.RuneSelf})) {
		c.giveNext(at, 1, c.Machine.integer(first, false))
		return
	}
	r, size := rune(c.load(start, 1)[0]), 1
	if r >= utf8.RuneSelf {
		r, size = utf8.DecodeRune(c.load(start, min(rest, utf8.UTFMax)))
	}
	c.giveNext(at, size, lazy.Int(int64(r)))
}

func (c call) giveNext(at, size int, r lazy.Value) {
	putInt(c.bytes(0), 2, at+size)
	for i, word := range [...]uint64{1, uint64(at)} {
		if part, t := c.resultPart(i); t.Size > 0 {
			c.setWords(part, word)
		}
	}
	if part, t := c.resultPart(2); t.Size > 0 {
		c.setLazy(part, lazyValue{Value: r})
	}
}

// unqualified drops the package from the name of a type.
func unqualified(name string) string {
	plain, _, _ := strings.Cut(name, "[")
	return name[strings.LastIndexByte(plain, '.')+1:]
}
