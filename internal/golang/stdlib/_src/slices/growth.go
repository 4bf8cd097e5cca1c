package slices

// Go's own Insert and Replace overwrite the old elements if their append finds room
// after all, as it may where the capacity is uncertain. These grow the slice first.

func Insert[S ~[]E, E any](s S, i int, v ...E) S {
	if uint(i) <= uint(len(s)) {
		s = Grow(s, len(v))
	}
	return original_Insert(s, i, v...)
}

func Replace[S ~[]E, E any](s S, i, j int, v ...E) S {
	if 0 <= i && i <= j && j <= len(s) && len(v) > j-i {
		s = Grow(s, len(v)-(j-i))
	}
	return original_Replace(s, i, j, v...)
}
