// Package sheet reads CSV as people and spreadsheets save it, and writes CSV that is safe to open in a spreadsheet.
// What is wrong with a file comes back as a refusal that names the row and the cause.
package sheet

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"upnext/internal/numeral"
	"upnext/internal/problem"
)

// mostCells is the width of a spreadsheet. A wider line would only cost memory.
const mostCells = 16_384

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Format says what a file should hold.
type Format struct {
	Columns []Column
	// Encoding is a name such as "gbk", "big5" or "windows-1252". Empty is UTF-8. A byte-order mark overrides it.
	Encoding string
	// MostBytes and MostRows are required. Blank rows do not count.
	MostBytes int64
	MostRows  int
}

// Column is one column to look for. Case, spaces, punctuation and a note in brackets do not matter in a header.
type Column struct {
	Name     string
	Aliases  []string
	Required bool
	// Decimal marks a column of numbers that can have fractions. Such columns show the file's decimal mark.
	Decimal bool
}

// Table is the part of a file below its header.
type Table struct {
	// Rows leaves out blank rows.
	Rows []Row
	// Ignored lists the headers that name no known column.
	Ignored []string

	header
	mark numeral.Mark
}

// Has reports whether the file has the column.
func (t *Table) Has(column string) bool { return slices.Contains(t.columns, column) }

// Read reads a whole file. Its cells may be separated by commas, semicolons or tabs, and titles may stand above its header.
func Read(r io.Reader, format Format) (*Table, error) {
	text, err := decode(r, format)
	if err != nil {
		return nil, err
	}
	rows, header, err := findHeader(text, format.Columns)
	if err != nil {
		return nil, err
	}
	table := &Table{header: header, Ignored: header.ignored}
	for {
		cells, err := rows.next()
		switch {
		case errors.Is(err, io.EOF):
			table.mark = table.decimalMark(format.Columns)
			return table, nil
		case err != nil:
			return nil, rowError(rows.number, `has a stray or unclosed quotation mark: put such a cell in quotes and double the mark, as in "12"" cake"`)
		case !slices.ContainsFunc(cells, filled):
			continue
		case len(cells) > header.width:
			return nil, rowError(rows.number, "has %d cells but the header has %d: put a cell that holds %q in quotes",
				len(cells), header.width, header.separator)
		case len(table.Rows) == format.MostRows:
			return nil, problem.New(problem.TooLarge, "the file has more than %d rows", format.MostRows)
		}
		table.Rows = append(table.Rows, Row{Number: rows.number, table: table, cells: header.pick(cells)})
	}
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }

func rowError(number int, format string, args ...any) error {
	return problem.Invalid(fmt.Sprintf("row %d", number), format, args...)
}

func decode(r io.Reader, format Format) (string, error) {
	name := cmp.Or(format.Encoding, "UTF-8")
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return "", problem.Invalid("encoding", "%.40q is not a known encoding, such as utf-8, gbk, big5 or windows-1252", name)
	}
	raw, err := io.ReadAll(io.LimitReader(r, format.MostBytes+1))
	if err != nil {
		return "", fmt.Errorf("read the file: %w", err)
	}
	if int64(len(raw)) > format.MostBytes {
		return "", problem.New(problem.TooLarge, "the file is larger than %d bytes", format.MostBytes)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), raw)
	if err != nil {
		return "", fmt.Errorf("decode the file: %w", err)
	}
	text := lineEnds.Replace(string(decoded))
	return text, checkLines(text, name)
}

func checkLines(text, encoding string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		// A decoder puts U+FFFD in place of the bytes that it cannot read.
		if strings.ContainsAny(line, "\ufffd\x00") {
			return rowError(number, `is not %s text: save the file as "CSV UTF-8", or name its encoding, such as gbk, big5 or windows-1252`, encoding)
		}
		if strings.Count(line, ",")+strings.Count(line, ";")+strings.Count(line, "\t") > mostCells {
			return rowError(number, "has more than %d cells", mostCells)
		}
	}
	return nil
}

// decimalMark is the mark that the file's numbers prove, or Unknown if they prove neither or both.
func (t *Table) decimalMark(columns []Column) numeral.Mark {
	proved := numeral.Unknown
	for _, column := range columns {
		if !column.Decimal {
			continue
		}
		for _, row := range t.Rows {
			mark := numeral.MarkOf(strings.TrimFunc(row.Text(column.Name), func(r rune) bool { return r < '0' || r > '9' }))
			if proved != numeral.Unknown && mark != numeral.Unknown && mark != proved {
				return numeral.Unknown
			}
			proved = cmp.Or(proved, mark)
		}
	}
	return proved
}

// scanner numbers records as a spreadsheet does: an empty line is a row, and a line break inside a cell is not.
type scanner struct {
	reader *csv.Reader
	number int
	breaks int
}

func newScanner(text string, separator rune) *scanner {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	reader.ReuseRecord = true
	return &scanner{reader: reader}
}

func (s *scanner) next() ([]string, error) {
	cells, err := s.reader.Read()
	if broken, ok := errors.AsType[*csv.ParseError](err); ok {
		s.number = broken.StartLine - s.breaks
	}
	if err != nil {
		return nil, err
	}
	line, _ := s.reader.FieldPos(0)
	s.number = line - s.breaks
	for _, cell := range cells {
		s.breaks += strings.Count(cell, "\n")
	}
	return cells, nil
}
