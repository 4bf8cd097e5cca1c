package big

// divisors leaves the cache of powers of ten empty, so that no state shows it.
func divisors(stk *stack, m int, b Word, ndigits int, bb Word) []divisor {
	table := original_divisors(stk, m, b, ndigits, bb)
	if table == nil {
		return nil
	}
	table = append([]divisor(nil), table...)
	clear(cacheBase10.table[:])
	return table
}
