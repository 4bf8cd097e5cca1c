// Package lossy tests the receiver of a sliding-window protocol, written in Python,
// over a link that loses frames and acknowledgements. The tester plays the sender.
// After a silence it cannot know which was lost, so it keeps both in mind.
package lossy

import "github.com/odds/odds/mbt"

const (
	numbers = 6 // sequence numbers wrap round at this
	window  = 3
)

// State is the receiver and the link.
type State struct {
	Next   int            // the sequence number to deliver next
	Held   [window]string // data that waits for delivery, from Next on
	Sent   *frame         // on the link
	Acking bool
}

type frame struct {
	Seq  int
	Data string // empty if garbled
}

// Model says that data is delivered once and in order, and that each frame which
// arrives is answered with the number that is needed next.
func Model() *mbt.Model[State] {
	m := mbt.New("lossy", State{})
	seq := mbt.Range("seq", 0, numbers-1)
	data := mbt.Values("data", "a", "b")

	m.Input("frame", seq, data).Do(func(s *State, e mbt.Event) { s.Sent = &frame{e.Int("seq"), e.Text("data")} })
	m.Input("garbled", seq).Do(func(s *State, _ mbt.Event) { s.Sent = &frame{} })

	sent := func(s State, _ mbt.Event) bool { return s.Sent != nil }
	m.Hidden("loseFrame").When(sent).Do(func(s *State, _ mbt.Event) { s.Sent = nil })
	m.Hidden("arrive").When(sent).Do(func(s *State, _ mbt.Event) {
		if ahead := (s.Sent.Seq - s.Next + numbers) % numbers; ahead < window && s.Held[ahead] == "" {
			s.Held[ahead] = s.Sent.Data
		}
		s.Sent, s.Acking = nil, true
	})

	m.Output("deliver", data).
		When(func(s State, _ mbt.Event) bool { return s.Held[0] != "" }).
		Require(mbt.Rule{Name: "the first copy of each frame is delivered, in order"},
			func(s State, e mbt.Event) bool { return e.Text("data") == s.Held[0] }).
		Do(func(s *State, _ mbt.Event) {
			s.Next, s.Held = (s.Next+1)%numbers, [window]string{s.Held[1], s.Held[2]}
		})

	acking := func(s State, _ mbt.Event) bool { return s.Acking && s.Held[0] == "" }
	acked := func(s *State, _ mbt.Event) { s.Acking = false }
	m.Hidden("loseAck").When(acking).Do(acked)
	m.Output("ack", seq).When(acking).Do(acked).
		Require(mbt.Rule{Name: "an ack names the first missing frame"},
			func(s State, e mbt.Event) bool { return e.Int("seq") == s.Next })
	return m
}
