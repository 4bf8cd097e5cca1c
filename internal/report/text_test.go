package report

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/odds/odds/dtmc"
)

func TestPrintedBoundsExcludeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		x := math.Ldexp(random.Float64(), -random.IntN([]int{1, 20, 1075}[i%3]))
		if i%10 == 0 {
			x = float64(random.IntN(1001)) / 1000
		}
		p := NewQuantity(dtmc.Value{Interval: dtmc.Interval{Lower: x, Upper: x}}, 0, false)
		lower, _ := json.Marshal(p.Lower)
		upper, _ := json.Marshal(p.Upper)
		digits := 6 + i%10
		for _, texts := range [][2]string{
			{string(lower), string(upper)},
			{RoundOutward(p.Lower, digits, -1), RoundOutward(p.Upper, digits, +1)},
		} {
			for side, text := range texts {
				wrong := 1 - 2*side
				decimal, _ := new(big.Rat).SetString(text)
				float, _ := strconv.ParseFloat(text, 64)
				if decimal.Cmp(new(big.Rat).SetFloat64(x)) == wrong || (float-x)*float64(wrong) > 0 || math.Abs(float-x) > x/1e4+1e-322 {
					t.Fatalf("%x is printed as %v", x, texts)
				}
			}
		}
	}
}

func TestDecimal(t *testing.T) {
	for want, bounds := range map[string][2]float64{
		"0":                      {0, 0},
		"1":                      {1, 1},
		"0.166667":               {0.16666666, 0.16666667},
		"0.250000":               {0.25 - 1e-15, 0.25 + 1e-15},
		"0.0009765625":           {1.0/1024 - 1e-18, 1.0/1024 + 1e-18},
		"0.99999999":             {0.99999999 - 1e-15, 0.99999999 + 1e-15},
		"3.05494e-151":           {3.0549363e-151, 3.0549364e-151},
		"[0.999999999999999, 1]": {1 - 3e-16, 1},
		"[0.333333, 0.666667]":   {1.0 / 3, 2.0 / 3},
		"[0.123456, 0.654322]":   {0.1234569, 0.6543211},
		"[0, 1e-09]":             {0, 1e-9},
	} {
		if got := StyleOf(new(Report)).Decimal(Quantity{Lower: bounds[0], Upper: bounds[1]}); got != want {
			t.Errorf("%v is printed as %s, want %s", bounds, got, want)
		}
	}
}

func TestLongHistogramsKeepTheLikeliest(t *testing.T) {
	var r Report
	for i := range 100 {
		p := float64(i+1) / 8192
		r.Outcomes = append(r.Outcomes, Outcome{Outcome: strconv.Itoa(i), Quantity: Quantity{Lower: p, Upper: p}})
	}
	var b strings.Builder
	if err := r.WriteText(&b); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(b.String(), "\n")
	if len(lines) != 23 || !strings.HasPrefix(lines[1], "  80 ") || !strings.HasPrefix(lines[21], "  ... and 80 more, none above 0.00976563") {
		t.Errorf("got\n%s", b.String())
	}
}
