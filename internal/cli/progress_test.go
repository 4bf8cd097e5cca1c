package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/odds/odds"
)

func TestProgressLineIsTrueAndLeavesNothing(t *testing.T) {
	var terminal strings.Builder
	show := progressLine(&terminal)
	show(odds.Progress{States: 3000, Elapsed: 2 * time.Second, Bytes: 5 << 20, Subject: "P=? [ F x ]", Lower: 0.25, Upper: 1.0 / 3})
	show(odds.Progress{Done: true})
	if want := "\r\x1b[K3000 states  1500/s  5 MiB  [0.25, 0.333337] P=? [ F x ]\r\x1b[K"; terminal.String() != want {
		t.Errorf("got %q, want %q", terminal.String(), want)
	}
}
