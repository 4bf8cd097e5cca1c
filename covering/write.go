package covering

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/odds/odds/internal/lazyregexp"
)

// A Format is a way to write a table.
type Format string

// The formats. A negative value has its prefix, and aliases take turns.
const (
	// TSV is PICT's: a line of names, then a line a row, without any quoting.
	TSV Format = "tsv"
	// CSV puts ' before a cell that a spreadsheet would run as a formula.
	CSV Format = "csv"
	// JSON is an object with the parameters, the rows and the census.
	JSON Format = "json"
	// PICTJSON is PICT's /f:json: a list of rows, each a list of keys and values.
	// As there, a negative value has no prefix.
	PICTJSON Format = "pict-json"
)

// Write prints an array of the model. If it cannot be shown in the format,
// nothing is written.
func (m *Model) Write(w io.Writer, array *Array, format Format) error {
	table, err := m.spell(array.Rows)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	switch format {
	case TSV:
		return writeTSV(w, table)
	case CSV:
		for _, record := range table {
			for i, cell := range record {
				record[i] = escapeFormula(cell)
			}
		}
		return csv.NewWriter(w).WriteAll(table)
	case JSON:
		return encoder.Encode(jsonTable{jsonCells{table[0], table[1:]}, array.Strength, array.Possible, array.Forbidden, array.LowerBound})
	case PICTJSON:
		encoder.SetIndent("", "  ")
		return encoder.Encode(m.pictRows(array.Rows, table[1:]))
	}
	return fmt.Errorf("unknown format %q; choose from tsv, csv, json, pict-json", format)
}

// jsonCells is the part of a jsonTable that is read back.
type jsonCells struct {
	Parameters []string   `json:"parameters"`
	Rows       [][]string `json:"rows"`
}

type jsonTable struct {
	jsonCells
	Strength   int `json:"strength"`
	Possible   int `json:"possible"`
	Forbidden  int `json:"forbidden"`
	LowerBound int `json:"lower_bound"`
}

type pictCell struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

func (m *Model) pictRows(rows [][]int, spelled [][]string) [][]pictCell {
	cells := make([][]pictCell, len(rows))
	for r, row := range rows {
		for c, v := range row {
			text := spelled[r][c]
			if v != Any && m.Parameters[c].negative(v) {
				text = strings.TrimPrefix(text, cmp.Or(m.negativePrefix, "~"))
			}
			cells[r] = append(cells[r], pictCell{m.Parameters[c].Name, text})
		}
	}
	return cells
}

// spell returns the header and the rows as text.
func (m *Model) spell(rows [][]int) ([][]string, error) {
	header := make([]string, len(m.Parameters))
	for c, p := range m.Parameters {
		header[c] = p.Name
	}
	table, turns := [][]string{header}, map[Pair]int{}
	for r, row := range rows {
		if err := m.validateRow(row); err != nil {
			return nil, fmt.Errorf("row %d: %w", r+1, err)
		}
		record := make([]string, len(row))
		for c, v := range row {
			if v != Any {
				names := m.spellings(c, v)
				record[c] = names[turns[Pair{c, v}]%len(names)]
				turns[Pair{c, v}]++
			}
		}
		table = append(table, record)
	}
	return table, nil
}

func writeTSV(w io.Writer, table [][]string) error {
	for _, record := range table {
		for _, cell := range record {
			if strings.ContainsAny(cell, "\t\r\n") {
				return fmt.Errorf("%q holds a tab or a line end, which tsv cannot show; use csv or json", cell)
			}
		}
	}
	buffer := bufio.NewWriter(w)
	for _, record := range table {
		_, _ = buffer.WriteString(strings.Join(record, "\t") + "\n") // Flush reports the error
	}
	return buffer.Flush()
}

var (
	plainNumber = lazyregexp.New(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	// Leading apostrophes count, so that no two texts get the same spelling.
	formula = lazyregexp.New(`^'*([\t\r]|\s*[-+=@])`)
)

func escapeFormula(cell string) string {
	if formula().MatchString(cell) && !plainNumber().MatchString(cell) {
		return "'" + cell
	}
	return cell
}
