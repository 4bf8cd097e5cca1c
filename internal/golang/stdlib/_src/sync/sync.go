package sync

import "odds/machine"

func init() {}

func fatal(message string) { machine.Crash(message) }
func throw(message string) { machine.Crash(message) }

func oddsAcquire(count *uint32) {
	for *count == 0 {
		machine.Wait()
	}
	*count--
}

func runtime_SemacquireWaitGroup(count *uint32, _ bool)       { oddsAcquire(count) }
func runtime_SemacquireRWMutexR(count *uint32, _ bool, _ int) { oddsAcquire(count) }
func runtime_SemacquireRWMutex(count *uint32, _ bool, _ int)  { oddsAcquire(count) }
func runtime_Semrelease(count *uint32, _ bool, _ int)         { *count++ }
