package codec

import "encoding/binary"

// AppendText adds a text, with its length.
func AppendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

// CutText reads the text that AppendText put at the start of data.
func CutText(data []byte) (text string, rest []byte) {
	length, width := binary.Uvarint(data)
	return string(data[width:][:length]), data[width:][length:]
}
