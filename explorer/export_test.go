package explorer

import "testing"

// ForkAtOnce spares a test the warm-up.
func ForkAtOnce(t *testing.T) {
	usual := warmUp
	warmUp = 0
	t.Cleanup(func() { warmUp = usual })
}
