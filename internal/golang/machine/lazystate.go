package machine

// Lazy reports whether a saved state holds a lazy draw, which a later step may narrow.
func (s State) Lazy() bool { return s[0]&savedLazy != 0 }
