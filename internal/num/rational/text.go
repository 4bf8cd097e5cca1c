package rational

import "math/big"

// MarshalText writes a fraction such as 1/3.
func (x Number) MarshalText() ([]byte, error) { return x.CopyRat().MarshalText() }

// UnmarshalText reads what MarshalText wrote.
func (x *Number) UnmarshalText(text []byte) error {
	r := new(big.Rat)
	err := r.UnmarshalText(text)
	*x = FromRat(r)
	return err
}
