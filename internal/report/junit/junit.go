// Package junit writes test results as the JUnit XML that CI servers read.
package junit

import (
	"encoding/xml"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/odds/odds/internal/sys/outfile"
)

const opening = xml.Header + "<!-- Written by odds -->\n"

// Mark is how a report begins.
var Mark = outfile.Opening(regexp.QuoteMeta(opening))

// A Suite is the tests of one run.
type Suite struct {
	Name    string
	Elapsed time.Duration
	Cases   []Case
	Output  string // remarks about the whole run
}

// A Case is one test. It passed unless one of its problems is set.
type Case struct {
	Name    string   `xml:"name,attr"`
	Failure *Problem `xml:"failure"` // the subject is wrong
	Error   *Problem `xml:"error"`   // the test could not tell
	Skipped *Problem `xml:"skipped"`
}

// A Problem says why a case did not pass.
type Problem struct {
	Message string `xml:"message,attr"` // one line
	Detail  string `xml:",chardata"`
}

// Untested is the suite of a run that could not begin. An earlier run's file would tell CI that all is well.
func Untested(suite, test string, cause error) Suite {
	return Suite{Name: suite, Cases: []Case{{Name: test, Error: &Problem{Message: "nothing was tested", Detail: cause.Error()}}}}
}

type totals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type caseElement struct {
	Case
	ClassName string `xml:"classname,attr"`
}

type document struct {
	XMLName xml.Name `xml:"testsuites"`
	totals
	Suite struct {
		totals
		Skipped int           `xml:"skipped,attr"`
		Cases   []caseElement `xml:"testcase"`
		Output  string        `xml:"system-out,omitempty"`
	} `xml:"testsuite"`
}

// Write writes a whole document. Characters that XML cannot hold become U+FFFD.
func (s Suite) Write(w io.Writer) error {
	var d document
	// Jenkins takes what comes before the last dot of a class name for a Java package.
	class := strings.ReplaceAll(s.Name, ".", "_")
	d.totals = totals{Name: s.Name, Tests: len(s.Cases), Time: strconv.FormatFloat(s.Elapsed.Seconds(), 'f', 3, 64)}
	for _, c := range s.Cases {
		switch {
		case c.Failure != nil:
			d.Failures++
		case c.Error != nil:
			d.Errors++
		case c.Skipped != nil:
			d.Suite.Skipped++
		}
		d.Suite.Cases = append(d.Suite.Cases, caseElement{c, class})
	}
	d.Suite.totals, d.Suite.Output = d.totals, s.Output
	text, err := xml.MarshalIndent(d, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, opening+string(text)+"\n")
	}
	return err
}
