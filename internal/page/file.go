package page

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/odds/odds/internal/replace"
)

// Check refuses, before any long work, a path that cannot be written or would
// cost the user a file: one of others, which the same command reads or writes,
// or any that is neither named .html nor an earlier page.
func Check(path string, others ...string) error {
	if path == "" {
		return errors.New("--html needs the name of a file")
	}
	for _, other := range others {
		if other != "" && (replace.Same(path, other) ||
			filepath.Base(path) == filepath.Base(other) && replace.Same(filepath.Dir(path), filepath.Dir(other))) {
			return fmt.Errorf("--html %s: the command uses that file for something else; choose another name", path)
		}
	}
	if err := replace.Writable(path); err != nil {
		return err
	}
	resolved, _ := filepath.EvalSymlinks(path)
	if extension := strings.ToLower(filepath.Ext(resolved)); extension != ".html" && extension != ".htm" && Foreign(path) {
		return fmt.Errorf("--html %s: that file exists and is not a page; choose another name", path)
	}
	return nil
}

// Foreign reports whether a file holds something other than a page of this package's.
func Foreign(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return replace.Exists(path)
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 256))
	return len(head) > 0 && (!bytes.HasPrefix(head, []byte("<!DOCTYPE")) || !bytes.Contains(head, []byte(`<meta name="generator" content="odds">`)))
}

// Save replaces a file with what write writes, once that is whole.
func Save(path string, write func(io.Writer) error) error {
	return replace.Files(context.Background(), []replace.File{{Name: path, Write: func(w *bufio.Writer) error { return write(w) }}})
}
