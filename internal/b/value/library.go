package value

import (
	"math/big"
	"regexp"
	"strings"
	"unicode/utf8"
)

// The operators in this file are the external functions of ProB's libraries.

// Choose returns the least element of a set, in the order of [Compare].
func Choose(set Value) Value {
	if ranges := RangesOf(set); ranges != nil && set.Finite() {
		return Min(set)
	}
	return nonEmpty(set.Items(), "set")[0]
}

// Greatest returns the greatest element of a set, in the order of [Compare].
func Greatest(set Value) Value {
	items := nonEmpty(set.Items(), "set")
	return items[len(items)-1]
}

// Sort returns the sequence of the elements of a set, in the order of [Compare].
func Sort(set Value) Value { return SequenceOf(append([]Value(nil), set.Items()...)) }

// Components returns the strongly connected components of a relation.
func Components(relation Value, meter Meter) Value {
	forwards := Closure(Sorted(relation.Items()), meter)
	backwards := Inverse(forwards)
	return mapped(Union(Dom(forwards), Ran(forwards)), func(v Value) Value {
		return Union(SetOf(v), Intersection(ImagesOf(forwards, v), ImagesOf(backwards, v)))
	})
}

// Abs returns the absolute value of an integer.
func Abs(n Value) Value { return FromBig(new(big.Int).Abs(n.Big())) }

// GCD returns the greatest common divisor.
func GCD(a, b Value) Value { return FromBig(new(big.Int).GCD(nil, nil, a.Big(), b.Big())) }

// Asserted returns v if a condition is TRUE, and is otherwise undefined.
func Asserted(condition, message, v Value) Value {
	if condition != Bool(true) {
		Fail(Undefined, "%q", message.Text())
	}
	return v
}

const maxStringBytes = 1 << 24

// JoinStrings returns one string after another.
func JoinStrings(a, b Value) Value {
	if len(a.Text())+len(b.Text()) > maxStringBytes {
		Fail(TooLarge, "a string has more than %d bytes", maxStringBytes)
	}
	return String(a.Text() + b.Text())
}

// StringLength counts the characters of a string.
func StringLength(s Value) Value { return Int(int64(utf8.RuneCountInString(s.Text()))) }

// SplitString returns the sequence of the parts between separators.
func SplitString(s, separator Value) Value {
	if separator.Text() == "" {
		Fail(TooLarge, "an empty separator is not supported")
	}
	return stringSequence(strings.Split(s.Text(), separator.Text()))
}

// Characters returns a sequence with a string for each character.
func Characters(s Value) Value { return stringSequence(strings.Split(s.Text(), "")) }

func stringSequence(texts []string) Value {
	items := make([]Value, len(texts))
	for i, text := range texts {
		items[i] = String(text)
	}
	return SequenceOf(items)
}

var decimal = regexp.MustCompile(`^[-+]?[0-9]+$`)

// IsInteger returns whether a string is an integer in decimal.
func IsInteger(s Value) Value { return Bool(decimal.MatchString(s.Text())) }

// ParseInteger returns the integer that a string has in decimal.
func ParseInteger(s Value) Value {
	checkBits(3 * float64(len(s.Text())))
	n, ok := new(big.Int).SetString(s.Text(), 10)
	if !ok {
		Fail(Undefined, "the string is not an integer")
	}
	return FromBig(n)
}

// FormatInteger returns an integer in decimal.
func FormatInteger(n Value) Value { return String(n.Big().String()) }
