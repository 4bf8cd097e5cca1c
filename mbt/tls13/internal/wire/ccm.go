package wire

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"slices"
)

// A ccm is the mode of RFC 3610, for additional data of 1 to 65,279 bytes.
type ccm struct {
	block   cipher.Block
	tagSize int
}

func (c ccm) Overhead() int { return c.tagSize }

// format writes a block of flags, the nonce and a number.
func format(flags byte, nonce []byte, number int) []byte {
	block := make([]byte, aes.BlockSize)
	numberSize := aes.BlockSize - 1 - copy(block[1:], nonce)
	block[0] = flags | byte(numberSize-1)
	for i := range numberSize {
		block[aes.BlockSize-1-i] = byte(number >> (8 * i))
	}
	return block
}

// crypt encrypts or decrypts, from a value of the counter on.
func (c ccm) crypt(nonce []byte, counter int, data []byte) []byte {
	result := make([]byte, len(data))
	cipher.NewCTR(c.block, format(0, nonce, counter)).XORKeyStream(result, data)
	return result
}

func (c ccm) tag(nonce, plaintext, additional []byte) []byte {
	const hasAdditional = 0x40
	sum := format(hasAdditional|byte(c.tagSize-2)/2<<3, nonce, len(plaintext))
	c.block.Encrypt(sum, sum)
	for _, part := range [][]byte{Vector(2, additional), plaintext} {
		for chunk := range slices.Chunk(part, aes.BlockSize) {
			subtle.XORBytes(sum, sum, chunk)
			c.block.Encrypt(sum, sum)
		}
	}
	return c.crypt(nonce, 0, sum[:c.tagSize])
}

func (c ccm) Seal(dst, nonce, plaintext, additional []byte) []byte {
	return slices.Concat(dst, c.crypt(nonce, 1, plaintext), c.tag(nonce, plaintext, additional))
}

func (c ccm) Open(dst, nonce, ciphertext, additional []byte) ([]byte, error) {
	size := len(ciphertext) - c.tagSize
	if size < 0 {
		return nil, BadTag
	}
	plaintext := c.crypt(nonce, 1, ciphertext[:size])
	if subtle.ConstantTimeCompare(c.tag(nonce, plaintext, additional), ciphertext[size:]) == 0 {
		return nil, BadTag
	}
	return append(dst, plaintext...), nil
}
