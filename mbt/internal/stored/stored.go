// Package stored reads the tester's JSON files, each of which names its format and its version.
package stored

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/odds/odds/internal/sys/jsonfile"
	"github.com/odds/odds/internal/sys/outfile"
	"github.com/odds/odds/internal/sys/textfile"
)

const maxFile = 256 << 20

// A Format is one of the tester's kinds of JSON file.
type Format struct {
	name    string
	version int
	noun    string
	typed   bool // people write such files too, and may leave the heading out
}

// The formats.
var (
	Failure   = Format{name: "odds failure", version: 2, noun: "a saved failure"}
	Scenarios = Format{name: "odds scenarios", version: 1, noun: "a file of scenarios", typed: true}
)

// Mark tells a file that has the format from any other.
func (f Format) Mark() outfile.Mark { return outfile.Opening(`\{\s*"format": "` + f.name + `",`) }

// A Heading is the keys that every file has.
type Heading struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Model   string `json:"model"`
}

// Heading returns that of a new file about a model.
func (f Format) Heading(model string) Heading { return Heading{f.name, f.version, model} }

// Read reads a file that must have the format, in any version up to the latest.
func Read[T any](name string, format Format, into *T) error {
	data, err := textfile.ReadFile(name, maxFile)
	if err != nil {
		return err
	}
	if len(data) > maxFile {
		return fmt.Errorf("%s: %s has at most %d MiB", name, format.noun, maxFile>>20)
	}
	text := textfile.Decode(data)
	if err := textfile.CheckAll(text); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	data = []byte(text)
	if err = format.check(data); err == nil {
		err = jsonfile.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// check reads only the format and the version, since a later one may give the other keys other types.
func (f Format) check(data []byte) error {
	var head struct {
		Format  string
		Version int
	}
	if f.typed {
		head.Format, head.Version = f.name, 1
	}
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	switch err := json.Unmarshal(data, &head); {
	case errors.As(err, &syntax):
		return jsonfile.Unmarshal(data, &head)
	case errors.As(err, &mistyped) && mistyped.Field == "":
		return fmt.Errorf("it is not %s, which is a JSON object, but of the type %s", f.noun, mistyped.Value)
	case head.Format != f.name || mistyped != nil && strings.EqualFold(mistyped.Field, "format"):
		return fmt.Errorf(`it is not %s, which has "format": %q`, f.noun, f.name)
	case err != nil || head.Version < 1:
		return fmt.Errorf(`it needs a "version" that is a whole number, as in "version": %d`, f.version)
	case head.Version > f.version:
		return fmt.Errorf("it has version %d, and this release reads up to %d", head.Version, f.version)
	}
	return nil
}
