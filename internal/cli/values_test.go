package cli

import "testing"

func TestByteSize(t *testing.T) {
	for text, want := range map[string]string{
		"1000": "1000", "1024B": "1KiB", "512MiB": "512MiB", "2g": "2GiB", "1.5GB": "1536MiB",
		"": "", "0": "", "-1M": "", "NaN": "", "inf": "", "3X": "", "1e30T": "",
	} {
		var size ByteSize
		if err := size.Set(text); (err != nil) != (want == "") || err == nil && size.String() != want {
			t.Errorf("%q gives %s, %v; want %q", text, size.String(), err, want)
		}
	}
}
