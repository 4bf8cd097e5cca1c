package html

import "strconv"

type drawnBar struct {
	Bar
	Solid, Pale, Mark string
	Track             bool
}

func (b Bars) draw() []drawnBar {
	full := b.Full
	if full == 0 {
		for _, bar := range b.Bars {
			full = max(full, bar.Lower, bar.Upper, b.Mark)
		}
	}
	length := func(x float64) string {
		if !(x > 0) {
			return ""
		}
		return percent(min(1, x/full))
	}
	drawn := make([]drawnBar, len(b.Bars))
	for i, bar := range b.Bars {
		drawn[i] = drawnBar{bar, length(bar.Lower), length(bar.Upper), length(b.Mark), b.Full > 0}
	}
	return drawn
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 2, 64) + "%" }
