package tls13

import (
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/internal/suggest"
	"github.com/odds/odds/internal/sys/textfile"
)

// acceptedVersion is the format of a file of accepted findings. One that names none has the first.
const acceptedVersion = "1"

// readAccepted returns the ids in a file, each of which must be known.
func readAccepted(name string, known []string) ([]string, error) {
	if name == "" {
		return nil, nil
	}
	text, err := readText(name)
	if err != nil {
		return nil, err
	}
	var ids []string
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		if err := textfile.Check(line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case len(words) == 2 && words[0] == "version":
			if words[1] != acceptedVersion {
				return nil, fmt.Errorf("%s:%d: the file has version %q, and this release reads version %s", name, i+1, words[1], acceptedVersion)
			}
		case len(words) > 1:
			return nil, fmt.Errorf("%s:%d: a line has one id of a finding, and a remark begins with #", name, i+1)
		case !slices.Contains(known, words[0]):
			return nil, fmt.Errorf("%s:%d: no finding has the id %q%s", name, i+1, words[0], suggest.Hint(words[0], known))
		case !slices.Contains(ids, words[0]):
			ids = append(ids, words[0])
		}
	}
	return ids, nil
}
