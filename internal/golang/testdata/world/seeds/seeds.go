// Package seeds is run both natively and on the machine.
package seeds

import (
	"fmt"
	oldrand "math/rand"
	"math/rand/v2"
)

func Streams() string {
	old, bytes := oldrand.New(oldrand.NewSource(42)), make([]byte, 5)
	old.Read(bytes)
	text := fmt.Sprintln(bytes, old.Intn(10), old.Int63n(1000), old.Float64(), old.Perm(5), old.NormFloat64(), old.Uint64())
	for _, source := range []rand.Source{rand.NewPCG(1, 2), rand.NewChaCha8([32]byte{1, 2})} {
		r := rand.New(source)
		text += fmt.Sprintln(r.IntN(10), r.Uint32N(7), r.Float32(), r.Perm(5), r.ExpFloat64(), r.Int64(), rand.NewZipf(r, 2, 1, 9).Uint64())
	}
	return text
}

func Die(seed int64) int { return oldrand.New(oldrand.NewSource(seed)).Intn(6) }

func Global(seed int64) int {
	oldrand.Seed(seed)
	return oldrand.Intn(6)
}

func Twins() {
	seed := rand.Int64()
	fmt.Println("seed", seed)
	fmt.Println(Die(seed))
	fmt.Println(Die(seed))
}
