// Encodings prints what encoders, compressors and hashes make of some data.
package main

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/lzw"
	"compress/zlib"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"crypto/subtle"
	"encoding/base32"
	"encoding/base64"
	"encoding/binary"
	"encoding/csv"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"hash/crc64"
	"hash/fnv"
	"io"
	"os"
	"strings"
	"time"
)

type level int

func (l level) MarshalText() ([]byte, error) { return bytes.Repeat([]byte("*"), int(l)), nil }

func (l *level) UnmarshalText(text []byte) error {
	*l = level(len(text))
	return nil
}

type tree struct {
	Name     string         `json:"name" xml:"name,attr"`
	Level    level          `json:",omitzero"`
	Children []*tree        `json:"children,omitempty" xml:"child"`
	Extra    map[string]any `json:"extra,omitempty" xml:"-"`
	When     time.Time      `json:",omitzero" xml:"-"`
}

var sample = []byte(strings.Repeat("the odds are good; ", 20))

func documents() {
	root := tree{"<root>", 2, []*tree{{Name: "leaf"}}, map[string]any{"b": 1.5, "a": []byte("x")}, time.Unix(1e9, 0).UTC()}
	text, err := json.MarshalIndent(root, "", " ")
	var back tree
	fmt.Println(string(text), err, json.Unmarshal(text, &back), back.Level, back.Children[0].Name, back.Extra, back.When)
	var loose any
	fmt.Println(json.NewDecoder(strings.NewReader(`[1, {"k": null}, "\u00e9"]`)).Decode(&loose), loose, json.Unmarshal([]byte(`{"name": 3}`), &back))
	fmt.Println(json.Marshal(func() {}))

	text, err = xml.Marshal(root)
	back = tree{}
	fmt.Println(string(text), err, xml.Unmarshal(text, &back), back.Name, back.Level, len(back.Children))

	var wire bytes.Buffer
	type row struct {
		Name  string
		Cells map[string]any
		Next  *row
	}
	var got row
	fmt.Println(gob.NewEncoder(&wire).Encode(row{"r", map[string]any{"k": 2.5}, &row{Name: "s"}}), wire.Len())
	fmt.Println(gob.NewDecoder(&wire).Decode(&got), got.Cells, got.Next.Name)

	records, err := csv.NewReader(strings.NewReader("a,\"b,\"\"c\"\n1,2\n")).ReadAll()
	fmt.Println(records, err, csv.NewWriter(os.Stdout).WriteAll(records))
	header := struct {
		Kind uint16
		Size [2]float32
	}{7, [2]float32{1, 2}}
	fmt.Println(binary.Write(&wire, binary.BigEndian, header), wire.Bytes(), binary.Read(&wire, binary.LittleEndian, &header), header)
	fmt.Println(base64.StdEncoding.EncodeToString(sample[:10]), base32.HexEncoding.EncodeToString(sample[:7]), hex.Dump(sample[:20]))
}

func compression() {
	var packed bytes.Buffer
	roundTrip := func(w io.WriteCloser, open func() io.Reader) {
		w.Write(sample)
		w.Close()
		fmt.Printf("%x ", packed.Bytes())
		back, err := io.ReadAll(open())
		fmt.Println(bytes.Equal(back, sample), err)
	}
	roundTrip(gzip.NewWriter(&packed), func() io.Reader { r, _ := gzip.NewReader(&packed); return r })
	fast, _ := zlib.NewWriterLevel(&packed, flate.BestSpeed)
	roundTrip(fast, func() io.Reader { r, _ := zlib.NewReader(&packed); return r })
	roundTrip(lzw.NewWriter(&packed, lzw.LSB, 8), func() io.Reader { return lzw.NewReader(&packed, lzw.LSB, 8) })
}

func hashes() {
	for _, h := range []hash.Hash{
		adler32.New(), crc32.NewIEEE(), crc32.New(crc32.MakeTable(crc32.Castagnoli)), crc64.New(crc64.MakeTable(crc64.ISO)), fnv.New64a(), fnv.New128(),
		md5.New(), sha1.New(), sha256.New(), sha512.New(), sha3.New256(), hmac.New(sha256.New, []byte("key")),
	} {
		h.Write(sample)
		fmt.Printf("%x\n", h.Sum(nil))
	}
	block, _ := aes.NewCipher(sample[:16])
	sealer, _ := cipher.NewGCM(block)
	fmt.Printf("%x %d\n", sealer.Seal(nil, sample[:12], sample[:40], nil), subtle.ConstantTimeCompare(sample[:19], sample[19:38]))
	stream := make([]byte, 33)
	cipher.NewCTR(block, sample[:16]).XORKeyStream(stream, stream)
	subtle.XORBytes(stream[1:], stream[1:], sample[:32])
	fmt.Printf("%x\n", stream)
}

func main() {
	documents()
	compression()
	hashes()
}
