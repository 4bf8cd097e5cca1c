package draws

import (
	crand "crypto/rand"
	"encoding/binary"
	"math"
	"math/big"
	oldrand "math/rand"
	"math/rand/v2"
	"os"
	"time"
)

// The values for fixed seeds are those of native runs.

func old(seed int64) *oldrand.Rand { return oldrand.New(oldrand.NewSource(seed)) }
func pcg(seed uint64) *rand.Rand   { return rand.New(rand.NewPCG(seed, seed+1)) }

// want 5=1
func ConstantSeed() int { return old(1).Intn(6) }

// want 5=1
func LargeConstantSeedAfterTheClock() int {
	_ = time.Now().UnixNano()
	return old(1<<31 - 1 + 1).Intn(6)
}

// want 74=1/3 81=1/3 86=1/3
func FewSeeds() int { return old(int64(rand.IntN(3))).Intn(100) }

// want 74=1/2 81=1/2
func FewSeedsOfAWideDraw() int { return old(rand.Int64() & 1).Intn(100) }

// refuse seeds.go time starts --clock
func FewSeedsOfTheClock() int { return old(time.Now().UnixNano() % 100).Intn(2) }

// want 0=1/2 1=1/2
func SeedFromTheClock() int { return pcg(uint64(time.Now().UnixNano())).IntN(2) }

// want 0=1/2 1=1/2
func SmallSeedFromTheClock() int { return pcg(uint64(time.Now().UTC().Nanosecond())).IntN(2) }

// want 0=1/2 1=1/2
func SeedFromTheProcess() int { return old(int64(os.Getpid())).Intn(2) }

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	return z ^ z>>31
}

// want false=1/2 true=1/2
func MixedSeeds() bool {
	seed := func() uint64 { return mix(uint64(time.Now().UnixNano()) ^ uint64(os.Getpid())<<32) }
	return pcg(seed()).IntN(2) == pcg(seed()).IntN(2)
}

// want true=1
func MixedTwins() bool {
	now := time.Now()
	return pcg(mix(uint64(now.UnixNano()))).IntN(2) == pcg(mix(uint64(now.UnixNano()))).IntN(2)
}

func secureSeed() (seed int64) {
	_ = binary.Read(crand.Reader, binary.LittleEndian, &seed)
	return seed
}

// want false=2/3 true=1/3
func SecureSeeds() bool { return old(secureSeed()).Intn(3) == old(secureSeed()).Intn(3) }

// want 0=1/2 1=1/2
func SecureBigSeed() int {
	n, _ := crand.Int(crand.Reader, big.NewInt(math.MaxInt64))
	return old(n.Int64()).Intn(2)
}

// want true=1
func SecureTwins() bool {
	var seed [32]byte
	_, _ = crand.Read(seed[:])
	a, b := rand.New(rand.NewChaCha8(seed)), rand.New(rand.NewChaCha8(seed))
	return a.IntN(3) == b.IntN(3) && a.Float64() == b.Float64() && a.Uint64() == b.Uint64()
}

// want true=1
func Twins() bool {
	seed := time.Now().UnixNano()
	return old(seed).Intn(6) == old(seed).Intn(6)
}

// want true=1
func TwinsByTheModulus() bool {
	seed := rand.Int64N(1 << 40)
	return old(seed).Intn(6) == old(seed+math.MaxInt32).Intn(6)
}

// want false=5/6 true=1/6
func Strangers() bool {
	return old(time.Now().UnixNano()).Intn(6) == old(time.Now().UnixNano()).Intn(6)
}

// Natively the two agree 0.177 of the time, and not 1/6.
//
// refuse seeds.go fixed distance correlated
func Workers() bool {
	base := rand.Int64N(1 << 60)
	return old(base).Intn(6) == old(base+1).Intn(6)
}

// want false=5/6 true=1/6
func WorkersOfVersion2() bool {
	base := rand.Uint64()
	return pcg(base).IntN(6) == pcg(base+1).IntN(6)
}

// want false=1/4 true=3/4
func TwinsHalfTheTime() bool {
	base := uint64(time.Now().UnixNano())
	return pcg(base).IntN(2) == pcg(base+rand.Uint64()%2).IntN(2)
}

// want true=1
func TwinsAfterWrapping() bool {
	seed := int64(rand.Uint64())
	first, negated := old(seed).Intn(6), -seed
	seed++
	seed--
	return first == old(seed).Intn(6) && first == old(-negated).Intn(6)
}

// want false=1/4 true=3/4
func TwinsIfOdd() bool {
	seed := int64(rand.Uint64())
	return pcg(uint64(seed|1)).IntN(2) == pcg(uint64(seed)).IntN(2)
}

// refuse seeds.go readings equal
func ReadingsAreEqual() bool { return time.Now().UnixNano() == time.Now().UnixNano() }

// want false=1/2 true=1/2
func OneSeedForTwoAlgorithms() bool {
	seed := time.Now().Unix()
	return old(seed).Intn(2) == rand.New(rand.NewPCG(uint64(seed), 0)).IntN(2)
}

func sameBySeconds(pause time.Duration) bool {
	first := old(time.Now().Unix()).Intn(4)
	time.Sleep(pause)
	return first == old(time.Now().Unix()).Intn(4)
}

// want true=1
func SameSecond() bool {
	time.Sleep(300 * time.Millisecond)
	return sameBySeconds(0)
}

// want false=3/4 true=1/4
// assume seeds.go independent correlated
func NextSecond() bool { return sameBySeconds(1500 * time.Millisecond) }

// refuse seeds.go time starts
func PerhapsTheNextSecond() bool { return sameBySeconds(time.Second / 2) }

// want true=1
func OneMillisecond() bool {
	seed := time.Now().UnixMilli()
	return old(seed).Intn(6) == old(seed).Intn(6)
}

// refuse seeds.go microseconds UnixNano
func PerhapsOneMicrosecond() bool {
	return old(time.Now().UnixMicro()).Intn(6) == old(time.Now().UnixMicro()).Intn(6)
}

// want true=1
func Copied() bool {
	source := rand.NewPCG(rand.Uint64(), rand.Uint64())
	r := rand.New(source)
	r.IntN(2)
	saved := *source
	first := [...]int{r.IntN(3), r.IntN(4)}
	*source = saved
	return first == [...]int{r.IntN(3), r.IntN(4)}
}

// want true=1
func Reseeded() bool {
	seed := rand.Int64()
	r := old(seed)
	first := r.Perm(3)
	r.Seed(seed)
	return [3]int(first) == [3]int(r.Perm(3))
}

// refuse seeds.go different things
func TwinsAskedDifferently() bool {
	seed := time.Now().UnixNano()
	return old(seed).Intn(4)%2 == old(seed).Intn(2)
}

// want 0=1/2 1=1/2
func SeedDoesNothing() int {
	oldrand.Seed(1)
	return oldrand.Intn(2)
}

func ruin(r func() *oldrand.Rand) bool {
	at := 3
	for at > 0 && at < 10 {
		at += 2*r().Intn(2) - 1
	}
	return at == 10
}

// want false=7/10 true=3/10
// states 16
func SeededWalk() bool {
	r := old(time.Now().UnixNano())
	return ruin(func() *oldrand.Rand { return r })
}

// want false=7/10 true=3/10
// states 30
func WalkSeededAtEachStep() bool {
	return ruin(func() *oldrand.Rand { return old(time.Now().UnixNano()) })
}

// want false=7/10 true=3/10
// states 100
func WalkBesideTwins() bool { return Twins() && SeededWalk() }
