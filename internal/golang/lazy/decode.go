package lazy

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"

	"github.com/odds/odds/internal/num/rational"
)

// A Decoder reads back what an Encoder wrote, in the same order. It trusts its
// input. The zero Decoder is ready for Reset.
type Decoder struct {
	// Handle is the inverse of [Encoder.Handle].
	Handle func(buf []byte) (handle uint64, rest []byte)

	space *Space
	ids   []variableID // by number
	// large remembers the large Numbers met, since the same few recur in every state.
	large map[string]Number
}

const maxRememberedNumbers = 1024

// Reset resets s, and begins to read a state into it.
func (d *Decoder) Reset(s *Space) {
	s.Reset()
	d.space, d.ids = s, d.ids[:0]
}

// Value reads one Value from the front of buf.
func (d *Decoder) Value(buf []byte) (v Value, rest []byte) {
	n, buf := readUvarint(buf)
	v.constant, buf = d.number(buf)
	if n == 0 {
		return v, buf
	}
	v.terms = d.space.allocate(int(n))[:n]
	for i := range v.terms {
		t := &v.terms[i]
		t.coefficient, buf = d.number(buf)
		t.id, buf = d.variable(buf)
	}
	sortByID(v.terms)
	return v, buf
}

func (d *Decoder) variable(buf []byte) (id variableID, rest []byte) {
	tag, buf := readUvarint(buf)
	if tag >= firstReference {
		return d.ids[tag-firstReference], buf
	}
	s := d.space
	var n Number
	switch k := kind(tag & kindMask); k {
	case floorAtom, modAtom:
		var argument Value
		argument, buf = d.Value(buf)
		if k == modAtom {
			n, buf = d.number(buf)
		}
		id = s.newAtom(k, argument, n)
	case functionAtom:
		var argument Value
		var operation uint64
		var hi Number
		argument, buf = d.Value(buf)
		operation, buf = readUvarint(buf)
		n, buf = d.number(buf)
		hi, buf = d.number(buf)
		id = s.newFunction(operation, argument, n, hi)
	case stepAtom:
		id, buf = d.step(buf)
	case unknownVariable:
		var name uint64
		n, buf = d.number(buf)
		name, buf = readUvarint(buf)
		id = s.newUnknown(Name(name), n)
		n, buf = d.number(buf)
		if tag&sampledFlag != 0 {
			s.setSample(id, n)
		}
	case realDraw:
		n, buf = d.number(buf)
		id = s.newReal(n)
	case addressVariable:
		n, buf = d.number(buf)
		id = s.newAddress(n)
		d.ids = append(d.ids, id)
		x := s.variables[id]
		x.handle, buf = d.Handle(buf)
		s.addresses[x.handle] = id
		return id, buf
	default:
		var family Family
		n, buf = d.number(buf)
		family, buf = d.family(buf)
		id = s.newInteger(n, family, tag&fusedFlag != 0)
	}
	x := s.variables[id]
	x.seeded, x.margins = tag&seededFlag != 0, margins{}
	if x.kind <= realDraw && tag&marginsFlag != 0 {
		for _, margin := range [...]*int64{&x.margins.low, &x.margins.high, &x.margins.negligible} {
			var count uint64
			count, buf = readUvarint(buf)
			*margin = int64(count)
		}
	}
	d.ids = append(d.ids, id)
	return id, buf
}

func (d *Decoder) step(buf []byte) (variableID, []byte) {
	const sizes = 32 | 64
	operand, buf := d.Value(buf)
	op := operation{kind: stepKind(buf[0]), constantBits: buf[1] & sizes, bits: buf[1] << 2 & sizes}
	constant, buf := readUvarint(buf[2:])
	op.constant = math.Float64frombits(bits.ReverseBytes64(constant))
	if op.kind != noiseStep {
		return d.space.newStep(op, operand), buf
	}
	lo, buf := d.number(buf)
	hi, buf := d.number(buf)
	return d.space.newNoise(operand, op.constant, lo, hi), buf
}

func (d *Decoder) family(buf []byte) (Family, []byte) {
	code, buf := readUvarint(buf)
	family := Family(code / 2)
	d.space.lastFamily = max(d.space.lastFamily, family)
	if code%2 == 1 {
		d.space.focus = family
	}
	return family, buf
}

func (d *Decoder) number(buf []byte) (Number, []byte) {
	head, rest := readUvarint(buf)
	tag, payload := head&(1<<numberTagBits-1), head>>numberTagBits
	switch tag {
	case inlineInteger:
		return rational.FromLowestTerms(int64(payload>>1)^-int64(payload&1), 1), rest
	case smallFraction:
		num, i := binary.Varint(rest)
		denLessOne, j := binary.Varint(rest[i:])
		return rational.FromLowestTerms(num, denLessOne+1), rest[i+j:]
	}
	num := rest[:payload]
	denLength, rest := readUvarint(rest[payload:])
	den, rest := rest[:denLength], rest[denLength:]
	key := buf[:len(buf)-len(rest)]
	x, ok := d.large[string(key)]
	if !ok {
		x = rational.FromRat(new(big.Rat).SetFrac(new(big.Int).SetBytes(num), new(big.Int).SetBytes(den)))
		if tag == largeNegative {
			x = x.Neg()
		}
		if d.large == nil || len(d.large) >= maxRememberedNumbers {
			d.large = map[string]Number{}
		}
		d.large[string(key)] = x
	}
	return x, rest
}

func readUvarint(buf []byte) (uint64, []byte) {
	if buf[0] < 0x80 {
		return uint64(buf[0]), buf[1:]
	}
	n, size := binary.Uvarint(buf)
	return n, buf[size:]
}
