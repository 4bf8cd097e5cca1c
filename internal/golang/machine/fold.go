package machine

// A state that is long, whatever its shape, is folded: cut into chunks, whose
// names are cut into chunks in turn, until one name is left. The cuts depend on
// the bytes just before them, so an insertion moves no other cut, and states
// share all but the chunks around their differences. This is the gear hash of
// Xia et al., "FastCDC", USENIX ATC 2016.
const (
	foldedFrom   = 1024 // bytes of a machine's contents
	shortestFold = 64
	longestFold  = 1024
	foldBits     = 7 // a cut comes after one in 2^foldBits of the bytes that allow it
	gearWindow   = 32
)

var gear = func() (table [256]uint32) {
	for i := range table {
		table[i] = uint32(mix(mix(0, uint64(i)+1), 1))
	}
	return table
}()

// firstCut returns the length of the first chunk of data.
func firstCut(data []byte) int {
	data = data[:min(len(data), longestFold)]
	var hash uint32
	for i := shortestFold - gearWindow; i < len(data); i++ {
		hash = hash<<1 + gear[data[i]]
		if hash < 1<<(32-foldBits) && i >= shortestFold {
			return i + 1
		}
	}
	return len(data)
}

// fold replaces the contents of the state at buf[start:], if they are long, with
// a name and how often they were folded.
func (m *Machine) fold(buf []byte, start int) []byte {
	_, contents := takeField(buf[start+1:])
	if len(contents) < foldedFrom {
		return buf
	}
	buf[start] |= savedFolded
	head, depth := len(buf)-len(contents), byte(0)
	for ; len(contents) > chunkName; depth++ {
		names := contents[:0] // which never overtake what they name
		for len(contents) > 0 {
			length := firstCut(contents)
			names, contents = appendChunk(names, m.chunkOf(contents[:length])), contents[length:]
		}
		contents = names
	}
	return append(buf[:head+chunkName], depth)
}

// unfold makes the contents of a folded state the input.
func (d *decoder) unfold() {
	name, depth := d.take(chunkName), d.take(1)[0]
	d.unfolded = append(d.unfolded[:0], name...)
	for range depth {
		names := d.unfolded
		d.unfolded, d.folded = d.folded[:0], names
		for ; len(names) > 0; names = names[chunkName:] {
			d.unfolded = append(d.unfolded, d.m.image.chunks.bytes(chunk(le.Uint32(names)))...)
		}
	}
	d.read(d.unfolded)
}
