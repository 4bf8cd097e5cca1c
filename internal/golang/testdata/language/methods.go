package language

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
)

type (
	speaker interface{ speak() int }
	voice   int
	tally   struct{ count int }
	choir   struct {
		pad int8
		*tally
	}
	proxy struct{ speaker }
)

func (v voice) speak() int  { return int(v) * rand.IntN(2) }
func (t *tally) speak() int { t.count += rand.IntN(2); return t.count }

func Dispatch() int {
	shared := &tally{count: 5}
	s := pick[speaker](voice(3), shared, choir{1, shared}, &choir{}, proxy{shared}, nil)
	return 10*s.speak() + shared.speak()
}

// The message names the package, whose path differs in the oracle's copy.
func ValueMethodOfNil() (text string) {
	defer func() { _, text, _ = strings.Cut(fmt.Sprint(recover()), ".voice.") }()
	pick[speaker](voice(1), (*voice)(nil)).speak()
	return ""
}

type echo[T any] struct{ said T }

func (echo[T]) speak() int { return 0 }

func ValueMethodOfNilInstance() (text string) {
	defer func() { _, text, _ = strings.Cut(fmt.Sprint(recover()), ".echo") }()
	pick[speaker](echo[voice]{}, (*echo[voice])(nil)).speak()
	return ""
}

func MethodValues() any {
	v, t := voice(2), tally{}
	early, shared, unbound := v.speak, t.speak, speaker.speak
	v, t.count = 7, 10
	return []int{early(), shared(), unbound(&t), (*voice).speak(&v)}
}

func Closures() any {
	var adders []func() int
	shared := 0
	for i := 0; i < 3; i++ {
		adders = append(adders, func() int { i += 10; shared++; return i + shared })
	}
	return []int{pick(adders...)(), pick(adders...)()}
}

func NilFunction() bool { return pick(nil, flip)() }

func TypeSwitch() any {
	switch v := pick[any](nil, 1, int8(1), "s", voice(4), &tally{}, []int{2}, errors.ErrUnsupported).(type) {
	case nil:
		return "nil"
	case int, string:
		return []any{flip(), v}
	case speaker:
		return v.speak()
	case []int:
		return v[rand.IntN(2)]
	default:
		return v
	}
}

func FailedAssertions() any {
	v := pick[any](nil, 1, voice(1), tally{})
	if flip() {
		return v.(speaker)
	}
	return v.(voice)
}

func InterfaceEquality() bool {
	type box struct{ content any }
	options := []any{1, voice(1), box{1}, box{[]int{}}, [1]string{"a"}}
	return pick(options...) == pick(options...)
}

type stack[T any] struct{ items []T }

func (s *stack[T]) maybePush(item T) *stack[T] {
	if flip() {
		s.items = append(s.items, item)
	}
	return s
}

func chorus[S speaker](speakers ...S) (total int) {
	for _, s := range speakers {
		total += s.speak()
	}
	return total
}

func Generics() any {
	voices := new(stack[voice]).maybePush(1).maybePush(2)
	return []any{chorus(voices.items...), chorus(&tally{}), *new(stack[string]).maybePush("s")}
}

type (
	suit    int
	fault   struct{ code int }
	moody   struct{}
	brittle struct{ next *brittle }
)

func (s suit) String() string    { return [...]string{"clubs", "hearts"}[s] }
func (f *fault) Error() string   { return fmt.Sprintf("fault %03d", f.code) }
func (moody) String() string     { return pick("up", "down") }
func (b brittle) String() string { return b.next.String() }

func Stringers() any {
	s := suit(rand.IntN(2))
	return pick[any](s, []suit{s}, map[suit]suit{s: 0}, struct{ Shown, hidden suit }{s, s}, &s, moody{}, brittle{}, (*fault)(nil))
}

func Errors() error {
	cause := &fault{rand.IntN(2)}
	return pick[error](nil, cause, fmt.Errorf("wrapped: %w", cause), errors.Join(cause, errors.New("more")))
}

func ErrorChains() any {
	err := Errors()
	var found *fault
	return []any{errors.As(err, &found), found, errors.Is(err, found)}
}

func SeveralResults() (suit, []float64, error) {
	return suit(rand.IntN(2)), []float64{pick(1e21, 0.5)}, pick[error](nil, &fault{7})
}
