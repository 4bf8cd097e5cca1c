package outfile

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"regexp"
	"strings"
)

// A Mark is how a later run will know that odds wrote a file. The zero Mark is for
// a format with no room for one: a manifest beside the file holds its checksum.
type Mark struct {
	opening *regexp.Regexp
	seal    seal
	set     string
}

// Opening is for files that nobody edits, and whose writer begins them in a way of its own.
func Opening(pattern string) Mark { return Mark{opening: regexp.MustCompile(`\A` + pattern)} }

// InSet is the zero Mark for files that are written together. They share a manifest,
// which is named after their prefix.
func InSet(prefix string) Mark { return Mark{set: prefix} }

// These are for files that people may edit. Write ends the file with a seal, which holds
// the checksum of what comes before it. A stream gets none.
var (
	// SlashComment is for a language with comments that begin with //.
	SlashComment = Mark{seal: seal{before: "// " + sealText, after: "\n"}}
	// LastLine is for plain text.
	LastLine = Mark{seal: seal{before: "# " + sealText, after: "\n"}}
	// LastKey is for a JSON object that is not empty, and is followed by a newline.
	LastKey = Mark{seal: seal{replaces: "}\n", before: `,"generator":"` + sealText, after: "\"}\n"}}
)

const sealText = "Written by odds, checksum "

// A seal is the text around a checksum.
type seal struct{ replaces, before, after string }

func (m Mark) needsManifest() bool { return m.opening == nil && m.seal == seal{} }

// A checksum is only to notice edits, so it is a fast one.
type checksum string

func checksumOf(file *os.File, length int64) (checksum, error) {
	hash := crc32.NewIEEE()
	_, err := io.CopyBuffer(hash, io.NewSectionReader(file, 0, length), make([]byte, 256<<10))
	return checksum(fmt.Sprintf("%08x", hash.Sum32())), err
}

// apply seals a draft if the mark is a seal. It returns the checksum, if the mark needs one.
func (m Mark) apply(draft *os.File) (checksum, error) {
	if m.opening != nil {
		return "", nil
	}
	info, err := draft.Stat()
	if err != nil {
		return "", err
	}
	length := info.Size() - int64(len(m.seal.replaces))
	sum, err := checksumOf(draft, length)
	if err != nil || m.needsManifest() {
		return sum, err
	}
	_, err = draft.WriteAt([]byte(m.seal.before+string(sum)+m.seal.after), length)
	return sum, err
}

// window is how much of either end of a file is searched for a mark.
const window = 4096

func excerpt(file *os.File, offset int64) string {
	text := make([]byte, window)
	n, _ := file.ReadAt(text, offset) // what cannot be read has no mark
	return string(text[:n])
}

// Opens reports whether the named file begins as an [Opening] says.
func (m Mark) Opens(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return m.opening.MatchString(excerpt(file, 0))
}

// recognise reports whether odds wrote the target's file, and whether it is still as written.
func (t *target) recognise(file *os.File) (marked, intact bool) {
	size := t.info.Size()
	if t.Mark.opening != nil {
		return t.Mark.Opens(t.path), true
	}
	if t.Mark.needsManifest() {
		listed := t.listedChecksum()
		if listed == "" {
			return false, false
		}
		sum, err := checksumOf(file, size)
		return true, err == nil && sum == listed
	}
	start := max(0, size-window)
	tail := excerpt(file, start)
	for _, mark := range []Mark{SlashComment, LastLine, LastKey} { // one name may take several formats in turn
		if at := strings.LastIndex(tail, mark.seal.before); at >= 0 {
			sum, err := checksumOf(file, start+int64(at))
			return true, err == nil && tail[at:] == mark.seal.before+string(sum)+mark.seal.after
		}
	}
	return false, false
}
