package goroutines

import (
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"
)

// want 0=0..1 1=0..1 "leak"=1
func TakesTheFirst() int {
	c := make(chan int)
	for i := range 2 {
		go func() { c <- i }()
	}
	return <-c
}

// want [0_1_2_3]=1
func KeepsOrder() (got []int) {
	c := make(chan int, 1)
	go func() {
		defer close(c)
		for i := range 4 {
			c <- i
		}
	}()
	for i := range c {
		got = append(got, i)
	}
	return got
}

// Two polls never meet.
//
// want false=1
func PollsAPoller() bool {
	c := make(chan bool)
	go func() {
		select {
		case c <- true:
		default:
		}
	}()
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// want true=0..1 false=0..1 "leak"=0..1
func PollsASender() bool {
	c := make(chan bool)
	go func() { c <- true }()
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// The first case is always ready, so it has at least half.
//
// want 1=1/2..1 2=0..1/2
func SelectsEvenly() int {
	a, b := make(chan int, 1), make(chan int, 1)
	a <- 1
	go func() { b <- 2 }()
	select {
	case x := <-a:
		return x
	case x := <-b:
		return x
	}
}

// want "deadlock"=1
func DoesNotMeetItself() int {
	c := make(chan int)
	go func() {}()
	select {
	case c <- 1:
	case <-c:
	}
	return 1
}

// want panic:_send_on_closed_channel=1
func ClosesOnASender() int {
	c := make(chan int)
	go close(c)
	c <- 1
	return 1
}

// want 0=1/2 "deadlock"=1/2
func ForgetsToSend() int {
	c := make(chan int)
	go func() {
		if rand.IntN(2) == 0 {
			c <- 0
		}
	}()
	return <-c
}

// want 15=1
func SelectsByReflection() int64 {
	a, b := make(chan int), make(chan int)
	go func() { reflect.ValueOf(b).Send(reflect.ValueOf(5)) }()
	index, value, _ := reflect.Select([]reflect.SelectCase{
		{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(a)}, {Dir: reflect.SelectRecv, Chan: reflect.ValueOf(b)},
	})
	return 10*int64(index) + value.Int()
}

// want 3=1
func PullsFromTwoGoroutines() int {
	next, stop := iter.Pull(slices.Values([]int{1, 2}))
	defer stop()
	first := make(chan int)
	go func() {
		x, _ := next()
		first <- x
	}()
	x := <-first
	y, _ := next()
	return x + y
}

func worksOrQuits(act func(work chan int, quit chan struct{})) int {
	work, quit, result := make(chan int, 1), make(chan struct{}), make(chan int)
	go func() {
		select {
		case x := <-work:
			result <- x
		case <-quit:
			result <- 0
		}
	}()
	act(work, quit)
	return <-result
}

// The select may come last, and find both cases ready.
//
// want 1=1/2..1 0=0..1/2
func SendsThenQuits() int {
	return worksOrQuits(func(work chan int, quit chan struct{}) { work <- 1; close(quit) })
}

// want 1=0..1/2 0=1/2..1
func QuitsThenSends() int {
	return worksOrQuits(func(work chan int, quit chan struct{}) { close(quit); work <- 1 })
}

// A capacity with too many values to try each stays undecided while the program is alone.
//
// want 1=1/1099511627776 2=1099511627775/1099511627776
func FillsAWideCapacity() int {
	c := make(chan struct{}, 1+rand.Int64N(1<<40))
	c <- struct{}{}
	select {
	case c <- struct{}{}:
	default:
	}
	return len(c)
}
