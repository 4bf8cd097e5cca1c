// Searches compares the orders of exploration by the states that each needs.
// Run from the root of the module, it prints the table of docs/search.md and
// draws that page's plot.
package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/odds/odds/search"
)

func main() {
	picture := pflag.String("plot", "docs/search.png", "the PNG file to draw in")
	limit := pflag.Int("max-states", 100_000, "where a search gives up")
	seed := pflag.Uint64("seed", 1, "for the searches that draw")
	pflag.Parse()
	if err := compare(context.Background(), *picture, *limit, *seed); err != nil {
		fmt.Fprintln(os.Stderr, "searches:", err)
		os.Exit(1)
	}
}

func compare(ctx context.Context, picture string, limit int, seed uint64) error {
	if limit < 1 {
		return fmt.Errorf("--max-states must be positive, not %d", limit)
	}
	names := search.Names()
	fmt.Printf("| Call | Bound | %s |\n|---|---|%s\n", strings.Join(names, " | "), strings.Repeat("--:|", len(names)))
	for i, e := range examples {
		s, err := e.load(ctx, ".")
		if err != nil {
			return err
		}
		if i == 0 {
			if err := draw(ctx, picture, s, seed); err != nil {
				return err
			}
		}
		cells := []string{"`" + e.call + "`", fmt.Sprintf("%.0e", e.bound)}
		for _, name := range names {
			states, err := run{s, name, seed}.needs(ctx, limit)
			if err != nil {
				return err
			}
			cells = append(cells, strconv.Itoa(states))
			if states == 0 {
				cells[len(cells)-1] = "more"
			}
		}
		fmt.Printf("| %s |\n", strings.Join(cells, " | "))
	}
	return nil
}
