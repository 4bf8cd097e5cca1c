package mbt

import "github.com/odds/odds/mbt/internal/event"

// A Rule is something that the system must or should do. It has a Name, a [Level], and perhaps
// a Section of the specification. The zero Rule is none.
type Rule = event.Rule

// A Level says how much it matters that a rule is broken, as in RFC 2119.
type Level = event.Level

// The levels. Only a broken Must fails a run.
const (
	Must   = event.Must
	Should = event.Should
)

// The rules that hold for every model, beside those of package spec.
var (
	ruleFresh        = Rule{Name: "an invented value differs from those in use"}
	ruleWorks        = Rule{Name: "the system neither crashes nor talks nonsense"}
	ruleReturns      = Rule{Name: "the system does not hang"}
	ruleSurvives     = Rule{Name: "the system still works after a test"}
	ruleMonitor      = Rule{Name: "the monitor accepts the run"}
	ruleDeadline     = Rule{Name: "an output comes within its deadline"}
	ruleLinearizable = Rule{Name: "the calls are linearizable"}
	ruleFrequency    = Rule{Name: "replies are as frequent as the model's weights say"}
)
