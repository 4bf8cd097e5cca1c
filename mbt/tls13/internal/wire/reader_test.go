package wire

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// A trickle gives its bytes in pieces, and times out before each.
type trickle struct {
	data  []byte
	size  func() int
	ready bool
}

func (s *trickle) Read(buffer []byte) (int, error) {
	if len(s.data) == 0 {
		return 0, io.EOF
	}
	s.ready = !s.ready
	if !s.ready {
		return 0, os.ErrDeadlineExceeded
	}
	n := copy(buffer, s.data[:min(len(s.data), s.size())])
	s.data = s.data[n:]
	return n, nil
}

func drawMessages(t *rapid.T) (messages [][]byte) {
	size := rapid.OneOf(rapid.IntRange(0, 40), rapid.IntRange(MaxContent-8, 2*MaxContent+8))
	for i, n := range rapid.SliceOfN(size, 1, 4).Draw(t, "sizes") {
		messages = append(messages, NewMessage(MessageType(i), bytes.Repeat([]byte{byte(i)}, n)))
	}
	return messages
}

// drawCipher returns a source of equal ciphers, which may be nil.
func drawCipher(t *rapid.T) func() *Cipher {
	if rapid.Bool().Draw(t, "unprotected") {
		return func() *Cipher { return nil }
	}
	suite := rapid.SampledFrom(Suites).Draw(t, "suite")
	return func() *Cipher { return zeroCipher(suite) }
}

func expectItems(t *rapid.T, source io.Reader, c *Cipher, items [][]byte) {
	reader := NewReader(source)
	_ = reader.SetCipher(c)
	for i := 0; ; {
		item, err := reader.Next()
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded):
		case i == len(items) && errors.Is(err, io.EOF):
			return
		case err != nil || i == len(items) || !bytes.Equal(item.Data, items[i]):
			t.Fatalf("item %d has %d bytes, and error %v", i, len(item.Data), err)
		default:
			i++
		}
	}
}

func TestMessagesSurviveAnySplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		messages, newCipher := drawMessages(t), drawCipher(t)
		piece := func() int { return rapid.OneOf(rapid.IntRange(1, 9), rapid.IntRange(1, MaxContent)).Draw(t, "piece") }
		var stream []byte
		for c, rest := newCipher(), slices.Concat(messages...); len(rest) > 0; {
			n := min(piece(), len(rest))
			stream = append(stream, c.Seal(Handshake, rest[:n], rapid.IntRange(0, MaxContent-n).Draw(t, "padding"))...)
			rest = rest[n:]
		}
		expectItems(t, &trickle{data: stream, size: piece}, newCipher(), messages)
	})
}

// An alert is never fragmented (§5.1), and no record is too long, whatever the settings.
func TestTheWriterKeepsToTheRecordLayer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		messages, newCipher := drawMessages(t), drawCipher(t)
		writer := Writer{
			Fragment: rapid.SampledFrom([]int{0, 1, 7, MaxContent}).Draw(t, "fragment"),
			Padding:  rapid.IntRange(0, 20).Draw(t, "padding"),
			Coalesce: rapid.Bool().Draw(t, "coalesce"),
		}
		if writer.Fragment == 1 {
			messages = [][]byte{NewMessage(TypeKeyUpdate, []byte{0})}
		}
		writer.SetCipher(newCipher())
		for _, message := range messages {
			writer.Write(Handshake, message)
		}
		alert := []byte{Warning, byte(CloseNotify)}
		writer.Write(ChangeCipherSpec, []byte{1})
		writer.Write(AlertRecord, alert)
		expectItems(t, bytes.NewReader(writer.Take()), newCipher(), append(messages, []byte{1}, alert))
	})
}

func TestFlawedRecords(t *testing.T) {
	plain := func(t ContentType, content ...byte) []byte { return (*Cipher)(nil).Seal(t, content, 0) }
	sealed := func(t ContentType, size, padding int) []byte {
		return zeroCipher(AES128GCM).Seal(t, bytes.Repeat([]byte{1}, size), padding)
	}
	for name, test := range map[string]struct {
		stream    []byte
		protected bool
		want      error
	}{
		"HTTP":                      {[]byte("HTTP/1.1 400"), false, NotTLS},
		"half a record":             {plain(AlertRecord, 2, 40)[:6], false, io.EOF},
		"long plaintext":            {plain(Handshake, make([]byte, MaxContent+1)...), false, LongRecord},
		"long message":              {plain(Handshake, 11, 0xff, 0, 0), false, ErrLongMessage},
		"empty fragment":            {plain(Handshake), false, BadRecord},
		"half an alert":             {plain(AlertRecord, 2), false, BadRecord},
		"two alerts":                {plain(AlertRecord, 1, 90, 1, 0), false, BadRecord},
		"change_cipher_spec of 2":   {plain(ChangeCipherSpec, 2), false, BadRecord},
		"interleaved":               {append(plain(Handshake, 2), plain(ChangeCipherSpec, 1)...), false, BadRecord},
		"data without keys":         {plain(ApplicationData, 1), false, BadTag},
		"unprotected message":       {plain(Handshake, 20, 0, 0, 0), true, Unprotected},
		"unprotected alert":         {plain(AlertRecord, 2, 40), true, nil},
		"empty data":                {sealed(ApplicationData, 0, 0), true, nil},
		"longest content":           {sealed(ApplicationData, MaxContent, 0), true, nil},
		"long content":              {sealed(ApplicationData, MaxContent+1, 0), true, LongRecord},
		"long padding":              {sealed(ApplicationData, MaxContent, 1), true, LongRecord},
		"long ciphertext":           {header(ApplicationData, MaxContent+MaxExpansion+1), true, LongRecord},
		"only padding":              {sealed(0, 0, 5), true, BadRecord},
		"unknown inner type":        {sealed(99, 1, 0), true, BadRecord},
		"sealed change_cipher_spec": {sealed(ChangeCipherSpec, 1, 0), true, BadRecord},
	} {
		reader := NewReader(bytes.NewReader(test.stream))
		if test.protected {
			_ = reader.SetCipher(zeroCipher(AES128GCM))
		}
		if _, err := reader.Next(); !errors.Is(err, test.want) {
			t.Errorf("%s gives %v, want %v", name, err, test.want)
		}
	}
}

func TestAMessageMayNotSpanKeys(t *testing.T) {
	reader := NewReader(bytes.NewReader((*Cipher)(nil).Seal(Handshake, append(NewMessage(TypeServerHello), 8), 0)))
	must(reader.Next())
	if err := reader.SetCipher(zeroCipher(AES128GCM)); !errors.Is(err, SpansKeys) {
		t.Errorf("got %v, want %v", err, SpansKeys)
	}
}

func init() {
	if os.Getenv("RAPID_SEED") == "" {
		_ = flag.Set("rapid.seed", "1")
	}
}
