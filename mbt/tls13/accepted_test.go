package tls13

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/mbt/tls13/internal/handshake"
	"github.com/odds/odds/mbt/tls13/internal/wire"
)

func TestEveryIDOfVersion1KeepsItsLevelAndSection(t *testing.T) {
	for _, side := range []wire.Side{wire.Server, wire.Client} {
		name := "testdata/accepted-v1-" + side.String() + ".txt"
		c, err := newCampaign(side, Options{AcceptFile: name})
		if err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			id, want, cited := strings.Cut(strings.TrimSpace(line), " # ")
			rule, _ := c.Rule(id)
			got := rule.Level.String() + " " + rule.Section
			if cited && (got != want || !slices.Contains(c.accepted, id)) {
				t.Errorf("%s of a %s is %s, want it accepted as %s", id, side, got, want)
			}
		}
	}
}

func TestEveryRuleHasASectionOfRFC9846(t *testing.T) {
	for _, side := range []wire.Side{wire.Server, wire.Client} {
		role := handshake.NewRole(side)
		for _, id := range role.RuleNames() {
			rule, _ := role.Rule(id)
			if handshake.Section9846(rule.Section) == "" {
				t.Errorf("%s cites §%s, which has no match", id, rule.Section)
			}
		}
	}
}
