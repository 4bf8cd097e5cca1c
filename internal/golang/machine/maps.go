package machine

import (
	"math/bits"
	"reflect"
	"slices"

	"github.com/odds/odds/internal/golang/code"
)

// A table is a map as the machine sees it. Its entries lie in order of
// insertion, and a deleted one stays as a gap until the array is full.
type table struct {
	*Machine
	typ, entry  *code.Type
	header      pointer
	count, used int
	entries     pointer
}

// mapIndex is a hash table of positions in an array of entries. It is a cache:
// no part of a state, and built again when it is missing.
type mapIndex struct {
	positions []int32 // plus one, so that zero is empty
	covered   int     // how many entries have been added
}

// maxScanned is the most entries that are searched without an index.
const maxScanned = 8

func (m *Machine) table(t *code.Type, header pointer) table {
	tb := table{Machine: m, typ: t, entry: t.Entry(), header: header}
	if header != 0 {
		tb.readHeader(m.read(header, 3*code.Word).bytes)
	}
	return tb
}

func (tb *table) readHeader(fields []byte) {
	tb.count, tb.used, tb.entries = intIn(fields, 0), intIn(fields, 1), pointer(intIn(fields, 2))
}

func (tb *table) commit() {
	tb.setWords(tb.writable(tb.header, 3*code.Word), uint64(tb.count), uint64(tb.used), uint64(tb.entries))
}

func (tb *table) at(i int) view         { return tb.read(tb.entries.add(i*tb.entry.Size), tb.entry.Size) }
func (tb *table) key(entry view) view   { return entry.part(0, tb.entry.Fields[0].Type.Size) }
func (tb *table) flag(entry view) *byte { return &entry.bytes[tb.entry.Fields[2].Offset] }
func (tb *table) value(entry view) view {
	return entry.part(tb.entry.Fields[1].Offset, tb.entry.Fields[1].Type.Size)
}

// find returns the position of key, or -1.
func (tb *table) find(key view) int {
	keyType := tb.typ.Key()
	hash := tb.hash(0, keyType, key, 0)
	holds := func(i int) bool {
		entry := tb.at(i)
		return *tb.flag(entry) != 0 && tb.equal(keyType, tb.key(entry), key, 0)
	}
	if tb.used <= maxScanned {
		for i := range tb.used {
			if holds(i) {
				return i
			}
		}
		return -1
	}
	positions := tb.index()
	for slot := int(hash) & (len(positions) - 1); positions[slot] != 0; slot = (slot + 1) & (len(positions) - 1) {
		if i := int(positions[slot]) - 1; holds(i) {
			return i
		}
	}
	return -1
}

func (tb *table) capacity() int {
	if tb.entries == 0 {
		return 0
	}
	tb.read(tb.entries, 1)
	return int(tb.objects[tb.entries.id()].readable) / tb.entry.Size
}

// index brings the index up to date.
func (tb *table) index() []int32 {
	capacity := tb.capacity()
	index := &tb.extraOf(tb.entries.id()).index
	if index.positions == nil {
		index.positions = words[int32](tb.Machine, tb.entries.id(), 2<<bits.Len(uint(capacity-1)))
	}
	// Whether an index is at hand depends on earlier states, so it costs no steps.
	mask, keyType, fuel := len(index.positions)-1, tb.typ.Key(), tb.fuel
	for ; index.covered < tb.used; index.covered++ {
		entry := tb.at(index.covered)
		key := tb.key(entry)
		if *tb.flag(entry) == 0 || keyType.Floats && !tb.equal(keyType, key, key, 0) {
			continue // nothing will find it, and NaNs would all share one slot
		}
		slot := int(tb.hash(0, keyType, key, 0)) & mask
		for index.positions[slot] != 0 {
			slot = (slot + 1) & mask
		}
		index.positions[slot] = int32(index.covered + 1)
	}
	tb.fuel = fuel
	return index.positions
}

// rebuild moves the entries to a new array, without the gaps.
func (tb *table) rebuild(capacity int) {
	entries, _ := tb.allocate(tb.entry, capacity)
	kept := 0
	for i := range tb.used {
		if entry := tb.at(i); *tb.flag(entry) != 0 {
			tb.copy(tb.writable(entries.add(kept*tb.entry.Size), tb.entry.Size), entry)
			kept++
		}
	}
	tb.entries, tb.used = entries, kept
	tb.commit()
}

// own keeps static entries unchanged, so that only the header can differ from the image.
func (tb *table) own() {
	if tb.entries.static() && !tb.permanent {
		tb.rebuild(tb.count + tb.count/4 + 1)
	}
}

func (tb *table) writableAt(i int) view {
	return tb.writable(tb.entries.add(i*tb.entry.Size), tb.entry.Size)
}

func (tb *table) set(key, value view) {
	if tb.header == 0 {
		tb.panicPlain("assignment to entry in nil map")
	}
	tb.own()
	i := tb.find(key)
	if i < 0 {
		if tb.used == tb.capacity() {
			tb.rebuild(max(4, 2*tb.count))
		}
		i = tb.used
		tb.used++
		tb.count++
		tb.commit()
	}
	entry := tb.writableAt(i)
	tb.copy(tb.key(entry), key)
	tb.copy(tb.value(entry), value)
	*tb.flag(entry) = 1
}

func (tb *table) remove(key view) {
	if tb.find(key) < 0 {
		return
	}
	tb.own()
	tb.setZero(tb.writableAt(tb.find(key)))
	tb.count--
	tb.commit()
	if tb.used > 4*tb.count+maxScanned {
		tb.rebuild(max(4, 2*tb.count))
	}
}

func (m *Machine) clearMap(header pointer) {
	if header != 0 {
		m.setZero(m.writable(header, 3*code.Word))
	}
}

// sorted appends the positions of the entries in ascending order of key. Keys
// that have no order follow, in order of insertion.
func (tb *table) sorted(positions []int32) []int32 {
	all, keyType := tb.read(tb.entries, tb.used*tb.entry.Size).bytes, tb.typ.Key()
	key := func(i int32) []byte { return all[int(i)*tb.entry.Size:][:keyType.Size] }
	alwaysOrdered := keyType.Kind == reflect.String || !keyType.Pointers && !keyType.Floats
	var unordered []int32
	for i := range int32(tb.used) {
		switch {
		case all[int(i)*tb.entry.Size+tb.entry.Fields[2].Offset] == 0:
		case alwaysOrdered || tb.ordered(keyType, key(i)):
			positions = append(positions, i)
		default:
			unordered = append(unordered, i)
		}
	}
	slices.SortFunc(positions, func(i, j int32) int { return tb.compare(keyType, key(i), key(j)) })
	return append(positions, unordered...)
}

// snapshot returns the entries that a range loop will visit. They hold a value
// only if their key cannot be looked up again.
func (tb *table) snapshot() slice {
	positions := tb.sorted(nil)
	if tb.image.options.DescendingMaps {
		slices.Reverse(positions)
	}
	if len(positions) > 1 {
		tb.noteMapRange()
	}
	tb.fuel -= int64(4 * len(positions))
	start, _ := tb.allocate(tb.entry, len(positions))
	for i, position := range positions {
		entry := tb.at(int(position))
		if key := tb.key(entry); tb.equal(tb.typ.Key(), key, key, 0) {
			entry = key
		}
		tb.copy(tb.writable(start.add(i*tb.entry.Size), tb.entry.Size), entry)
	}
	return slice{start, len(positions), len(positions)}
}

// next returns the first entry of pending that is still in the map, and the rest.
func (tb *table) next(pending slice) (entry view, rest slice, ok bool) {
	for pending.len > 0 && tb.count > 0 {
		entry = tb.read(pending.start, tb.entry.Size)
		pending = slice{pending.start.add(tb.entry.Size), pending.len - 1, pending.len - 1}
		if *tb.flag(entry) != 0 {
			return entry, pending, true
		}
		if i := tb.find(tb.key(entry)); i >= 0 {
			return tb.at(i), pending, true
		}
	}
	if tb.count > 1 { // it may have had one entry at the start, and Go may visit those added since
		tb.noteMapRange()
	}
	return view{}, slice{}, false
}

func (c call) tableArg() table { return c.table(c.Args[0].Type, c.pointer(0)) }

func init() {
	define(map[string]routine{
		"makeMap": func(c call) {
			header, _ := c.allocate(c.Result.Type.Header(), 1)
			c.givePointer(header)
		},
		"mapUpdate": func(c call) {
			tb := c.tableArg()
			tb.set(c.value(1), c.value(2))
		},
		"delete": func(c call) {
			tb := c.tableArg()
			tb.remove(c.value(1))
		},
		"lookup":    lookup,
		"range":     startRange,
		"nextInMap": nextInMap,
	})
}

func lookup(c call) {
	tb, result := c.tableArg(), c.result()
	i := tb.find(c.value(1))
	if c.Result.Type != tb.typ.Elem() {
		flag, _ := c.resultPart(1)
		c.setWords(flag, truth(i >= 0))
		result, _ = c.resultPart(0)
	}
	if i < 0 {
		c.setZero(result)
	} else {
		c.fill(result, tb.typ.Elem(), tb.value(tb.at(i)))
	}
}

// startRange gives an iterator: (string, index) or (map, pending entries).
func startRange(c call) {
	if c.Args[0].Type.Kind == reflect.String {
		s := c.slice(0)
		c.give(uint64(s.start), uint64(s.len), 0)
		return
	}
	tb := c.tableArg()
	pending := tb.snapshot()
	c.give(uint64(tb.header), uint64(pending.start), uint64(pending.len), uint64(pending.cap))
}

// nextInMap advances the iterator, and gives (ok, key, value).
func nextInMap(c call) {
	iterator := c.arg(0)
	tb := c.table(c.Type, pointerIn(iterator.bytes))
	entry, rest, ok := tb.next(sliceIn(iterator.bytes[code.Word:]))
	c.setZero(c.result())
	if ok {
		c.give(1)
		for i, value := range [...]view{tb.key(entry), tb.value(entry)} {
			if part, t := c.resultPart(i + 1); t.Size > 0 {
				c.fill(part, t, value)
			}
		}
	}
	c.setWords(iterator, uint64(tb.header), uint64(rest.start), uint64(rest.len), uint64(rest.cap))
}
