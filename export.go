package odds

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/export"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/internal/sys/outfile"
	"github.com/odds/odds/label"
)

// Export writes the chain of [Model.Explore], with the model's rewards, to files
// whose names begin with prefix. The properties of options are rewritten over
// the exported labels, and not answered. See Options.Force for the files that it replaces.
//
// When a budget ends the exploration, the chain is partial. The same goes for
// cancelling ctx, but then no earlier export is replaced. If a budget ends the
// writing too, the report lists no files.
func (m *Model) Export(ctx context.Context, prefix string, format export.Format, options Options) (*Report, error) {
	path, err := format.Path(prefix)
	if err != nil {
		return nil, err
	}
	j, err := m.newJob(options)
	if err != nil {
		return nil, err
	}
	guard := m.guard(options.Force, options.File)
	destination := export.Destination{Prefix: prefix, Format: format, Force: guard.Force, Inputs: guard.Inputs}
	if err := destination.Check(len(j.Properties)+len(j.File.Names()) > 0, j.Exact); err != nil {
		return nil, err
	}
	properties, err := j.parse()
	if err != nil {
		return nil, err
	}
	if len(properties) > 0 && !format.TakesProperties() {
		return nil, fmt.Errorf("the format %s has no properties", format)
	}
	c, err := j.exportGroup(properties).chain(ctx)
	if errors.Is(ctx.Err(), context.Canceled) && outfile.Exists(path) {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, err
	}
	writing, release := j.budget().Stage(ctx, 1)
	defer release()
	x := &exporter{Chain: c, format: format, out: export.Chain{Matrix: c.Matrix, Exact: j.Exact}}
	var written export.Written
	if err = x.prepare(writing, properties); err == nil {
		written, err = destination.Write(writing, &x.out)
	}
	if ended(writing, err) && budget.Spent(context.Cause(writing)) {
		c.Report.Answered, c.Report.Labels = false, nil
		c.Report.note("nothing was written: %s", budget.Why(writing))
		return c.Report, nil
	} else if err != nil {
		return nil, err
	}
	for i, word := range written.Command {
		written.Command[i] = shellQuote(word)
	}
	report := c.Report
	report.Files, report.Command, report.Notes = written.Files, strings.Join(written.Command, " "), appendNew(report.Notes, written.Notes...)
	report.Legend = x.out.Legend
	return report, nil
}

// exportGroup shows every label and reward, but "draws" only for a property,
// since it is as large as the chain.
func (j *job) exportGroup(properties []*logic.Property) *group {
	g := j.wholeGroup(j.names.Labels)
	for _, name := range j.names.Rewards {
		if j.names.prism || name != drawsReward {
			g.view.rewards = insert(g.view.rewards, name)
		}
	}
	for i, p := range properties {
		g.add(p, i)
	}
	g.view.listResults = len(properties) == 0
	g.view.cutPayingLoops = false // a reader may ask anything
	return g
}

// An exporter gives the parts of a chain names that other tools can read.
type exporter struct {
	*Chain
	format export.Format
	out    export.Chain

	labelNames, variableNames, rewardNames export.Names
	labels, formulas, variables            map[string]string // exported names, by ours
	rewards                                map[string][2]string
	unexplored, steps                      string
}

func (x *exporter) prepare(ctx context.Context, properties []*logic.Property) error {
	x.labels, x.formulas, x.variables, x.rewards = map[string]string{}, map[string]string{}, map[string]string{}, map[string][2]string{}
	if x.format == export.Dot { // which shows the user's own names and text
		x.addLabel(label.Init, x.Labels[label.Init])
		x.addRewards()
		x.out.Describe, x.out.Explain = x.drawState, x.drawTransition
		return x.exploration.vouch(x.Report)
	}
	x.addLabels()
	x.addRewards()
	outcomes := x.numberOutcomes()
	x.addOutcomeLabels(outcomes)
	if x.format == export.PRISM || x.format == export.PM {
		x.addVariables(outcomes)
	}
	if err := x.addProperties(ctx, properties); err != nil {
		return err
	}
	if x.format == export.PRISM || x.format == export.PM {
		x.explainOutcomes(outcomes)
	}
	return x.exploration.vouch(x.Report)
}

func (x *exporter) explain(exported, meaning string) {
	x.out.Legend = append(x.out.Legend, LegendEntry{Exported: exported, Meaning: meaning})
}

func (x *exporter) addLabel(name string, states *label.Set) string {
	x.out.Labels = append(x.out.Labels, export.Label{Name: name, States: states})
	return name
}

func (x *exporter) addLabels() {
	e := x.exploration
	names := appendNew(slices.Clone(builtInLabels), e.labels...)
	if s, ok := e.system.(modelSystem); ok {
		names = appendNew(appendNew([]string{label.Init, label.Deadlock}, s.Labels()...), e.labels...)
	}
	x.labelNames.Reserve(label.Init)
	for i, safe := range append([]string{label.Init}, x.labelNames.MakeAll(names[1:])...) {
		x.labels[names[i]] = x.addLabel(safe, x.Labels[names[i]])
		if safe != names[i] {
			x.explain(strconv.Quote(safe), strconv.Quote(names[i]))
		}
	}
	x.unexplored = x.labels[label.Unexplored]
	if e.names.prism && !x.Report.Complete {
		x.unexplored = x.addLabel(x.labelNames.Make(label.Unexplored), e.unexploredStates())
		if x.unexplored != label.Unexplored {
			x.explain(strconv.Quote(x.unexplored), "the states that this run left unexplored")
		} else {
			x.labels[label.Unexplored] = x.unexplored
		}
	}
}

// addRewards writes a reward that has negative amounts as the difference of two.
func (x *exporter) addRewards() {
	e := x.exploration
	names := slices.DeleteFunc(slices.Clone(e.names.Rewards), func(name string) bool { return !slices.Contains(e.view.rewards, name) })
	stems := slices.Clone(names)
	for i, name := range names {
		if _, err := strconv.Atoi(name); err == nil {
			stems[i] = "reward " + name
		}
	}
	for i, safe := range x.rewardNames.MakeAll(stems) {
		name := names[i]
		gains, losses := splitReward(e.reward(name))
		x.out.Rewards, x.rewards[name] = append(x.out.Rewards, export.Reward{Name: safe, Reward: gains}), [2]string{safe}
		if losses == nil {
			if safe != name {
				x.explain(fmt.Sprintf("R{%q}", safe), fmt.Sprintf("R{%q}", name))
			}
			continue
		}
		gained, lost := x.rewardNames.Make(safe+"_plus"), x.rewardNames.Make(safe+"_minus")
		x.out.Rewards[len(x.out.Rewards)-1].Name, x.rewards[name] = gained, [2]string{gained, lost}
		x.out.Rewards = append(x.out.Rewards, export.Reward{Name: lost, Reward: *losses})
		x.explain(fmt.Sprintf("R{%q} - R{%q}", gained, lost), fmt.Sprintf("R{%q}", name))
	}
}

// A locating system knows the line of source at which a state waits.
type locating interface {
	Where(state []byte) string
}

func (x *exporter) drawState(state int) []string {
	e := x.exploration
	lines := e.describe(state)
	if s, ok := e.system.(locating); ok {
		if bytes, known := e.graph.State(state); known {
			if where := s.Where(bytes); where != "" {
				lines = append(lines, where)
			}
		}
	}
	for _, refusal := range e.graph.Refusals() {
		if refusal.State == state {
			lines = append(lines, strings.Split(refusal.Cause.Error(), "\n")[0])
		}
	}
	return lines
}

func (x *exporter) drawTransition(from, to int) []string {
	s, ok := x.exploration.system.(modelSystem)
	if !ok {
		return nil
	}
	source, _ := x.exploration.graph.State(from)
	target, _ := x.exploration.graph.State(to)
	return s.Explain(source, target)
}
