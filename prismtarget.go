package odds

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/prism"
	"github.com/odds/odds/internal/suggest"
	"github.com/odds/odds/internal/sys/textfile"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// A prismTarget is a model in PRISM's language, or a .tra file, as a target.
type prismTarget struct {
	model      *prism.Model
	config     program.Config
	vocabulary *vocabulary
	notes      []string // about the options of the job in hand
}

var modelKeyword = regexp.MustCompile(`(?m)^\s*(dtmc|probabilistic|endmodule)\b`)

// modelPath returns the file that a config names, if that is a PRISM model.
func modelPath(config program.Config) (string, bool) {
	path := config.Target
	if config.Dir != "" && !filepath.IsAbs(path) {
		path = filepath.Join(config.Dir, path)
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return path, false
	case prism.IsModel(path):
		return path, true
	case err != nil || !info.Mode().IsRegular() || filepath.Ext(path) == ".go":
		return path, false
	}
	file, err := os.Open(path)
	if err != nil {
		return path, false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	return path, modelKeyword.MatchString(textfile.Decode(head))
}

func goOnly(what, target string) error {
	return fmt.Errorf("%s is for Go programs, and %s is a PRISM model", what, Escape(target))
}

func loadPRISM(ctx context.Context, path string, c program.Config) (*prismTarget, error) {
	changed := func(value, usual int64) bool { return value != 0 && value != usual }
	for _, flag := range []struct {
		given        bool
		name, advice string
	}{
		{c.Call != "", fmt.Sprintf("a CALL such as %q", c.Call), "; a property needs -p"},
		{len(c.Labels) > 0, "--label", "; define the label in the model, or in a file for --props"},
		{len(c.Rewards) > 0, "--reward", "; define the reward in the model"},
		{len(c.Tags) > 0, "--tags", ""}, {len(c.Env) > 0, "--env", ""}, {len(c.Stubs) > 0, "--stub", ""},
		{len(c.Skip) > 0, "--skip", ""}, {c.RealSeeds || c.IdealSeeds, "--real-seeds", ""}, {!c.Clock.IsZero(), "--clock", ""},
		{changed(int64(c.Limits.Depth), program.DefaultDepth), "--max-depth", ""},
		{changed(c.Limits.Allocation, program.DefaultAllocation), "--max-alloc", "; see --max-memory"},
		{changed(c.Limits.Width, program.DefaultWidth), "--max-width", ""},
	} {
		if flag.given {
			return nil, fmt.Errorf("%w%s", goOnly(flag.name, c.Target), flag.advice)
		}
	}
	model, err := prism.Open(path)
	if err != nil {
		return nil, err
	}
	p := &prismTarget{model: model, config: c}
	if err := p.bind(ctx, c.Constants); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *prismTarget) names() *vocabulary { return p.vocabulary }

// compile returns a system whose transitions pay the given rewards.
func (p *prismTarget) compile(rewards []string) (*prism.System, error) {
	texts := map[string]string{}
	for _, c := range p.config.Constants {
		texts[c.Name] = constantText(c.Value)
	}
	return p.model.System(prism.Options{Constants: texts, Rewards: rewards})
}

func (p *prismTarget) bind(_ context.Context, constants []program.Constant) error {
	p.config.Constants = constants
	s, err := p.compile(nil)
	if err != nil {
		return p.withTypo(err)
	}
	v := &vocabulary{rewards: map[string]rewardKind{}, ownSteps: true, prism: true, readWhole: p.model.Explicit()}
	v.AlwaysInScope = true
	v.Labels = appendNew(append([]string{label.Init}, s.Labels()...), label.Unexplored)
	v.Variables, v.Constants = slices.Concat(s.Variables(), s.Formulas()), s.Constants()
	for name, value := range propertyConstants(constants) {
		if slices.ContainsFunc(v.Variables, func(variable label.Variable) bool { return variable.Name == name }) {
			return fmt.Errorf("--const %s: that is a variable of %s", name, Escape(p.config.Target))
		} else if _, declared := v.Constants[name]; !declared {
			v.Constants[name] = value
		}
	}
	for _, reward := range p.model.Rewards() {
		if slices.Contains(v.Rewards, reward.Name) {
			return fmt.Errorf("%s: %q is the name of one reward structure and the number of another", Escape(p.config.Target), reward.Name)
		}
		v.Rewards = append(v.Rewards, reward.Name)
		v.rewards[reward.Name] = rewardKind{inStates: reward.States, alsoOnEdges: reward.Transitions, neverNegative: true}
	}
	p.vocabulary = v
	return s.Err()
}

// withTypo adds to err a given constant that may have been meant for a missing one.
func (p *prismTarget) withTypo(err error) error {
	missing := slices.DeleteFunc(slices.Clone(p.model.Undefined()), func(name string) bool {
		return slices.ContainsFunc(p.config.Constants, func(c program.Constant) bool { return c.Name == name })
	})
	for _, c := range p.config.Constants {
		if meant := suggest.Nearest(c.Name, missing); meant != "" && !slices.Contains(p.model.Undefined(), c.Name) {
			return fmt.Errorf("%w; is --const %s meant to be %s?", err, c.Name, meant)
		}
	}
	return err
}

// adapt fits a job's options to the model, or says why they cannot apply.
func (p *prismTarget) adapt(o *Options) error {
	switch {
	case o.MapOrder != "":
		return goOnly("--map-order", p.config.Target)
	case o.Witnesses > 0 && len(o.Properties) == 0 && o.File == nil:
		return errors.New("a PRISM model has no outcomes, so --witness needs a property")
	}
	p.notes = nil
	if p.model.Explicit() && (o.MaxStates > 0 || o.Search != "" && o.Search != "bfs") {
		p.notes = []string{"a .tra file is read whole, whatever --search and --max-states say"}
	}
	if p.model.Explicit() {
		o.MaxStates, o.Search = 0, ""
	}
	known := slices.Clone(p.model.Undefined())
	if o.File != nil {
		for _, constant := range o.File.Undefined() {
			known = append(known, constant.Name)
		}
	}
	for _, c := range p.config.Constants {
		used := regexp.MustCompile(`(^|[^\w"])` + regexp.QuoteMeta(c.Name) + `($|[^\w"])`)
		if !slices.Contains(known, c.Name) && !slices.ContainsFunc(o.Properties, used.MatchString) {
			return fmt.Errorf("--const %s: neither the model nor a property leaves that constant undefined%s", c.Name, suggest.Hint(c.Name, known))
		}
	}
	return nil
}

func (p *prismTarget) system(_ context.Context, v view) (system, error) {
	if steps := p.config.Limits.Steps; steps != 0 && steps != program.DefaultSteps {
		return nil, goOnly("--max-steps", p.config.Target)
	}
	s, err := p.compile(v.rewards)
	if err != nil {
		return nil, err
	}
	return prismSystem{s, p.notes}, nil
}

func (p *prismTarget) run(context.Context, program.Execution) (program.Ending, error) {
	return program.Ending{}, goOnly("run", p.config.Target)
}

func (*prismTarget) command(program.Execution) string { return "" }

// A prismSystem has no outcomes, draws or maps.
type prismSystem struct {
	*prism.System
	notes []string
}

func (prismSystem) OutcomeKey([]byte) outcome.Key         { return "" }
func (prismSystem) Draws([][]byte) ([]golang.Draw, error) { return nil, nil }
func (prismSystem) MapRanges() []string                   { return nil }
func (s prismSystem) Notes() []string                     { return slices.Concat(s.notes, s.System.Notes()) }

// findInitial tells the model where runs begin.
func (e *exploration) findInitial() error {
	s, ok := e.system.(modelSystem)
	if !ok {
		if n := e.graph.Initial(); n > 1 {
			return fmt.Errorf("the program has %d initial states", n)
		}
		return nil
	}
	initial := s.InitialStates(e.graph)
	e.model.Initial, e.model.OwnUnexplored = initial[0], slices.Contains(s.Labels(), label.Unexplored)
	if len(initial) > 1 {
		e.model.Initials = label.NewSet(e.graph.Len())
		for _, state := range initial {
			e.model.Initials.Add(state)
		}
	}
	return nil
}

// beforeInitialStates corrects a result that takes there to be one initial
// state, and "unexplored" to be built in. A model need not agree.
func beforeInitialStates(p *logic.Property, result logic.Result) logic.Result {
	if labels := p.Needs().Labels; !slices.Contains(labels, label.Init) && !slices.Contains(labels, label.Unexplored) {
		return result
	} else if p.HasThreshold() {
		return logic.Result{Verdict: logic.Undecided}
	}
	return logic.Result{Numeric: true, Value: dtmc.Value{Interval: dtmc.Interval{Lower: math.Inf(-1), Upper: math.Inf(1)}}}
}

// vouch must follow the last look at a state, since a model's labels, formulas
// and state rewards can fail, or round, only when they are evaluated.
func (e *exploration) vouch(report *Report) error {
	s, ok := e.system.(modelSystem)
	if !ok {
		return nil
	}
	if e.model.OwnUnexplored && len(e.properties) > 0 && e.everHolds(label.Unexplored) {
		report.note(`the model itself labels some states "unexplored"; they count as it describes them, so its answers need not be those of the program that it came from`)
	}
	report.Assumptions = appendNew(report.Assumptions, s.Assumptions()...)
	return s.Err()
}

// steps describes a path of a model.
func steps(s modelSystem, states [][]byte) []Step {
	steps := make([]Step, len(states))
	for i, state := range states {
		steps[i] = (Step{State: s.Describe(state), Commands: []string{}})
		if i > 0 {
			steps[i].Commands = s.Explain(states[i-1], state)
		}
	}
	return steps
}

func (s Step) row() []string {
	if len(s.Commands) == 0 {
		return []string{s.State}
	}
	return []string{s.State, Escape(strings.Join(s.Commands, " or "))}
}
