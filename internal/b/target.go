// Package b is the front end for machines in classical B.
//
// Package syntax parses a file, model resolves its names and infers its types, and eval compiles and runs it
// on the values of package value. This package fits that to the engine's seam.
package b

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/b/model"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

const kind = "B machine"

// The labels that every machine has, beside the built-in ones. No predicate is written so.
const (
	invariantLabel = "INVARIANT"
	assertionLabel = "ASSERTIONS "
)

// Recognises reports whether path is a B machine, by its name.
func Recognises(path string) bool {
	info, err := os.Stat(path)
	extension := strings.ToLower(filepath.Ext(path))
	return (extension == ".mch" || err == nil && (extension == ".ref" || extension == ".imp")) && (err != nil || !info.IsDir())
}

// Load reads a machine as a target.
func Load(ctx context.Context, config program.Config) (target.Target, error) {
	t := &machineTarget{Model: target.Model{Loaded: config, Kind: kind}}
	if err := t.CheckConfig(); err != nil {
		return nil, err
	}
	return t, t.Bind(ctx, config.Constants)
}

// Settings writes constants as [model.Load] takes them.
func Settings(constants []program.Constant) map[string]string {
	settings := map[string]string{}
	for _, c := range constants {
		text := target.ConstantText(c.Value)
		if text == "true" || text == "false" {
			text = strings.ToUpper(text)
		}
		settings[c.Name] = text
	}
	return settings
}

type machineTarget struct {
	target.Model
	machine *model.Machine
	names   *target.Vocabulary
}

func (t *machineTarget) Vocabulary() *target.Vocabulary { return t.names }
func (t *machineTarget) Listing() string                { return t.machine.Files[0].Text }

// Bind reads the machine again, since the constants may size its sets.
func (t *machineTarget) Bind(_ context.Context, constants []program.Constant) error {
	m, err := model.Load(target.Path(t.Loaded), Settings(constants))
	if err != nil {
		return err
	}
	t.Loaded.Constants, t.machine = constants, m
	v := &target.Vocabulary{Specification: specification(m)}
	v.Traits = target.Traits{Kind: kind, Transparent: true, Finite: true, Nondeterministic: true}
	v.AlwaysInScope, v.FinalLabels = true, []string{label.Deadlock}
	v.Labels = append([]string{label.Init, label.Deadlock, label.Unexplored, invariantLabel}, Labels(m)...)
	v.OptionalLabels = []string{invariantLabel}
	for _, variable := range m.Variables {
		v.Variables = append(v.Variables, label.Variable{Name: variable.Name, Kind: KindOf(variable.Type)})
	}
	t.names = v
	return nil
}

var builtInLabels = []string{label.Init, label.Deadlock, label.Unexplored, label.End, label.Panicked, label.Leak}

// Labels lists the definitions of a machine that are predicates, unless a built-in label has the name.
func Labels(m *model.Machine) []string {
	return slices.DeleteFunc(m.Labels(), func(name string) bool { return slices.Contains(builtInLabels, name) })
}

func specification(m *model.Machine) *target.Specification {
	s := &target.Specification{Claims: []target.Claim{{Text: invariantLabel, Label: invariantLabel}}}
	for i, assertion := range m.Assertions {
		s.Claims = append(s.Claims, target.Claim{Text: assertion.String(), Label: assertionLabel + strconv.Itoa(i)})
	}
	for _, op := range m.Operations {
		s.Operations = append(s.Operations, op.Name)
	}
	s.CheckPredicate = func(text string) error {
		_, err := m.Predicate(text)
		return err
	}
	s.QuotePredicates = func(property string) (string, error) { return QuotePredicates(property, s.CheckPredicate) }
	return s
}

func (t *machineTarget) Admit(request target.Request) ([]string, error) {
	if request.MapOrder {
		return nil, t.GoOnly("--map-order")
	}
	return nil, nil
}

func (t *machineTarget) Inputs() (paths []string) {
	for _, file := range t.machine.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

func (t *machineTarget) Identity() (map[string]string, error) {
	var texts []byte
	for _, file := range t.machine.Files {
		texts = strconv.AppendQuote(texts, file.Text)
	}
	return map[string]string{"the source": fmt.Sprintf("%x", sha256.Sum256(texts)), "--const": target.ConstantsIdentity(t.Loaded.Constants)}, nil
}

func (t *machineTarget) System(ctx context.Context, view target.View) (target.System, error) {
	return t.newSystem(ctx, view), nil
}
