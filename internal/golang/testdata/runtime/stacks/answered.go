// Package stacks looks at the calls that led to a run-time error.
package stacks

import (
	"runtime"
	"runtime/debug"
	"strings"
)

// raisers returns the calls from gopanic to f.
func raisers(f func()) (names []string) {
	defer func() {
		_ = recover()
		for skip := 1; ; skip++ {
			pc, _, _, _ := runtime.Caller(skip)
			name := runtime.FuncForPC(pc).Name()
			if !strings.HasPrefix(name, "runtime.") {
				return
			}
			names = append(names, name)
		}
	}()
	f()
	return nil
}

var (
	list    []int
	pointer *int
	number  int
	minus   = -1
	boxed   any
	failure error
	table   map[int]int
)

func Index() []string     { return raisers(func() { number = list[1] }) }
func Slice() []string     { return raisers(func() { list = list[1:] }) }
func Nil() []string       { return raisers(func() { number = *pointer }) }
func NilMethod() []string { return raisers(func() { _ = failure.Error() }) }
func Divide() []string    { return raisers(func() { number = 1 / number }) }
func Shift() []string     { return raisers(func() { number = 1 << minus }) }
func Assert() []string    { return raisers(func() { number = boxed.(int) }) }

func Trace() (found bool) {
	defer func() {
		_ = recover()
		found = strings.Contains(string(debug.Stack()), ".Trace(")
	}()
	table[0] = 1
	return false
}
