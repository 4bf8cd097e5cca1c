package report

// A Summary describes the distribution of a numeric result.
type Summary struct {
	// Conditional means that some runs do not return, or are unexplored. The
	// figures are for those that return.
	Conditional    bool
	Mean, Variance Quantity
	Quantiles      []Quantile
}

// A Quantile is the least result r such that the probability of r or less is at
// least Level. Level 0 is the minimum.
type Quantile struct {
	Level float64
	Quantity
}
