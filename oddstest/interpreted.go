//go:build odds

package oddstest

// A call that uses a _test.go file brings this package into the program that
// is checked. The tag leaves the checker out, which would take seconds to read
// and has initialisers that would count as assumptions.

const nested = "oddstest: an assertion cannot run under odds, or with the build tag odds"

func (*check) uniform()                            { panic(nested) }
func (*check) uniformN(int)                        { panic(nested) }
func (*check) distributedAs(string, []expectation) { panic(nested) }
func (*check) same(*check)                         { panic(nested) }
func (*check) holds(string)                        { panic(nested) }
func (*check) equal(string, number)                { panic(nested) }
func (*check) costAtMost(string, number)           { panic(nested) }
func (*check) replay(string) string                { panic(nested) }

func newExpectation[T any](T, number) expectation { panic(nested) }
