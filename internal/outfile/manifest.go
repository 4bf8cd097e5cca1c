package outfile

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A manifest is a hidden file. After its heading, each line has a checksum and the
// quoted name of a file.
const manifestHeading = "odds manifest 1\n"

var manifestMark = Opening(manifestHeading)

func (t *target) manifestName() string {
	folder, base := filepath.Split(cmp.Or(t.Mark.set, t.path))
	return folder + "." + base + ".odds"
}

// manifestEntry is what follows the target's checksum.
func (t *target) manifestEntry() string { return " " + strconv.Quote(filepath.Base(t.path)) + "\n" }

// listedChecksum is "" if no manifest lists the target.
func (t *target) listedChecksum() checksum {
	if !manifestMark.Opens(t.manifestName()) {
		return ""
	}
	text, _ := os.ReadFile(t.manifestName())
	for line := range strings.Lines(string(text)) {
		if sum, ok := strings.CutSuffix(line, t.manifestEntry()); ok {
			return checksum(sum)
		}
	}
	return ""
}

// manifestsOf returns the manifests that the targets need. They can be written once those are drafted.
func manifestsOf(targets []*target) ([]*target, error) {
	var manifests []*target
	listed := slices.DeleteFunc(slices.Clone(targets), func(t *target) bool { return t.stream || t.Stale || !t.Mark.needsManifest() })
	for _, first := range listed {
		name := first.manifestName()
		if slices.ContainsFunc(manifests, func(m *target) bool { return m.Name == name }) {
			continue
		}
		manifest, err := locate(File{Name: name, Mark: manifestMark, Write: func(w *bufio.Writer) error {
			_, _ = w.WriteString(manifestHeading)
			for _, t := range listed {
				if t.manifestName() == name {
					_, _ = fmt.Fprint(w, string(t.sum), t.manifestEntry())
				}
			}
			return nil
		}})
		if err != nil {
			return nil, err
		}
		manifests = append(manifests, manifest)
	}
	return manifests, nil
}
