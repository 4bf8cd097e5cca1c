// Command echomodel is the least model that has a command line.
package main

import "github.com/odds/odds/mbt"

type state struct{ Asked bool }

func main() {
	m := mbt.New("echo", state{})
	m.Input("ping").Do(func(s *state, _ mbt.Event) { s.Asked = true })
	m.Output("pong").
		When(func(s state, _ mbt.Event) bool { return s.Asked }).
		Do(func(s *state, _ mbt.Event) { s.Asked = false })
	mbt.Main(m, mbt.Func(func() func(mbt.Event) []mbt.Event {
		return func(mbt.Event) []mbt.Event { return mbt.Reply("pong") }
	}))
}
