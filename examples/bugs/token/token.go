// Package token has a bug, a byte modulo 62, and its fix.
package token

import "crypto/rand"

const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

// Token takes each random byte modulo 62. As 256 is 4·62 + 8, the letters A to H
// come up a quarter more often than the rest.
func Token(length int) string {
	token := make([]byte, length)
	rand.Read(token)
	for i, b := range token {
		token[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(token)
}

// TokenFixed throws away the 8 bytes that are left over.
func TokenFixed(length int) string {
	const limit = 256 - 256%len(alphabet)
	token := make([]byte, 0, length)
	for len(token) < length {
		var b [1]byte
		rand.Read(b[:])
		if int(b[0]) < limit {
			token = append(token, alphabet[int(b[0])%len(alphabet)])
		}
	}
	return string(token)
}
