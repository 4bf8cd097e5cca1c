package gospace

import (
	"reflect"
	"time"

	"github.com/odds/odds/mbt/internal/codec"
)

// A Timer is the time left until something happens. A wait counts it down to zero.
type Timer time.Duration

func (t Timer) String() string { return time.Duration(t).String() }

var timerType = reflect.TypeFor[Timer]()

func (s *goState) NearestTimer() time.Duration {
	if !s.timed {
		return 0
	}
	nearest := NearestTimer(s.value)
	if nearest > 0 && !s.model.HasWait() {
		s.faultf(s.key, "a Timer runs, but the model has no Wait")
	}
	return nearest
}

// NearestTimer returns the least timer that runs, or 0. It takes a pointer to a state.
func NearestTimer(state reflect.Value) time.Duration {
	_, timers, _ := codec.Encode(state.Elem(), timerType)
	if len(timers) == 0 {
		return 0
	}
	return time.Duration(timers[0])
}

// elapsed returns the bytes of the state's value after a time.
func (s *goState) elapsed(d time.Duration) string {
	countDown := func(left int64) int64 { return max(left, int64(d)) - int64(d) }
	data, _ := s.encode(codec.DecodeMapping(s.stateType(), []byte(s.data), timerType, countDown))
	return data
}
