package gth

import "context"

// substitution is the arithmetic of a vector of V against factors of T.
type substitution[T, V any] interface {
	One() T
	// Scatter adds x·weights[i] to vector[at[i]].
	Scatter(vector []V, at []int32, x V, weights []T)
	// Gather returns (x + Σ vector[at[i]]·weights[i]) / pivot.
	Gather(vector []V, at []int32, x V, weights []T, pivot T) V
}

// visits replaces the mass that enters each state by its expected visits, or
// else solves backward, as linear.System has it.
func visits[T, V any](ctx context.Context, f *factors[T], numbers substitution[T, V], isBackward bool, mass []V) error {
	vector := make([]V, len(mass))
	for position, state := range f.plan.Order {
		vector[position] = mass[state]
	}
	sweep := forward[T, V]
	if isBackward {
		sweep = backward[T, V]
	}
	if err := sweep(ctx, f, numbers, vector); err != nil {
		return err
	}
	for position, state := range f.plan.Order {
		mass[state] = vector[position]
	}
	return nil
}

func forward[T, V any](ctx context.Context, f *factors[T], numbers substitution[T, V], vector []V) error {
	offset := 0
	for _, front := range f.plan.Fronts {
		for k, pivot := range front.Members[:front.Pivots] {
			if err := ctx.Err(); err != nil {
				return err
			}
			later := front.Members[k+1:]
			numbers.Scatter(vector, later, vector[pivot], f.entries[offset+1:][:len(later)])
			offset += 2*len(later) + 2
		}
	}
	for i := len(f.plan.Fronts) - 1; i >= 0; i-- {
		front := f.plan.Fronts[i]
		for k := front.Pivots - 1; k >= 0; k-- {
			if err := ctx.Err(); err != nil {
				return err
			}
			pivot, later := front.Members[k], front.Members[k+1:]
			column := f.entries[offset-len(later) : offset]
			offset -= 2*len(later) + 2
			vector[pivot] = numbers.Gather(vector, later, vector[pivot], column, f.entries[offset])
		}
	}
	return nil
}

// backward is forward with the rows and columns of the factors exchanged.
func backward[T, V any](ctx context.Context, f *factors[T], numbers substitution[T, V], vector []V) error {
	offset, one := 0, numbers.One()
	for _, front := range f.plan.Fronts {
		for k, pivot := range front.Members[:front.Pivots] {
			if err := ctx.Err(); err != nil {
				return err
			}
			later := front.Members[k+1:]
			vector[pivot] = numbers.Gather(vector, nil, vector[pivot], nil, f.entries[offset])
			offset += 2*len(later) + 2
			numbers.Scatter(vector, later, vector[pivot], f.entries[offset-len(later):offset])
		}
	}
	for i := len(f.plan.Fronts) - 1; i >= 0; i-- {
		front := f.plan.Fronts[i]
		for k := front.Pivots - 1; k >= 0; k-- {
			if err := ctx.Err(); err != nil {
				return err
			}
			pivot, later := front.Members[k], front.Members[k+1:]
			offset -= 2*len(later) + 2
			vector[pivot] = numbers.Gather(vector, later, vector[pivot], f.entries[offset+1:][:len(later)], one)
		}
	}
	return nil
}
