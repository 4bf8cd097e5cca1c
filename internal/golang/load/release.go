package load

import (
	"fmt"
	"go/build"
	"go/version"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// releases are those of Go whose standard library the models fit, oldest first.
// docs/releases.md says how to add one.
var releases = []string{"go1.26", "go1.27"}

// newestTested is the toolchain that messages advise.
const newestTested = "go1.27.3"

// experiments gives the first release in which a GOEXPERIMENT is on by default,
// for those in which the releases differ.
var experiments = map[string]string{"jsonv2": "go1.27", "sizespecializedmalloc": "go1.27"}

var releaseNumber = regexp.MustCompile(`go\d+(\.\d+)*`)

// release returns the toolchain's release, such as go1.26.
func (t *toolchain) release() string { return version.Lang(releaseNumber.FindString(t.GOVERSION)) }

// ReleaseBefore reports whether the target's toolchain is older than a release, such as go1.27.
func (p *Program) ReleaseBefore(release string) bool {
	return version.Compare(p.loader.toolchain.release(), release) < 0
}

// releaseNames spells the releases for a message, as in "Go 1.26 or 1.27".
func releaseNames() string {
	return "Go " + strings.ReplaceAll(strings.Join(releases, " or "), "go", "")
}

// checkRelease says what to do if the toolchain's release is not one of ours.
func (t *toolchain) checkRelease() error {
	if slices.Contains(releases, t.release()) {
		return nil
	}
	const firstToSwitch = "go1.21" // older go commands ignore GOTOOLCHAIN
	advice := "set GOTOOLCHAIN=" + newestTested
	switch file, needed := t.needed(); {
	case version.Compare(version.Lang(needed), version.Lang(newestTested)) > 0:
		advice = fmt.Sprintf("%s needs %s, so install a newer odds", file, needed)
	case version.Compare(t.release(), firstToSwitch) < 0:
		advice = "install one of those (https://go.dev/dl)"
	case version.Compare(needed, newestTested) > 0:
		advice = "set GOTOOLCHAIN=" + needed
	}
	return fmt.Errorf("the go command is %s, but this odds reads only %s; %s", t.GOVERSION, releaseNames(), advice)
}

// needed returns the go line of the workspace or the module, and its file. The go
// command accepts no older toolchain. It is empty if there is none to be read.
func (t *toolchain) needed() (file, goVersion string) {
	file = t.GOMOD
	if t.inWorkspace() {
		file = t.GOWORK
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return "", ""
	}
	// This skips unknown directives: a newer release's, and those of go.work.
	parsed, err := modfile.ParseLax(file, text, nil)
	if err != nil || parsed.Go == nil {
		return "", ""
	}
	return file, "go" + parsed.Go.Version
}

// releaseTags returns the build tags from go1.1 to the toolchain's release.
func (t *toolchain) releaseTags() []string {
	var tags []string
	for minor := 1; ; minor++ {
		tag := "go1." + strconv.Itoa(minor)
		if version.Compare(tag, t.release()) > 0 {
			return tags
		}
		tags = append(tags, tag)
	}
}

// toolTags returns the build tags of the processor and of the experiments. Those
// of go/build are for the release that built odds, which may be another.
func (t *toolchain) toolTags() []string {
	const prefix = "goexperiment."
	tags := slices.Clone(build.Default.ToolTags)
	set := func(name string, on bool) {
		tags = slices.DeleteFunc(tags, func(tag string) bool { return tag == prefix+name })
		if on {
			tags = append(tags, prefix+name)
		}
	}
	for name, since := range experiments {
		set(name, version.Compare(t.release(), since) >= 0)
	}
	for word := range strings.SplitSeq(t.GOEXPERIMENT, ",") {
		switch name, off := strings.CutPrefix(word, "no"); word {
		case "":
		case "none":
			tags = slices.DeleteFunc(tags, func(tag string) bool { return strings.HasPrefix(tag, prefix) })
		default:
			set(name, !off)
		}
	}
	return tags
}
