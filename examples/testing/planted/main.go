// Planted measures how many steps the tester needs to catch each fault that can be
// planted in the worked examples, when it steers and when it draws inputs uniformly.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

func main() {
	seeds := pflag.Uint64("seeds", 30, "runs of each fault and strategy")
	first := pflag.Uint64("first-seed", 1000, "the first seed")
	limit := pflag.Int("steps", 20_000, "steps after which a run has missed its fault")
	only := pflag.String("only", "", "the start of the names of the faults to measure")
	pflag.Parse()
	log.SetFlags(0)
	if *seeds < 2 || *first == 0 || *limit <= 0 {
		log.Fatal("--seeds must be at least 2, and --first-seed and --steps positive")
	}

	var rows []row
	fmt.Print("| Fault | Steered | Random |\n|---|--:|--:|\n")
	for _, f := range faults() {
		if !strings.HasPrefix(f.name, *only) {
			continue
		}
		r, err := f.compare(*first, *seeds, *limit)
		if err != nil {
			log.Fatal(err)
		}
		rows = append(rows, r)
		fmt.Printf("| %s | %s | %s |\n", f.name, r.steered, r.random)
	}
	summarise(os.Stdout, rows)
}
