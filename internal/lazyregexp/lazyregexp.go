// Package lazyregexp compiles a regular expression when it is first used. A package's variable
// that is compiled at start-up slows every command, most of all if it has a class such as \pL.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that gives the compiled pattern, as [regexp.MustCompile] does.
func New(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
