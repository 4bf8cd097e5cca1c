package chunk

const (
	shortestCut = 64
	longestCut  = 1024
	cutBits     = 7 // a cut comes after one in 2^cutBits of the bytes that allow it
	gearWindow  = 32
)

// gear has fixed, well-mixed numbers, so that every run cuts alike.
var gear = func() (table [256]uint32) {
	mix := func(word uint64) uint64 {
		word *= 0x9E3779B97F4A7C15
		return word ^ word>>32
	}
	for i := range table {
		table[i] = uint32(mix(mix(uint64(i)+1) ^ 1))
	}
	return table
}()

// firstCut returns the length of the first chunk of data.
func firstCut(data []byte) int {
	data = data[:min(len(data), longestCut)]
	var hash uint32
	for i := shortestCut - gearWindow; i < len(data); i++ {
		hash = hash<<1 + gear[data[i]]
		if hash < 1<<(32-cutBits) && i >= shortestCut {
			return i + 1
		}
	}
	return len(data)
}

// Fold overwrites the start of long data with a few bytes that stand for all of it,
// and returns those: a name, and how often it was folded.
//
// The data is cut into chunks, whose names are cut into chunks in turn, until one name
// is left. The cuts depend on the bytes just before them, so an insertion moves no other
// cut, and states share all but the chunks around their differences. This is the gear
// hash of Xia et al., "FastCDC", USENIX ATC 2016.
func (c *Cache) Fold(data []byte) []byte {
	depth := byte(0)
	for ; len(data) > NameSize; depth++ {
		names := data[:0] // which never overtake what they name
		for len(data) > 0 {
			length := firstCut(data)
			names, data = c.Name(data[:length]).Append(names), data[length:]
		}
		data = names
	}
	return append(data, depth)
}

// Unfold undoes Fold. Its result is good until the next call.
func (c *Cache) Unfold(folded []byte) []byte {
	c.unfolded = append(c.unfolded[:0], folded[:NameSize]...)
	for range folded[NameSize] {
		names := c.unfolded
		c.unfolded, c.folded = c.folded[:0], names
		for ; len(names) > 0; names = names[NameSize:] {
			c.unfolded = append(c.unfolded, c.Bytes(NameIn(names))...)
		}
	}
	return c.unfolded
}
