package time

import "odds/machine"

// The local zone is the host's, which the machine looks up.
var localLoc = Location{name: "Local"}

func (l *Location) get() *Location {
	l = l.oddsZone()
	if l == nil {
		return &utcLoc
	}
	return l
}

func (l *Location) lookup(sec int64) (name string, offset int, start, end int64, isDST bool) {
	l = l.get()
	if l == &localLoc {
		name, offset, start, end, isDST = machine.LocalZone(oddsLeast(sec))
	} else {
		name, offset, start, end, isDST = l.original_lookup(oddsLeast(sec))
	}
	if end != omega && machine.IsUnknown(sec) {
		return l.oddsEitherSeason(sec, end)
	}
	for sec >= end && end != omega {
		name, offset, start, end, isDST = l.lookup(end)
	}
	return name, offset, start, end, isDST
}

func oddsLeast(n int64) int64 {
	if low, _ := machine.Span(n); low != nil {
		return low.(int64)
	}
	return n
}

// oddsEitherSeason is lookup for an unknown time, in a zone that changes at the given one.
func (l *Location) oddsEitherSeason(sec, change int64) (name string, offset int, start, end int64, isDST bool) {
	name, first, _, _, _ := l.lookup(change - 1)
	_, second, _, _, _ := l.lookup(change)
	unknown := func(what string, lo, hi int64) int64 { return machine.Derived(l.name+" "+what, sec, lo, hi) }
	letters := make([]byte, len(name))
	for i := range letters {
		letters[i] = byte(unknown("letter "+string(rune('0'+i)), '+', 'Z'))
	}
	offset = int(unknown("offset", int64(min(first, second)), int64(max(first, second))))
	return string(letters), offset, sec - unknown("start", 0, 1<<32), sec + unknown("end", 1, 1<<32), false
}

func (t Time) IsDST() bool {
	_, _, _, end, isDST := t.loc.lookup(t.Unix())
	machine.Concrete(uint64(end)) // refuses an unknown season
	return isDST
}

func (l *Location) lookupName(name string, unix int64) (offset int, ok bool) {
	if l.get() != &localLoc {
		return l.original_lookupName(name, unix)
	}
	const halfYear = 183 * secondsPerDay
	for _, near := range [...]int64{0, -secondsPerDay, secondsPerDay, -halfYear, halfYear} {
		if found, offset, _, _, _ := l.lookup(unix + near); found == name {
			return offset, true
		}
	}
	return 0, false
}
