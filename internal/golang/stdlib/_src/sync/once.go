package sync

import "odds/machine"

// The standard library's tables are built on the image.

func (o *Once) doSlow(f func()) {
	if machine.IsTable(o, f) {
		machine.Precompute(func(o, f any) { o.(*Once).original_doSlow(f.(func())) }, o, f)
	}
	if !o.done.Load() {
		o.original_doSlow(f)
	}
}

// oddsTable returns a function that sees to it that build has been called.
func oddsTable(build func()) func() {
	once := new(Once)
	return func() {
		if !once.done.Load() {
			machine.Precompute(func(once, build any) { once.(*Once).Do(build.(func())) }, once, build)
			once.Do(build)
		}
	}
}

func OnceFunc(f func()) func() {
	if !machine.IsTable((*Once)(nil), f) {
		return original_OnceFunc(f)
	}
	return oddsTable(f)
}

func OnceValue[T any](f func() T) func() T {
	if !machine.IsTable((*Once)(nil), f) {
		return original_OnceValue(f)
	}
	var value T
	build := oddsTable(func() { value = f() })
	return func() T {
		build()
		return value
	}
}

func OnceValues[T1, T2 any](f func() (T1, T2)) func() (T1, T2) {
	if !machine.IsTable((*Once)(nil), f) {
		return original_OnceValues(f)
	}
	var first T1
	var second T2
	build := oddsTable(func() { first, second = f() })
	return func() (T1, T2) {
		build()
		return first, second
	}
}
