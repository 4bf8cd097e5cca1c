package cli

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/report/junit"
	"github.com/odds/odds/internal/sys/outfile"
)

// Files holds --force, and the flags that name the files which a command writes.
type Files struct {
	outfile.Guard
	flags   *pflag.FlagSet
	outputs []*FileFlag
}

// A FileFlag names a file to write.
type FileFlag struct {
	outfile.File
	flag  *pflag.Flag
	files *Files
}

// defineForce adds --force, unless that is done.
func (f *Files) defineForce(flags *pflag.FlagSet) {
	if f.flags == nil {
		f.flags = flags
		flags.BoolVar(&f.Force, "force", false, "replace a file that odds did not write, unless it is an input of the run")
	}
}

// Define adds a flag that names a file to write, and --force.
func (f *Files) Define(flags *pflag.FlagSet, name, shorthand string, mark outfile.Mark, usage string) *FileFlag {
	output := &FileFlag{File: outfile.File{Mark: mark}, files: f}
	flags.StringVarP(&output.Name, name, shorthand, "", usage)
	output.flag = flags.Lookup(name)
	f.outputs = append(f.outputs, output)
	f.defineForce(flags)
	return output
}

// DefineJUnit adds --junit.
func (f *Files) DefineJUnit(flags *pflag.FlagSet) *FileFlag {
	return f.Define(flags, "junit", "", junit.Mark, "also write JUnit XML to `FILE`")
}

// CommandFiles lists the files that a command may read: its program, its words, and
// the VALUE of a word such as --config=VALUE.
func CommandFiles(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	program, _ := exec.LookPath(words[0])
	names := append([]string{program}, words...)
	for _, word := range words {
		if _, value, ok := strings.Cut(word, "="); ok {
			names = append(names, value)
		}
	}
	return names
}

// Check refuses, before the work starts, any file that could not be written at its end.
// The run's inputs are this program, its arguments, the files that its other flags name,
// and those given here, now or before.
func (f *Files) Check(inputs ...string) error {
	self, _ := os.Executable()
	f.Inputs = slices.Concat(f.Inputs, inputs, f.flags.Args(), []string{self})
	f.flags.Visit(func(flag *pflag.Flag) {
		if takesPath(flag) && !slices.ContainsFunc(f.outputs, func(output *FileFlag) bool { return output.flag == flag }) {
			f.Inputs = append(f.Inputs, flag.Value.String())
		}
	})
	var files []outfile.File
	for _, output := range f.outputs {
		if output.Wanted() {
			files = append(files, output.File)
		}
	}
	return f.Guard.Check(files...)
}

// Replaces reports whether a flag names a file that exists.
func (f *Files) Replaces() bool {
	return slices.ContainsFunc(f.outputs, func(output *FileFlag) bool { return outfile.Exists(output.Name) })
}

// Wanted reports whether the flag names a file.
func (o *FileFlag) Wanted() bool { return o.Name != "" }

// Save writes the file, if it is wanted. It does so after Ctrl-C too.
func (o *FileFlag) Save(write func(io.Writer) error) error {
	if !o.Wanted() {
		return nil
	}
	return o.files.Write(context.Background(), o.With(write))
}
