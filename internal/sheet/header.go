package sheet

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"upnext/internal/numeral"
	"upnext/internal/problem"
)

// headerWithin is how many rows are searched for the header.
const headerWithin = 30

// header is a row read as the names of columns.
type header struct {
	separator rune
	number    int
	width     int
	// columns are the known columns that the row names, and places says in which cells.
	columns []string
	places  []int
	ignored []string
	missing []string
	// repeated is a column that the row names twice.
	repeated string
}

// findHeader takes the row that names the most columns, and returns a scanner that has just passed it.
func findHeader(text string, columns []Column) (*scanner, header, error) {
	if !filled(text) {
		return nil, header{}, problem.New(problem.InvalidInput, "the file is empty")
	}
	best := readHeader(nil, columns)
	for _, separator := range ",;\t" {
		rows := newScanner(text, separator)
		for range headerWithin {
			cells, err := rows.next()
			if errors.Is(err, io.EOF) {
				break
			}
			if found := readHeader(cells, columns); len(found.columns) > len(best.columns) {
				best = found
				best.separator, best.number = separator, rows.number
			}
		}
	}
	if err := best.check(); err != nil {
		return nil, header{}, err
	}
	rows := newScanner(text, best.separator)
	for rows.number < best.number {
		_, _ = rows.next() // A title need not be well-formed.
	}
	return rows, best, nil
}

func readHeader(cells []string, columns []Column) header {
	found := header{width: len(cells)}
	for place, cell := range cells {
		if !filled(cell) {
			continue
		}
		key := headerKey(cell)
		known := slices.IndexFunc(columns, func(c Column) bool { return c.answersTo(key) })
		switch {
		case known < 0:
			found.ignored = append(found.ignored, Clean(cell))
		case slices.Contains(found.columns, columns[known].Name):
			found.repeated = columns[known].Name
		default:
			found.columns = append(found.columns, columns[known].Name)
			found.places = append(found.places, place)
		}
	}
	for _, column := range columns {
		if column.Required && !slices.Contains(found.columns, column.Name) {
			found.missing = append(found.missing, column.Name)
		}
	}
	return found
}

func (h header) check() error {
	switch {
	case len(h.columns) == 0:
		return problem.New(problem.InvalidInput, "the file has no header: one of its first %d rows must name the columns, including: %s",
			headerWithin, strings.Join(h.missing, ", "))
	case len(h.missing) > 0:
		return rowError(h.number, "the header has no column named %s", strings.Join(h.missing, " or "))
	case h.repeated != "":
		return rowError(h.number, "the header has two columns for %s", h.repeated)
	}
	return nil
}

// pick keeps the cells of the known columns. A short row ends in empty cells.
func (h header) pick(cells []string) []string {
	picked := make([]string, len(h.places))
	for i, place := range h.places {
		if place < len(cells) {
			picked[i] = Clean(unescape(strings.TrimSpace(cells[place])))
		}
	}
	return picked
}

func (c Column) answersTo(key string) bool {
	return key == headerKey(c.Name) || slices.ContainsFunc(c.Aliases, func(alias string) bool { return key == headerKey(alias) })
}

// headerKey reduces "Member Price (CNY)" and "member_price" alike to "memberprice".
func headerKey(name string) string {
	name, _, _ = strings.Cut(numeral.Normal(name), "(")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
