package wire

import (
	"encoding/binary"
	"slices"

	"golang.org/x/crypto/cryptobyte"
)

// Vector joins the parts behind their length, which takes width bytes.
func Vector(width int, parts ...[]byte) []byte {
	var b cryptobyte.Builder
	add := [...]func(cryptobyte.BuilderContinuation){b.AddUint8LengthPrefixed, b.AddUint16LengthPrefixed, b.AddUint24LengthPrefixed}
	add[width-1](func(b *cryptobyte.Builder) { b.AddBytes(slices.Concat(parts...)) })
	return b.BytesOrPanic()
}

// Codes writes two bytes for each code.
func Codes[T ~uint16](codes ...T) (data []byte) {
	for _, code := range codes {
		data = binary.BigEndian.AppendUint16(data, uint16(code))
	}
	return data
}

// A parser reads fields in turn. After a mistake it gives zeros, and end reports it.
type parser struct {
	rest   cryptobyte.String
	failed bool
}

func (p *parser) bytes(n int) (data []byte) {
	p.failed = p.failed || n > 0 && !p.rest.ReadBytes(&data, n)
	return data
}

func (p *parser) number(width int) (n int) {
	for _, b := range p.bytes(width) {
		n = n<<8 | int(b)
	}
	return n
}

// vector reads at least least bytes behind their length.
func (p *parser) vector(width, least int) []byte {
	data := p.bytes(p.number(width))
	p.failed = p.failed || len(data) < least
	return data
}

// each reads the items of a vector.
func (p *parser) each(width, least int, item func(*parser)) {
	inner := parser{rest: p.vector(width, least)}
	for !inner.rest.Empty() && !inner.failed {
		item(&inner)
	}
	p.failed = p.failed || inner.failed
}

func (p *parser) end() error {
	if p.failed || !p.rest.Empty() {
		return BadSyntax
	}
	return nil
}

func readCodes[T ~uint16](p *parser, width int) (codes []T) {
	p.each(width, 2, func(p *parser) { codes = append(codes, T(p.number(2))) })
	return codes
}

// ParseCodes reads a vector of one code or more.
func ParseCodes[T ~uint16](width int, data []byte) ([]T, error) {
	p := &parser{rest: data}
	codes := readCodes[T](p, width)
	return codes, p.end()
}

// ParseCode reads one code.
func ParseCode[T ~uint16](data []byte) (T, error) {
	p := &parser{rest: data}
	code := T(p.number(2))
	return code, p.end()
}

// ParseVector reads a vector that is not empty.
func ParseVector(width int, data []byte) ([]byte, error) {
	p := &parser{rest: data}
	inner := p.vector(width, 1)
	return inner, p.end()
}
