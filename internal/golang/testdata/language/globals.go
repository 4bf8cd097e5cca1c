package language

// Only this file's cases may depend on what package-level variables start as.

import "math/rand/v2"

var (
	level   int
	history = []int{0, 0}
	lookup  = map[string]*int{"level": &level}
)

func GlobalsChange() any {
	for range 3 {
		*lookup["level"] += pick(-1, 1)
		history[level&1] ^= 1
	}
	if flip() {
		history, lookup["other"] = history[1:], new(int)
	}
	return []any{level, history, len(lookup)}
}

func raise() int { level += 1 + rand.IntN(2); return level }

func OrderInReturn() (int, int, int) {
	n := 0
	inc := func() int { n += 1 + rand.IntN(2); return n }
	return n, inc(), n
}

func OrderInExpressions() any {
	return []int{level + raise(), level, raise() * level, history[level&1] + raise()}
}

func OrderInLiterals() any {
	type both struct{ read, raised int }
	array, pointer := [2]int{level, raise()}, &both{level, raise()}
	nested := []both{{level, 0}, {raise(), level}}
	slice, _ := []int{level}, raise()
	return []any{array, *pointer, nested, slice}
}

func OrderBesideAMap() any { return []int{level, len(map[int]int{0: 1}), raise()} }

func SwapBesideACall() any {
	p, s := &struct{ a, b int }{1, 2}, []int{3, 4}
	p.a, p.b = p.b, p.a+10*rand.IntN(2)
	s[0], s[1] = s[1], s[0]+10*rand.IntN(2)
	return []any{*p, s}
}

func OrderInAssignments() any {
	s := []int{0, 0, 0, 0, 0}
	s[level], level = raise(), 0
	level += raise()
	i := 0
	i, s[i] = 1, s[i]+pick(10, 20)
	return []any{s, i, level}
}

func OrderInConditions() any { return []any{level == 0 && raise() > 1 || raise() > level, level} }

// What one statement computes is ready for the next, even if that starts by branching.
func OrderBeforeACondition() any {
	negative, n := flip(), pick(5, 500)
	limit := int64(1) << level * 100
	over := negative && int64(n) > limit
	before := level + len(history[:n&1])
	raised := negative || raise() > 0
	return []any{over, before, raised}
}

var (
	counter = 1
	// gc takes a literal apart, but not a map's entry or any other expression.
	summed, listed = counter + count(), []int{counter, count(), counter + count()}
	mapped         = map[int]int{counter: count()}
	guarded        = pair2(counter, counter > 0 && count() > 0)
)

func count() int                    { counter *= 2; return counter }
func pair2(n int, truth bool) []any { return []any{n, truth} }

func OrderInInitialisers() any { return []any{summed, listed, mapped, guarded, flip()} }

var tallies = func() (table [5000]int) {
	for i := range 1000 {
		table[i] = i
	}
	return table
}()

func LargeGlobal() int {
	for step := range 3 {
		tallies[rand.IntN(3)*2400+step] += 1 + tallies[0]
	}
	return digest(tallies[:])
}

type account struct {
	name    string
	history []int
	note    any
	open    bool
}

var accounts = func() (all [101]account) {
	for i := range all {
		all[i] = account{name: "account", history: []int{i}, note: i}
	}
	return all
}()

// With 64 bytes to an account and three words after them, slices straddle pages.
var bank = struct {
	accounts [101]account
	total    [3]int
}{accounts: accounts}

func LargeGlobalWithPointers() (sum int) {
	for step := range 2 {
		for i := rand.IntN(3); i < len(bank.accounts); i += 3 + 40*step {
			a := &bank.accounts[i]
			switch a.history = a.history[:len(a.history)-i%2]; i % 5 {
			case 0:
				a.history = append(a.history, step, i)
			case 1:
				a.name, a.note = a.name[1:], nil
			case 2:
				a.note, a.open = &bank.total[step], true
			}
			if len(a.history) == 0 && step == 0 {
				a.history = a.history[:1]
			}
		}
	}
	bank.total[rand.IntN(2)] = 5
	for _, a := range bank.accounts {
		sum = (sum*31 + len(a.name) + digest(a.history)) % 1_000_003
		if total, ok := a.note.(*int); ok && a.open {
			sum += *total
		} else if a.note == nil {
			sum++
		}
	}
	return sum
}
