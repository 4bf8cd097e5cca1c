package event

import (
	"fmt"

	"github.com/odds/odds/internal/show"
)

// A Level says how much it matters that a rule is broken, as in RFC 2119.
type Level uint8

// The levels. Only a broken Must fails a run.
const (
	Must Level = iota
	Should
)

func (l Level) String() string {
	if l == Should {
		return "SHOULD"
	}
	return "MUST"
}

// MarshalText writes MUST or SHOULD.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads MUST or SHOULD.
func (l *Level) UnmarshalText(text []byte) error {
	for _, level := range []Level{Must, Should} {
		if string(text) == level.String() {
			*l = level
			return nil
		}
	}
	return fmt.Errorf("the level %q is neither MUST nor SHOULD", text)
}

// A Rule is something that the system must or should do. The zero Rule is none.
type Rule struct {
	Name    string `json:"rule"`
	Level   Level  `json:"level"`
	Section string `json:"section,omitempty"` // of the specification
}

func (r Rule) String() string {
	if r.Section != "" {
		return fmt.Sprintf("%s (%s): %s", r.Level, show.Printable(r.Section), show.Printable(r.Name))
	}
	return r.Level.String() + ": " + show.Printable(r.Name)
}

// IsFatal reports whether r is a rule that a system must keep.
func IsFatal(r Rule) bool { return r.Name != "" && r.Level == Must }
