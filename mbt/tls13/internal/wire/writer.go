package wire

import "slices"

// A Writer gathers the records of a flight. The zero Writer gives each message its own.
type Writer struct {
	Fragment int  // the most content of a record, if not 0
	Padding  int  // of each protected record
	Coalesce bool // let handshake messages share records

	cipher  *Cipher
	pending []byte // messages that wait for others
	records []byte
}

// Cipher returns the cipher of the next record, or nil.
func (w *Writer) Cipher() *Cipher {
	w.settle()
	return w.cipher
}

// SetCipher changes keys.
func (w *Writer) SetCipher(c *Cipher) {
	w.settle()
	w.cipher = c
}

// Write adds content. A change_cipher_spec is not protected, and an alert is not fragmented.
func (w *Writer) Write(t ContentType, content []byte) {
	switch {
	case t == Handshake && w.Coalesce:
		w.pending = append(w.pending, content...)
	case t == ChangeCipherSpec:
		w.Raw((*Cipher)(nil).Seal(t, content, 0))
	default:
		w.settle()
		w.seal(t, content)
	}
}

// Raw adds bytes as they are.
func (w *Writer) Raw(record []byte) {
	w.settle()
	w.records = append(w.records, record...)
}

// Take returns the flight, and begins another.
func (w *Writer) Take() []byte {
	w.settle()
	records := w.records
	w.records = nil
	return records
}

func (w *Writer) settle() {
	w.seal(Handshake, w.pending)
	w.pending = nil
}

func (w *Writer) seal(t ContentType, content []byte) {
	size := MaxContent - w.Padding
	if w.Fragment > 0 && t != AlertRecord {
		size = min(size, w.Fragment)
	}
	for fragment := range slices.Chunk(content, size) {
		w.records = append(w.records, w.cipher.Seal(t, fragment, w.Padding)...)
	}
}
