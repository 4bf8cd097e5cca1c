package parallel

import (
	"runtime"
	"slices"
	"testing"
)

// Each task adds up the stage before its own, so a stage multiplies by the number of its tasks.
func TestAStageSeesAllOfTheOneBefore(t *testing.T) {
	const stages, width = 30, 3
	var earlier []int
	for stage := range stages {
		earlier = append(earlier, slices.Repeat([]int{stage * width}, width)...)
	}
	for _, workers := range []int{0, 1, 2, 8} {
		values := make([]int64, width+len(earlier))
		values[0] = 1
		InStages(workers, earlier, func(task int) {
			runtime.Gosched()
			for _, value := range values[earlier[task]:][:width] {
				values[width+task] += value
			}
		})
		if got, want := values[len(values)-1], int64(68_630_377_364_883); got != want { // 3^29
			t.Errorf("%d workers give %d, want %d", workers, got, want)
		}
	}
}
