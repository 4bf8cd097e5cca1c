package mbt

// KeepOnly has tests keep a sample of n candidates wherever there are more.
func (o Options) KeepOnly(n int) Options {
	o.keepAll, o.keepSome = n, n
	return o
}
