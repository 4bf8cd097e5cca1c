package odds

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

const drawsReward = "draws"

// A goTarget is a Go program as a target.
type goTarget struct {
	program    *golang.Program
	config     program.Config
	vocabulary *vocabulary // made when first needed
}

func loadGo(ctx context.Context, config program.Config) (*goTarget, error) {
	loaded, err := golang.Load(ctx, config)
	if err != nil {
		return nil, err
	}
	return &goTarget{program: loaded, config: config}, nil
}

var resultName = regexp.MustCompile(`^result\d*$`)

func (g *goTarget) names() *vocabulary {
	if g.vocabulary != nil {
		return g.vocabulary
	}
	v := &vocabulary{rewards: map[string]rewardKind{}, open: g.program.OpenNames()}
	v.Labels = append([]string{label.Init, label.Unexplored}, g.program.Labels()...)
	v.Variables, v.Constants = g.program.Variables(), propertyConstants(g.config.Constants)
	v.Lookup = g.lookUp
	for _, variable := range v.Variables {
		if resultName.MatchString(variable.Name) {
			v.results = append(v.results, variable)
		}
	}
	for _, spec := range g.config.Labels {
		v.givenLabels = append(v.givenLabels, spec.Name)
	}
	// A bare R means the first reward, which should be the user's if there is one.
	for _, reward := range g.program.Rewards() {
		if reward.Name != drawsReward {
			v.Rewards, v.rewards[reward.Name] = append(v.Rewards, reward.Name), rewardKind{inStates: reward.PerState, neverNegative: reward.Counts}
		}
	}
	v.Rewards, v.rewards[drawsReward] = append(v.Rewards, drawsReward), rewardKind{neverNegative: true}
	g.vocabulary = v
	return v
}

// lookUp leaves a name that is simply unknown to the caller, which has more
// names to suggest.
func (g *goTarget) lookUp(name string) (label.Variable, bool, error) {
	variable, err := g.program.Variable(name)
	if !errors.Is(err, golang.ErrUnknownVariable) {
		return variable, err == nil, err
	}
	for _, local := range g.vocabulary.Variables {
		if strings.HasSuffix(local.Name, "."+name) {
			return variable, false, fmt.Errorf("unknown name %s; a local is named with its function, as in %s", name, local.Name)
		}
	}
	return variable, false, nil
}

func (g *goTarget) bind(ctx context.Context, constants []program.Constant) error {
	if err := g.program.Bind(ctx, constants); err != nil {
		return err
	}
	sameKind := func(a, b program.Constant) bool { return a.Name == b.Name && a.Value.Kind() == b.Value.Kind() }
	if !slices.EqualFunc(g.config.Constants, constants, sameKind) {
		g.vocabulary = nil // the results may have other types
	}
	g.config.Constants = constants
	g.names().Constants = propertyConstants(constants)
	return nil
}

func (g *goTarget) system(ctx context.Context, v view) (system, error) {
	s, err := g.program.System(ctx, golang.Options{
		Watch: v.watches, Labels: v.labels, Rewards: v.rewards, CutPayingLoops: v.cutPayingLoops,
		DescendingMaps: v.descendingMaps, ListResults: v.listResults, ResultLaw: v.resultLaw, Witnesses: v.witnesses,
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (g *goTarget) run(ctx context.Context, execution program.Execution) (program.Ending, error) {
	return g.program.Run(ctx, execution)
}

func (g *goTarget) command(execution program.Execution) string {
	c := g.config
	var flags []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			flags = append(flags, flag, value)
		}
	}
	for _, constant := range c.Constants {
		add("--const", constant.Name+"="+constantText(constant.Value))
	}
	add("--tags", c.Tags...)
	add("--env", c.Env...)
	add("--stub", c.Stubs...)
	add("--skip", c.Skip...)
	if c.RealSeeds {
		flags = append(flags, "--real-seeds")
	}
	if c.IdealSeeds {
		flags = append(flags, "--real-seeds=false")
	}
	if !c.Clock.IsZero() {
		add("--clock", c.Clock.Format(time.RFC3339Nano))
	}
	if c.Limits.Depth > program.DefaultDepth {
		add("--max-depth", strconv.Itoa(c.Limits.Depth))
	}
	if c.Limits.Allocation > program.DefaultAllocation {
		add("--max-alloc", strconv.FormatInt(c.Limits.Allocation, 10))
	}
	if execution.DescendingMaps {
		add("--map-order", descending)
	}
	if execution.Detail {
		flags = append(flags, "--detail")
	}
	add("--draws", strings.Join(execution.Draws, ","))
	if execution.ThenSeed {
		add("--seed", strconv.FormatUint(execution.Seed, 10))
	}
	arguments := []string{c.Target}
	if c.Call != "" {
		arguments = append(arguments, c.Call)
	}
	words := slices.Concat([]string{"odds", "run"}, arguments, flags)
	if strings.HasPrefix(c.Target, "-") || strings.HasPrefix(c.Call, "-") {
		words = slices.Concat(words[:2], flags, []string{"--"}, arguments)
	}
	for i, word := range words {
		words[i] = shellQuote(word)
	}
	if c.Dir != "" {
		words = append([]string{"cd", "--", shellQuote(c.Dir), "&&"}, words...)
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w./-][\w./,:=+@-]*$`)

// shellQuote makes text one word of a POSIX shell, on one line.
func shellQuote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	if framed := "." + text + "."; Escape(framed) == framed {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	var b strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return "$'" + b.String() + "'"
}
