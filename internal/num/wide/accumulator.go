package wide

// Accumulator sums float64s, keeping what each addition rounds away (Knuth's
// two-sum). On terms of one sign its error is within two roundings, however many
// they are, up to 2^34. The zero value is 0.
type Accumulator struct {
	sum, lost float64
	terms     uint16
}

// Add adds x.
func (a *Accumulator) Add(x float64) {
	sum := a.sum + x
	taken := sum - a.sum
	a.lost += (a.sum - (sum - taken)) + (x - taken)
	a.sum = sum
	// Folding lost back in every 2^16 terms keeps it under 2^-37 of the sum, so
	// that its own rounding is 2^-90 of the sum a term.
	a.terms++
	if a.terms == 0 {
		a.sum = sum + a.lost
		a.lost -= a.sum - sum
	}
}

// Sum returns the total so far.
func (a *Accumulator) Sum() float64 { return a.sum + a.lost }
