package outfile

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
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

// readManifest returns the checksums by name. What is not a manifest has none.
func readManifest(name string) map[string]checksum {
	sums := map[string]checksum{}
	if !manifestMark.Opens(name) {
		return sums
	}
	text, _ := os.ReadFile(name)
	for line := range strings.Lines(string(text)) {
		sum, quoted, _ := strings.Cut(strings.TrimSpace(line), " ")
		if base, err := strconv.Unquote(quoted); err == nil {
			sums[base] = checksum(sum)
		}
	}
	return sums
}

// listedChecksum is "" if no manifest lists the target.
func (t *target) listedChecksum() checksum {
	return readManifest(t.manifestName())[filepath.Base(t.path)]
}

// writeManifest keeps the entries of other files that are still there, since a file and a
// set may have one name.
func writeManifest(w *bufio.Writer, name string, targets []*target) {
	sums := readManifest(name)
	maps.DeleteFunc(sums, func(base string, _ checksum) bool { return !Exists(filepath.Join(filepath.Dir(name), base)) })
	for _, t := range targets {
		if t.manifestName() == name {
			sums[filepath.Base(t.path)] = t.sum
		}
	}
	_, _ = w.WriteString(manifestHeading)
	for _, base := range slices.Sorted(maps.Keys(sums)) {
		_, _ = fmt.Fprintf(w, "%s %q\n", sums[base], base)
	}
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
			writeManifest(w, name, listed)
			return nil
		}})
		if err != nil {
			return nil, err
		}
		manifests = append(manifests, manifest)
	}
	return manifests, nil
}
