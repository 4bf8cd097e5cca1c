// Package apis returns the draws of every random API as they come.
package apis

import (
	crand "crypto/rand"
	"encoding/binary"
	"math/big"
	oldrand "math/rand"
	"math/rand/v2"
	"time"
)

func read(fill func([]byte) (int, error)) byte {
	var b [1]byte
	fill(b[:])
	return b[0]
}

func below(limit *big.Int) *big.Int {
	n, _ := crand.Int(crand.Reader, limit)
	return n
}

// Each returns 20 integers and 8 floats, and then 2^100-1 at most.
func Each() []any {
	now := uint64(time.Now().UnixNano())
	pcg, chaCha := rand.New(rand.NewPCG(now, now)), rand.NewChaCha8([32]byte(binary.LittleEndian.AppendUint64(make([]byte, 24), now)))
	return []any{
		rand.IntN(100), rand.Int32N(1000), rand.Int64N(1 << 40), rand.UintN(100), rand.N(uint8(100)),
		rand.Int(), rand.Int32(), rand.Uint32(), pcg.Uint64(), chaCha.Uint64(), read(chaCha.Read),
		oldrand.Intn(100), oldrand.Int31n(100), oldrand.Int63n(100), oldrand.Int63(), oldrand.Uint32(), read(oldrand.Read),
		read(crand.Read), read(crand.Reader.Read), below(big.NewInt(1000)),
		rand.Float64(), rand.Float32(), rand.NormFloat64(), rand.ExpFloat64(),
		oldrand.Float64(), oldrand.Float32(), oldrand.NormFloat64(), oldrand.ExpFloat64(),
		below(new(big.Int).Lsh(big.NewInt(1), 100)),
	}
}
