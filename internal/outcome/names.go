// Package outcome tells apart the ways in which a call can end, and names them.
//
// An outcome has a plain text, which is what %v prints. Values that differ can
// print alike, so it also has a detailed text, which shows types, quotes and what
// pointers point to. Outcomes are counted by a [Key], which holds both. A report
// shows the detail only where the plain texts of two of its outcomes are alike.
package outcome

import (
	"iter"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/show"
)

// NeverReturns is the outcome of a run that does not end.
const NeverReturns = "never returns"

// IsFailure reports whether a detailed text is that of a panic, or of a run that never returns.
func IsFailure(detail string) bool {
	return strings.HasPrefix(detail, "panic: ") || detail == NeverReturns
}

// IsCrash reports whether a detailed text is that of a call that does not return.
func IsCrash(detail string) bool {
	return strings.HasPrefix(detail, "panic: ") || strings.HasPrefix(detail, "exit ") || detail == NeverReturns
}

// A Key identifies an outcome. It is the plain text, unless the detail differs.
type Key string

// marker opens a key that has a detail. A detail holds no NUL.
const marker = "\x00detail\x00"

// NewKey returns the key of an outcome.
func NewKey(plain, detail string) Key {
	if plain == detail {
		return Key(plain)
	}
	return Key(marker + detail + "\x00" + plain)
}

// Texts undoes NewKey.
func (k Key) Texts() (plain, detail string) {
	both, ok := strings.CutPrefix(string(k), marker)
	if !ok {
		return both, both
	}
	detail, plain, _ = strings.Cut(both, "\x00")
	return plain, detail
}

// Plain returns the outcome as %v prints it.
func (k Key) Plain() string {
	plain, _ := k.Texts()
	return plain
}

// Detail returns a text that no other value of the call's type has.
func (k Key) Detail() string {
	_, detail := k.Texts()
	return detail
}

// HasDetail reports whether the two texts differ. If not, the key is its own name.
func (k Key) HasDetail() bool { return strings.HasPrefix(string(k), marker) }

// Names holds the names of those outcomes of a set that their plain text cannot name.
type Names map[Key]string

// Of returns the name of an outcome of the set.
func (n Names) Of(k Key) string {
	if name, ok := n[k]; ok {
		return name
	}
	return k.Plain()
}

// Name gives each of the keys, which may repeat, a name of its own.
func Name(keys iter.Seq[Key]) Names {
	names := Names{}
	for k := range keys {
		if k.HasDetail() {
			names.separate(keys)
			break
		}
	}
	return names
}

// separate goes on until no names clash, since a detail may be another's plain text.
func (n Names) separate(keys iter.Seq[Key]) {
	distinct := map[Key]bool{}
	for k := range keys {
		distinct[k] = true
		if k.HasDetail() && k.hidesWideDraw() {
			n[k] = k.Detail()
		}
	}
	for changed := true; changed; {
		byName := make(map[string][]Key, len(distinct))
		for k := range distinct {
			shown := show.Escape(n.Of(k))
			byName[shown] = append(byName[shown], k)
		}
		changed = false
		for _, alike := range byName {
			if len(alike) > 1 && (n.useDetail(alike) || n.useBoth(alike)) {
				changed = true
			}
		}
	}
}

func (n Names) useDetail(alike []Key) (changed bool) {
	for _, k := range alike {
		if _, renamed := n[k]; !renamed && k.HasDetail() {
			n[k], changed = k.Detail(), true
		}
	}
	return changed
}

// useBoth is for equal values that print differently, as when a String method reads a variable.
func (n Names) useBoth(alike []Key) (changed bool) {
	for _, k := range alike {
		if plain, detail := k.Texts(); k.HasDetail() && n[k] == detail {
			n[k], changed = detail+" printed as "+strconv.Quote(plain), true
		}
	}
	return changed
}
