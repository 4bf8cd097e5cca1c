package covering

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/suggest"
	"github.com/odds/odds/internal/sys/jsonfile"
	"github.com/odds/odds/internal/sys/textfile"
)

// A Table is rows read from a file.
type Table struct {
	Rows     [][]int // an empty cell, or *, is Any
	Lines    []int   // where each row is; in JSON, its number
	Warnings []string
}

// ReadTable reads a table in any Format, or separated by semicolons. Columns are
// matched by name. A missing column or an unknown value is an error.
func (m *Model) ReadTable(name string, data []byte) (*Table, error) {
	return m.readTable(name, data, false)
}

// RequireTable requires the rows of a table, by the rules of PICT's seeding
// files: unknown columns and values are ignored, and rows that break a
// constraint are skipped. Each of these gives a warning in the Census.
func (m *Model) RequireTable(name string, data []byte) error {
	table, err := m.readTable(name, data, true)
	if err != nil {
		return err
	}
	for i, row := range table.Rows {
		m.required = append(m.required, requirement{row, fmt.Sprintf("%s:%d", name, table.Lines[i])})
	}
	m.warnings = append(m.warnings, table.Warnings...)
	return nil
}

type record struct {
	line  int
	cells []string
}

// readTable only warns of an unknown value or a missing column if it is lenient.
func (m *Model) readTable(name string, data []byte, lenient bool) (*Table, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	names, spellings := make([]string, len(m.Parameters)), make([][]string, len(m.Parameters))
	values := make([]nameIndex, len(m.Parameters))
	for c, p := range m.Parameters {
		names[c], spellings[c] = p.Name, []string{p.Name}
		all := make([][]string, len(p.Values))
		for v := range all {
			all[v] = m.spellings(c, v)
		}
		values[c] = newNameIndex(all)
		for v := range p.Negative {
			values[c].addLoosely(p.Values[v], v) // ACTS and PICT's JSON write no prefix
		}
	}
	header := newNameIndex(spellings)
	records, err := splitTable(data, header)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	table := &Table{}
	report := func(line int, problem string, fatal bool) error {
		if fatal {
			return fmt.Errorf("%s:%d: %s", name, line, problem)
		}
		table.Warnings = append(table.Warnings, fmt.Sprintf("%s:%d: ignored: %s", name, line, problem))
		return nil
	}
	if len(records) == 0 {
		return table, report(1, "the table is empty", !lenient)
	}
	columns, present := make([]int, len(records[0].cells)), make([]bool, len(names))
	for i, cell := range records[0].cells {
		c := header.find(cell)
		columns[i] = c
		switch {
		case c >= 0 && present[c]:
			return nil, report(records[0].line, fmt.Sprintf("the column %q appears twice", cell), true)
		case c >= 0:
			present[c] = true
		case strings.TrimSpace(cell) != "":
			_ = report(records[0].line, fmt.Sprintf("the column %q is not a parameter", cell), false)
		}
	}
	if c := slices.Index(present, false); c >= 0 {
		if err := textfile.Check(strings.Join(records[0].cells, " ")); err != nil { // perhaps the missing name
			return nil, report(records[0].line, err.Error(), true)
		}
		if !lenient {
			return nil, report(records[0].line, fmt.Sprintf("there is no column for the parameter %q", names[c]), true)
		}
	}
	for _, r := range records[1:] {
		row := slices.Repeat([]int{Any}, len(names))
		for i, cell := range r.cells {
			var problem string
			switch text := strings.TrimSpace(cell); {
			case i >= len(columns) && text != "":
				problem = fmt.Sprintf("the cell %q is beyond the last column", cell)
			case i < len(columns) && columns[i] >= 0:
				c := columns[i]
				row[c] = values[c].find(cell)
				if row[c] < 0 && text != "" && text != "*" {
					problem = fmt.Sprintf("%s has no value %q%s", names[c], cell, suggest.Hint(text, m.Parameters[c].Values))
				}
			}
			if problem == "" {
				continue
			}
			if err := textfile.Check(cell); err != nil {
				return nil, report(r.line, err.Error(), true)
			}
			if err := report(r.line, problem, !lenient); err != nil {
				return nil, err
			}
		}
		if slices.Max(row) != Any {
			table.Rows, table.Lines = append(table.Rows, row), append(table.Lines, r.line)
		}
	}
	return table, nil
}

// splitTable returns the header and what follows. The header is the line, and
// the separator the one, that names the most parameters near the top.
func splitTable(data []byte, names nameIndex) ([]record, error) {
	const top = 50
	text := textfile.Decode(data)
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	if jsonStart().MatchString(text) {
		return splitJSON(text, names)
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	start, separator, most := 0, '\t', 0
	for i, tried := 0, 0; i < len(lines) && tried < top; i++ {
		if lines[i] != "" {
			tried++
		}
		for _, candidate := range "\t,;" {
			records, _ := split(lines[i:i+1], i, candidate)
			for _, r := range records {
				named := map[int]bool{-1: true}
				for _, cell := range r.cells {
					named[names.find(cell)] = true
				}
				if len(named)-1 > most {
					start, separator, most = i, candidate, len(named)-1
				}
			}
		}
	}
	if most == 0 {
		return nil, cmp.Or(textfile.CheckAll(text), errors.New("no line at the top names a parameter of the model"))
	}
	return split(lines[start:], start, separator)
}

// jsonStart looks past comments and a Markdown fence, so that the error names them.
var jsonStart = lazyregexp.New(`^\s*((//|#|\x60{3}).*\n\s*)*(\{\s*"|\[\s*\[)|^\s*\{`)

// splitJSON reads the formats JSON and PICTJSON.
func splitJSON(text string, names nameIndex) ([]record, error) {
	if err := textfile.CheckAll(text); err != nil {
		return nil, err
	}
	var table jsonCells
	var err error
	if strings.TrimSpace(text)[0] == '[' {
		table, err = readPICTJSON(text, names)
	} else {
		err = jsonfile.Unmarshal([]byte(text), &table)
	}
	records := []record{{1, table.Parameters}}
	for i, row := range table.Rows {
		records = append(records, record{i + 1, row})
	}
	return records, err
}

func readPICTJSON(text string, names nameIndex) (table jsonCells, err error) {
	var rows [][]pictCell
	if err := jsonfile.Unmarshal([]byte(text), &rows); err != nil {
		return table, err
	}
	type column struct {
		parameter int
		unknown   string
	}
	columns := map[column]int{}
	for _, cells := range rows {
		row := make([]string, len(columns))
		for _, cell := range cells {
			key := column{parameter: names.find(cell.Key)} // each row may spell it in its own way
			if key.parameter < 0 {
				key.unknown = cell.Key
			}
			if _, known := columns[key]; !known {
				columns[key] = len(row)
				table.Parameters, row = append(table.Parameters, cell.Key), append(row, "")
			}
			if row[columns[key]] != "" {
				return table, fmt.Errorf("row %d has the key %q twice", len(table.Rows)+1, cell.Key)
			}
			row[columns[key]] = cell.Value
		}
		table.Rows = append(table.Rows, row)
	}
	return table, nil
}

func split(lines []string, offset int, separator rune) ([]record, error) {
	var records []record
	if separator == '\t' {
		for i, line := range lines {
			records = append(records, record{offset + i + 1, strings.Split(line, "\t")})
		}
		return records, nil
	}
	reader := csv.NewReader(strings.NewReader(strings.Join(lines, "\n")))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, true
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if err != nil {
			return nil, err
		}
		for i, cell := range cells {
			if text, marked := strings.CutPrefix(cell, "'"); marked && escapeFormula(text) == cell {
				cells[i] = text
			}
		}
		line, _ := reader.FieldPos(0)
		records = append(records, record{offset + line, cells})
	}
}
