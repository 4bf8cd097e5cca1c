package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// A ByteSize is a flag such as 512MiB. K, M, G and T are powers of 1024,
// however the unit is spelled.
type ByteSize int64

const sizePrefixes = "KMGT"

// Type implements [pflag.Value].
func (*ByteSize) Type() string { return "size" }

func (s *ByteSize) String() string {
	n, unit := int64(*s), ""
	for i := 0; i < len(sizePrefixes) && n != 0 && n%1024 == 0; i++ {
		n, unit = n/1024, sizePrefixes[i:i+1]+"iB"
	}
	return strconv.FormatInt(n, 10) + unit
}

// Set implements [pflag.Value].
func (s *ByteSize) Set(text string) error {
	number, scale := strings.TrimSuffix(strings.ToUpper(text), "B"), 1.0
	for i, prefix := range sizePrefixes {
		if rest, ok := strings.CutSuffix(strings.TrimSuffix(number, "I"), string(prefix)); ok {
			number, scale = rest, math.Ldexp(1, 10*(i+1))
			break
		}
	}
	n, err := strconv.ParseFloat(number, 64)
	n *= scale
	if err != nil || !(n >= 1) || n > 1<<60 {
		return errors.New("want a positive size, such as 512MiB or 2G")
	}
	*s = ByteSize(n)
	return nil
}

// A Seconds flag is a duration, in seconds if it has no unit.
type Seconds time.Duration

// Type implements [pflag.Value].
func (*Seconds) Type() string { return "duration" }

func (s *Seconds) String() string {
	if *s == 0 {
		return "0"
	}
	return time.Duration(*s).String()
}

// Set implements [pflag.Value].
func (s *Seconds) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return errors.New("want a positive time, such as 30s or 5m")
	}
	*s = Seconds(d)
	return nil
}

// RefuseEmpty reports a flag that was given as "" or as the number 0, which would pass for not given.
func RefuseEmpty(flags *pflag.FlagSet, names ...string) error {
	for _, name := range names {
		flag := flags.Lookup(name)
		text := flag.Value.String()
		if flag.Changed && (text == "" || text == "0" && flag.Value.Type() != "string") {
			return fmt.Errorf("--%s cannot be %q", name, text)
		}
	}
	return nil
}
