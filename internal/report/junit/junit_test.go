package junit

import (
	"strings"
	"testing"
	"time"
)

func TestWrite(t *testing.T) {
	suite := Suite{Name: "a&b", Elapsed: 1500 * time.Millisecond, Output: "note", Cases: []Case{
		{Name: "passes"},
		{Name: "fails", Failure: &Problem{Message: `"no"`, Detail: "<\x00]]>"}},
		{Name: "breaks", Error: &Problem{Message: "why"}},
		{Name: "waits", Skipped: &Problem{Message: "later"}},
	}}
	const want = `<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by odds -->
<testsuites name="a&amp;b" tests="4" failures="1" errors="1" time="1.500">
  <testsuite name="a&amp;b" tests="4" failures="1" errors="1" time="1.500" skipped="1">
    <testcase name="passes" classname="a&amp;b"></testcase>
    <testcase name="fails" classname="a&amp;b">
      <failure message="&#34;no&#34;">&lt;` + "\ufffd" + `]]&gt;</failure>
    </testcase>
    <testcase name="breaks" classname="a&amp;b">
      <error message="why"></error>
    </testcase>
    <testcase name="waits" classname="a&amp;b">
      <skipped message="later"></skipped>
    </testcase>
    <system-out>note</system-out>
  </testsuite>
</testsuites>
`
	var got strings.Builder
	if err := suite.Write(&got); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, &got, want)
	}
}

func TestClassNamesHaveNoDots(t *testing.T) {
	var got strings.Builder
	err := Suite{Name: "TLS 1.3 127.0.0.1", Cases: []Case{{Name: "x=0.5"}}}.Write(&got)
	for _, want := range []string{`<testsuite name="TLS 1.3 127.0.0.1"`, `<testcase name="x=0.5" classname="TLS 1_3 127_0_0_1">`} {
		if err != nil || !strings.Contains(got.String(), want) {
			t.Errorf("got %v and\n%s\nwant %s", err, &got, want)
		}
	}
}
