package event

import (
	"fmt"
	"strings"

	"github.com/odds/odds/internal/show"
)

// JoinFew joins the first few of a list.
func JoinFew(list []string) string {
	const most = 12
	if len(list) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(list[:most], ", "), len(list)-most)
	}
	return strings.Join(list, ", ")
}

// JoinEvents is JoinFew for events.
func JoinEvents(events []Event) string {
	var texts []string
	for _, e := range events {
		texts = append(texts, e.String())
	}
	return JoinFew(texts)
}

// Indented writes text that may have come from the system.
func Indented(b *strings.Builder, indent, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintf(b, "%s%s\n", indent, show.Printable(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
}

// FirstFew keeps the first three of a long list, and counts the others.
func FirstFew(events []string) []string {
	if few := 3; len(events) > few+1 {
		return append(events[:few], show.Count(len(events)-few, "other"))
	}
	return events
}
