package lazy

// Size returns the number of variables, reachable or not. Encoding the live
// Values and decoding them again drops the rest.
func (s *Space) Size() int { return len(s.variables) }

// Focused returns the marked family.
func (s *Space) Focused() (Family, bool) { return s.focus, s.focus != noFamily }
