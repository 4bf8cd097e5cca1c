//go:build go1.27

package rand

// Go's own N calls a generic method, which an odds built with Go 1.26 cannot read.
func N[Int intType](n Int) Int {
	if n > 0 {
		return Int(globalRand.uint64n(uint64(n)))
	}
	panic("invalid argument to N")
}
