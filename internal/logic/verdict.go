package logic

// A Verdict says whether a threshold is met.
type Verdict uint8

// The verdicts. The zero value is for a property that has no threshold.
const (
	Holds Verdict = iota + 1
	Fails
	Undecided
)

// MarshalJSON writes true, false or null.
func (v Verdict) MarshalJSON() ([]byte, error) {
	switch v {
	case Holds:
		return []byte("true"), nil
	case Fails:
		return []byte("false"), nil
	}
	return []byte("null"), nil
}

func verdict(holds bool) Verdict {
	if holds {
		return Holds
	}
	return Fails
}

func (v Verdict) not() Verdict {
	if v == Undecided {
		return v
	}
	return verdict(v == Fails)
}

func (v Verdict) or(other Verdict) Verdict {
	if v == Holds || other == Fails {
		return v
	}
	return other
}

func (v Verdict) and(other Verdict) Verdict { return v.not().or(other.not()).not() }

// settled makes a verdict true or false.
func (v Verdict) settled(ifUndecided bool) bool { return v == Holds || v == Undecided && ifUndecided }
