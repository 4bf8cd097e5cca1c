package chainfile

import (
	"bufio"
	"encoding/binary"
	"math/bits"
	"strconv"
)

// spill writes lines once they would fill out's buffer, which they then bypass.
// It returns what is left.
func spill(out *bufio.Writer, lines []byte) []byte {
	if len(lines) <= out.Size() {
		return lines
	}
	_, _ = out.Write(lines)
	_ = out.Flush()
	return lines[:0]
}

// appendInt writes a decimal. Files are mostly numbers of states, so up to eight
// digits are worked out at once, in the lanes of one word, first digit lowest.
func appendInt[T int | int64](line []byte, n T) []byte {
	if n <= 0 || n >= 1e8 {
		return strconv.AppendInt(line, int64(n), 10)
	}
	fours := uint64(n)/1e4 | uint64(n)%1e4<<32
	high := fours * 10486 >> 20 & 0x0000007f_0000007f // each lane / 100
	twos := high | (fours-100*high)<<16
	high = twos * 103 >> 10 & 0x000f_000f_000f_000f // each lane / 10
	digits := high | (twos-10*high)<<8
	zeros := bits.TrailingZeros64(digits) / 8
	line = binary.LittleEndian.AppendUint64(line, digits>>(8*zeros)|0x30303030_30303030)
	return line[:len(line)-zeros]
}
