package main

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"gonum.org/v1/gonum/stat"
)

const header = `| Problem | States | Seconds | Peak MB | Against | Its seconds | Its MB | Speed | Target | Share of its memory | Target |
|---|--:|--:|--:|---|--:|--:|---|---|--:|---|
`

func (b *bench) report(results []result) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s on %s/%s, %d cores. Median times and largest peaks, with `--runs %d --peer-runs %d`.\n\n%s",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs, b.peerRuns, header)
	notes := b.meanSpeeds(results)
	for _, r := range results {
		text.WriteString("| " + strings.Join(r.cells(!b.small), " | ") + " |\n")
		notes = append(notes, r.notes()...)
	}
	if len(notes) > 0 {
		text.WriteString("\n- " + strings.Join(notes, "\n- ") + "\n")
	}
	return text.String()
}

// meanSpeeds judges each family of rows that was measured whole.
func (b *bench) meanSpeeds(results []result) (notes []string) {
	const family = 5
	for _, target := range meanTargets {
		var speeds []float64
		for _, r := range results {
			if speed, ok := r.speedUp(); ok && !r.quickest().unfinished && strings.HasPrefix(r.name, target.prefix) {
				speeds = append(speeds, speed)
			}
		}
		if len(speeds) == family && !b.small {
			mean := stat.GeometricMean(speeds, nil)
			notes = append(notes, fmt.Sprintf("On the %s, odds is %s times as fast as PRISM in the geometric mean. The target is %s.",
				target.problems, figure(mean), verdict(fmt.Sprint(target.speed), mean >= target.speed)))
		}
	}
	return notes
}

// quickest returns the rival to beat, or nil unless all of them were measured.
func (r result) quickest() *timing {
	rivals := r.timings[1:]
	if slices.ContainsFunc(rivals, func(t *timing) bool { return !t.measured() }) {
		return nil
	}
	return slices.MinFunc(rivals, func(a, b *timing) int { return cmp.Compare(a.median(), b.median()) })
}

func (r result) speedUp() (float64, bool) {
	ours, rival := r.timings[0], r.quickest()
	if !ours.measured() || rival == nil {
		return 0, false
	}
	speed := rival.median() / ours.median()
	if r.perState {
		speed *= float64(ours.states) / float64(rival.states)
	}
	return speed, true
}

// cells returns the line of the table. A figure that was not measured stays empty.
func (r result) cells(judged bool) []string {
	var states, seconds, megabytes, itsSeconds, itsMegabytes, speed, speedTarget, share, memoryTarget string
	ours, rival, last := r.timings[0], r.quickest(), r.timings[len(r.timings)-1]
	if r.share == 0 {
		last = rival
	}
	against := r.timings[1].name
	if ours.measured() {
		states, seconds, megabytes = whole(float64(ours.states)), figure(ours.median()), whole(ours.megabytes)
	}
	if rival != nil {
		against, itsSeconds, itsMegabytes = rival.name, figure(rival.median()), whole(last.megabytes)
		if rival != last {
			itsMegabytes += " (" + last.name + ")"
		}
	}
	if ratio, ok := r.speedUp(); ok {
		// A target below 1 is put as a multiple of the other's time.
		speed, speedTarget = figure(ratio)+"× as fast", verdict(fmt.Sprintf("≥ %.3g", r.speed), ratio >= r.speed)
		if r.speed < 1 {
			speed, speedTarget = figure(1/ratio)+"× its time", verdict(fmt.Sprintf("≤ %.3g", 1/r.speed), ratio >= r.speed)
		}
		if r.perState {
			speed += " a state"
		}
		if rival.unfinished {
			itsSeconds, speed = "over "+itsSeconds, "over "+speed
		}
		if r.share > 0 && last.megabytes > 0 {
			share = fmt.Sprintf("%.3f", ours.megabytes/last.megabytes)
			memoryTarget = verdict(fmt.Sprint("≤ ", r.share), ours.megabytes <= r.share*last.megabytes)
		}
	}
	if r.mostMegabytes > 0 && ours.measured() && ours.megabytes > 0 {
		memoryTarget = verdict("over "+whole(float64(r.leastStates))+" states in "+whole(r.mostMegabytes)+" MB",
			ours.states > r.leastStates && ours.megabytes <= r.mostMegabytes)
	}
	if !judged {
		speedTarget, memoryTarget = "", ""
	}
	return []string{r.problem, states, seconds, megabytes, against, itsSeconds, itsMegabytes, speed, speedTarget, share, memoryTarget}
}

func (r result) notes() (notes []string) {
	for _, t := range r.timings {
		switch {
		case t.needs != "":
			notes = append(notes, fmt.Sprintf("%s: %s was not run, for want of `%s`.", r.problem, t.name, t.needs))
		case t.err != nil:
			notes = append(notes, fmt.Sprintf("%s: %s **failed**: `` %s ``", r.problem, t.name, t.err))
		case t.remark != "":
			notes = append(notes, fmt.Sprintf("%s: %s %s.", r.problem, t.name, t.remark))
		}
	}
	return notes
}

func verdict(target string, met bool) string {
	if met {
		return target + ": met"
	}
	return target + ": **missed**"
}

// figure gives three significant digits, and never an exponent.
func figure(x float64) string {
	if x >= 99.95 {
		return whole(x)
	}
	return fmt.Sprintf("%#.3g", x)
}

// whole is empty for 0, which stands for unknown.
func whole(x float64) string {
	if x == 0 {
		return ""
	}
	return message.NewPrinter(language.English).Sprintf("%.0f", x)
}
