package draws

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"time"
)

// refuse clock.go time starts --clock
func LastDigits() bool { return time.Now().UnixNano()%3 == 0 }

// refuse clock.go time starts
func Weekday() bool { return time.Now().Weekday() == time.Monday }

// refuse clock.go id process
func EvenProcess() bool { return os.Getpid()%2 == 0 }

// want 0..999999999=1
func Nanosecond() int { return time.Now().Nanosecond() }

// want true=1
func Recent() bool {
	now := time.Now()
	return now.Year() > 2020 && !now.IsZero() && !now.UTC().IsZero() && now.After(time.Unix(0, 0)) && now.AddDate(0, 1, 1).After(now)
}

// want [1500000000_1500_1500000000_1500000000_1500000000_1500000000_2]=1
func Differences() []int64 {
	start := time.Now()
	time.Sleep(1500 * time.Millisecond)
	end := time.Now()
	time.Sleep(500 * time.Millisecond)
	return []int64{
		end.UnixNano() - start.UnixNano(), end.UnixMilli() - start.UnixMilli(), int64(end.UTC().Sub(start)),
		int64(time.Unix(0, end.UnixNano()).Sub(start.Round(0))), int64(start.UTC().Add(time.Second).Add(time.Second / 2).Sub(start)),
		int64(end.Sub(end.UTC().Add(-1500 * time.Millisecond))), time.Now().Unix() - start.Unix(),
	}
}

// want false=1/4 true=3/4
func JitterOnTheWallClock() bool {
	start := time.Now().UTC()
	return start.Add(rand.N(4 * time.Second)).Before(start.Add(3 * time.Second))
}

// want true=1
func Truncated() bool {
	now := time.Now()
	return now.Sub(now.Truncate(time.Minute)) < time.Minute && now.Location() == time.Local && now.Local().Equal(now)
}

// want [20_19_13_29]=1
func Texts() []int {
	now := time.Now()
	return []int{
		len(now.UTC().Format(time.RFC3339)), len(strconv.FormatInt(now.UnixNano(), 10)), len(fmt.Sprintf("id-%d", now.Unix())),
		len(strconv.Quote(now.UTC().Format("2006-01-02T15:04:05.000000Z"))),
	}
}

// refuse clock.go time starts
func ReadsAText() bool { return time.Now().Format(time.TimeOnly)[7] == '0' }

// refuse clock.go watches Sleep
func Searches() bool {
	for deadline := time.Now().Add(time.Millisecond); time.Now().Before(deadline); {
		if rand.IntN(1e9) == 0 {
			return true
		}
	}
	return false
}

// refuse clock.go watches Sleep
func SearchesByNumbers() bool {
	for start := time.Now().UnixNano(); time.Now().UnixNano()-start < 1e6; {
		if rand.IntN(1e9) == 0 {
			return true
		}
	}
	return false
}

// refuse clock.go watches Sleep
func SearchesUntilCancelled() bool {
	ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
	defer cancel()
	for ctx.Err() == nil {
		if rand.IntN(1e9) == 0 {
			return true
		}
	}
	return false
}

// want false=1/8 true=7/8
func TriesThriceBeforeADeadline() bool {
	deadline := time.Now().Add(time.Hour)
	for try := 0; try < 3 && time.Now().Before(deadline); try++ {
		if rand.IntN(2) == 0 {
			return true
		}
	}
	return false
}

// want true=1
// states 4
func StampsEachTry() bool {
	for rand.IntN(2) == 0 {
		_ = time.Now().UTC().Format(time.RFC3339)
	}
	return true
}
