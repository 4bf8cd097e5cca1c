package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/odds/odds/covering"
)

// An option of PICT is a letter in either case, after / or -.
var pictOption = regexp.MustCompile(`(?s)^[-/]([A-Za-z?])(?::(.*))?$`)

// pictFlags gives the flag for each of PICT's options. A colon marks one with a value.
var pictFlags = map[string]string{
	"o:": "--strength=", "d:": "--separator=", "a:": "--alias-separator=", "n:": "--negative-prefix=",
	"e:": "--require=", "r:": "--seed=", "f:": "--format=",
	"r": "--seed=random", "c": "--case-sensitive", "s": "--statistics", "?": "--help",
}

var pictFormats = map[string]covering.Format{"text": covering.TSV, "json": covering.PICTJSON}

// translatePICT replaces PICT's options with the flags that mean the same.
func translatePICT(flags *pflag.FlagSet, arguments []string) []string {
	translated := slices.Clone(arguments)
	for i := 0; i < len(arguments) && arguments[i] != "--"; i++ {
		if flag := flags.Lookup(strings.TrimPrefix(arguments[i], "--")); flag != nil && flag.NoOptDefVal == "" && arguments[i] != flag.Name {
			i++ // the flag's value
			continue
		}
		match := pictOption.FindStringSubmatch(arguments[i])
		if match == nil {
			continue
		}
		option, value := strings.ToLower(match[1]), match[2]
		if value != "" {
			option += ":"
		}
		if format, known := pictFormats[strings.ToLower(value)]; known && option == "f:" {
			value = string(format)
		}
		if flag, known := pictFlags[option]; known {
			translated[i] = flag + value
		}
	}
	return translated
}

// setStrength takes a number of parameters, or "max" for all of them.
func (f *coverFlags) setStrength(text string) (err error) {
	if strings.EqualFold(text, "max") {
		f.options.Strength = covering.MaxStrength
		return nil
	}
	f.options.Strength, err = strconv.Atoi(text)
	if err != nil || f.options.Strength < 1 {
		return errors.New("the strength must be a whole number of at least 1, or max")
	}
	return nil
}

// setSeed takes a number, or "random" to draw one.
func (f *coverFlags) setSeed(text string) (err error) {
	f.randomSeed = text == "random"
	if f.randomSeed {
		f.options.Seed = uint64(rand.Uint32())
		return nil
	}
	f.options.Seed, err = strconv.ParseUint(text, 0, 64)
	if err != nil {
		return errors.New("the seed must be a whole number that is not negative, or random")
	}
	return nil
}

// printStatistics prints the lines of PICT's /s, which scripts read.
func printStatistics(array *covering.Array, elapsed time.Duration) error {
	seconds := int(elapsed.Seconds())
	_, err := fmt.Printf("Combinations:   %d\nGenerated tests:%d\nGeneration time:%d:%02d:%02d\n",
		array.Possible, len(array.Rows), seconds/3600, seconds/60%60, seconds%60)
	return err
}
