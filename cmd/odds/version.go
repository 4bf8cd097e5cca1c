package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/cli"
)

// release is set by scripts/release. Other builds have the version that Go stamps.
var release string

var versionCommand = cli.Command{
	Name:    "version",
	Summary: "print the version",
	Help: `Usage: odds version

Prints the version of odds, the release of Go that built it, and the platform.
`,
	Define: func(*pflag.FlagSet) cli.Action {
		return func(_ context.Context, arguments []string) (int, error) {
			if len(arguments) > 0 {
				return 0, errors.New("version takes no arguments")
			}
			stamped := ""
			if info, ok := debug.ReadBuildInfo(); ok {
				stamped = info.Main.Version
			}
			_, err := fmt.Printf("odds %s %s %s/%s\n", cmp.Or(release, stamped, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return cli.Answered, err
		}
	},
}
