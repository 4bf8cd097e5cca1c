package machine

import (
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
)

// NewElements returns a slice with the spare capacity that Go would give it.
func (c Call) NewElements(elem *code.Type, length int) Slice {
	var room [3]int
	return c.newSlice(elem, length, c.convertedCapacities(room[:0], elem, length, c.Growth))
}

func concat(c Call) {
	left, right := c.Contents(0), c.Contents(1)
	switch {
	case len(left.Bytes) == 0:
		c.GiveValue(c.Arg(1))
	case len(right.Bytes) == 0:
		c.GiveValue(c.Arg(0))
	default:
		c.giveJoined(left, right)
	}
}

func (c Call) giveJoined(left, right View) {
	length := len(left.Bytes) + len(right.Bytes)
	start, _ := c.Allocate(c.image.ByteType, length)
	joined := c.Writable(start, length)
	c.Copy(joined, left)
	c.Copy(joined.Part(len(left.Bytes), len(right.Bytes)), right)
	c.Give(uint64(start), uint64(length))
}

func toString(c Call) {
	switch t := c.Args[0].Type; {
	case t.Integer():
		r := utf8.RuneError
		if word := c.Word(0); word <= utf8.MaxRune {
			r = rune(word)
		}
		c.GiveText(utf8.AppendRune(c.scratch[:0], r))
	case t.Elem().Kind == reflect.Uint8:
		c.giveJoined(c.Contents(0), hostView(nil))
	default:
		s := c.Slice(0)
		text := c.scratch[:0]
		for runes := c.Load(s.Start, 4*s.Len); len(runes) > 0; runes = runes[4:] {
			text = utf8.AppendRune(text, rune(le.Uint32(runes)))
		}
		c.scratch = text
		c.GiveText(text)
	}
}

func fromString(c Call) {
	elem := c.Result.Type.Elem()
	if elem.Kind == reflect.Uint8 {
		text := c.Contents(0)
		s := c.NewElements(elem, len(text.Bytes))
		c.Copy(c.Writable(s.Start, s.Len), text)
		c.GiveSlice(s)
		return
	}
	text := stringOf(c.Bytes(0))
	c.Spend(len(text) / 32)
	s := c.NewElements(elem, utf8.RuneCountInString(text))
	runes := c.Writable(s.Start, 4*s.Len).Bytes[:0]
	for _, r := range text {
		runes = le.AppendUint32(runes, uint32(r))
	}
	c.GiveSlice(s)
}

// nextInString advances the iterator (string, index), and gives (ok, index, rune).
func nextInString(c Call) {
	iterator := c.concreteArg(0)
	at := intIn(iterator, 2)
	rest := intIn(iterator, 1) - at
	if rest == 0 {
		c.SetZero(c.result())
		return
	}
	start := PointerIn(iterator).Add(at)
	if first := c.Read(start, 1); c.Tagged(first) && c.LazyLess(c.image.ByteType, first, hostView([]byte{utf8.RuneSelf})) {
		c.giveNext(at, 1, c.integer(first, false))
		return
	}
	r, size := rune(c.Load(start, 1)[0]), 1
	if r >= utf8.RuneSelf {
		r, size = utf8.DecodeRune(c.Load(start, min(rest, utf8.UTFMax)))
	}
	c.giveNext(at, size, lazy.Int(int64(r)))
}

func (c Call) giveNext(at, size int, r lazy.Value) {
	putInt(c.concreteArg(0), 2, at+size)
	for i, word := range [...]uint64{1, uint64(at)} {
		if part, t := c.resultPart(i); t.Size > 0 {
			c.SetWords(part, word)
		}
	}
	if part, t := c.resultPart(2); t.Size > 0 {
		c.setLazy(part, arith.Number{Value: r})
	}
}

// unqualified drops the package from the name of a type.
func unqualified(name string) string {
	plain, _, _ := strings.Cut(name, "[")
	return name[strings.LastIndexByte(plain, '.')+1:]
}

var stringRoutines = Routines{
	"concat":       concat,
	"toString":     toString,
	"fromString":   fromString,
	"nextInString": nextInString,
}
