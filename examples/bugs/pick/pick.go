// Package pick has a bug, Intn(len-1), and its fix.
package pick

import "math/rand"

// Pick takes Intn's bound to be inclusive. It never picks the last host, and
// panics if that is the only one.
func Pick(hosts ...string) string { return hosts[rand.Intn(len(hosts)-1)] }

// PickFixed draws from the whole length.
func PickFixed(hosts ...string) string { return hosts[rand.Intn(len(hosts))] }
