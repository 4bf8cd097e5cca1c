package eval

// A Sieve finds, among very many conditions such as x=17 & y=4, those that a
// state may meet. Generated models have one for each state, so trying them all
// would take quadratic time.
type Sieve []sieveGroup

// A sieveGroup has the conditions that test the same bits, by what they want there.
type sieveGroup struct {
	word   int
	mask   uint64
	wanted map[uint64][]int
}

// NewSieve takes in the conditions that are worth it, and lists the rest by
// index. A nil condition is always among the rest.
func NewSieve(conditions []*Node) (sieve Sieve, rest []int) {
	const fewestValues = 64
	groups := map[bitTest]sieveGroup{}
	for i, condition := range conditions {
		if condition == nil || condition.needs == nil {
			continue
		}
		t := condition.needs
		place := bitTest{word: t.word, mask: t.mask}
		if groups[place].wanted == nil {
			groups[place] = sieveGroup{t.word, t.mask, map[uint64][]int{}}
		}
		wanted := groups[place].wanted
		before := len(wanted)
		wanted[t.bits] = append(wanted[t.bits], i)
		if before < fewestValues && len(wanted) == fewestValues {
			sieve = append(sieve, groups[place])
		}
	}
	for i, c := range conditions {
		if c == nil || c.needs == nil || len(groups[bitTest{word: c.needs.word, mask: c.needs.mask}].wanted) < fewestValues {
			rest = append(rest, i)
		}
	}
	return sieve, rest
}

// Candidates appends the indices of the conditions taken in that may hold.
func (s Sieve) Candidates(list []int, f *Frame) []int {
	for _, group := range s {
		list = append(list, group.wanted[f.Words[group.word]&group.mask]...)
	}
	return list
}

func (s Sieve) hasCandidate(f *Frame) bool {
	for _, group := range s {
		if group.wanted[f.Words[group.word]&group.mask] != nil {
			return true
		}
	}
	return false
}

// Pick returns the items at some indices.
func Pick[T any](items []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = items[index]
	}
	return picked
}
