package outcome

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
)

// NaturalOrder returns the indices of names, sorted as text in which numbers
// compare by value: -10, -2, 1.5, 10.
func NaturalOrder(names []string) []int {
	type entry struct {
		key   string
		index int
	}
	entries := make([]entry, len(names))
	var key []byte
	for i, name := range names {
		key = appendNaturalKey(key[:0], name)
		entries[i] = entry{string(key), i}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if order := strings.Compare(a.key, b.key); order != 0 {
			return order
		}
		return cmp.Compare(names[a.index], names[b.index])
	})
	order := make([]int, len(names))
	for i, entry := range entries {
		order[i] = entry.index
	}
	return order
}

func appendNaturalKey(key []byte, name string) []byte {
	for i := 0; i < len(name); {
		length := numberLength(name, i)
		if length == 0 {
			key = append(key, name[i])
			i++
			continue
		}
		value, _ := strconv.ParseFloat(name[i:i+length], 64) // too large is infinite, which sorts well
		bits := math.Float64bits(value) ^ 1<<63
		if math.Signbit(value) {
			bits = ^math.Float64bits(value)
		}
		key = binary.BigEndian.AppendUint64(append(key, '0'), bits)
		i += length
	}
	return key
}

// numberLength measures the number at text[start], in the forms that %v prints.
func numberLength(text string, start int) int {
	// after skips a mark and the digits that follow, if both are there.
	after := func(at int, mark string) int {
		rest, ok := strings.CutPrefix(text[at:], mark)
		end := 0
		for ok && end < len(rest) && '0' <= rest[end] && rest[end] <= '9' {
			end++
		}
		if end == 0 {
			return at
		}
		return at + len(mark) + end
	}
	end := after(start, "")
	if end == start && (start == 0 || strings.IndexByte(" [{(:", text[start-1]) >= 0) {
		end = after(start, "-")
	}
	if end == start {
		return 0
	}
	end = after(end, ".")
	return max(after(end, "e+"), after(end, "e-")) - start
}
