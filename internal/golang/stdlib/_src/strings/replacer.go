package strings

// NewReplacer builds its tables at once, so that using it changes no state.
func NewReplacer(oldnew ...string) *Replacer {
	r := original_NewReplacer(oldnew...)
	r.once.Do(r.buildOnce)
	return r
}
