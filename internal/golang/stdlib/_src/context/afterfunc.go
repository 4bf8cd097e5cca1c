package context

import (
	"time"

	"odds/machine"
)

// cancel runs the function as a timer's, in place of a goroutine of its own.
func (a *afterFuncCtx) cancel(removeFromParent bool, err, cause error) {
	a.once.Do(func() {
		machine.Racing++
		time.AfterFunc(0, func() {
			machine.Racing--
			a.f()
		})
	})
	a.original_cancel(removeFromParent, err, cause)
}
