package main

import (
	"strings"
	"testing"

	"github.com/odds/odds/mbt"
	"github.com/odds/odds/mbt/tls13"
)

func TestTLSPageFollowsTheVerdict(t *testing.T) {
	finding := tls13.Finding{ID: "rule", Level: mbt.Must, Section: "4.1.2", Section9846: "4.2.2", Got: "<b>hello", Repeat: "odds tls server x"}
	accepted := finding
	accepted.Accepted = true
	coverage := tls13.Coverage{Planted: map[string]int{"a": 5}, NotPlanted: []string{"b", "c"}}
	for verdict, report := range map[string]tls13.Report{
		`bad">a MUST is broken<`: {Findings: []tls13.Finding{finding}, Coverage: coverage},
		`warning">unfinished<`:   {Findings: []tls13.Finding{accepted}, Coverage: coverage},
		`good">passed<`:          {Findings: []tls13.Finding{accepted}, Coverage: coverage, Complete: true},
	} {
		var b strings.Builder
		if err := tlsPage(&report).Write(&b); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{verdict, "MUST §4.1.2", "RFC 9846 §4.2.2", "&lt;b&gt;hello", "odds tls server x", ">1 of 3<"} {
			if !strings.Contains(b.String(), want) {
				t.Errorf("the page with %s lacks %s", verdict, want)
			}
		}
	}
}
