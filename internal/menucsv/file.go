package menucsv

import (
	"io"
	"regexp"
	"slices"
	"strconv"

	"upnext/internal/menu"
	"upnext/internal/problem"
	"upnext/internal/sheet"
)

// MostBytes is the size of the largest file that Read takes.
const MostBytes = 1 << 20

// spareOptions is how many option columns an export has at least, to show where options go.
const spareOptions = 3

var allColumns = slices.Concat(productColumns, optionColumns)

// Write exports a menu in the form that Read takes.
func Write(w io.Writer, products []menu.Product, currency string) error {
	options := spareOptions
	for _, product := range products {
		options = max(options, len(product.Options))
	}
	columns := allColumns[:len(productColumns)+options]
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = column.Name
	}
	out, err := sheet.NewWriter(w, cells...)
	if err != nil {
		return err
	}
	for _, product := range products {
		for i, column := range columns {
			cells[i] = column.write(product, currency)
		}
		if err := out.Write(cells...); err != nil {
			return err
		}
	}
	return out.Flush()
}

// File is a menu file whose every row is a well-formed product.
type File struct {
	table    *sheet.Table
	currency string
	// products go with the table's rows. Fields whose column the file lacks are zero.
	products []menu.Product
}

// Read reads a whole file, or refuses it with the row, the column and the cause. Prices are in the currency's main
// unit. An empty encoding is UTF-8.
func Read(r io.Reader, currency, encoding string) (*File, error) {
	format := sheet.Format{Encoding: encoding, MostBytes: MostBytes, MostRows: menu.MostProducts}
	for _, column := range allColumns {
		format.Columns = append(format.Columns, column.Column)
	}
	table, err := sheet.Read(r, format)
	if err != nil {
		return nil, err
	}
	if len(table.Rows) == 0 {
		return nil, problem.New(problem.InvalidInput, "the file has a header but no products")
	}
	file := &File{table: table, currency: currency}
	rowOf := map[string]int{}
	for _, row := range table.Rows {
		product, err := file.product(row)
		if err != nil {
			return nil, err
		}
		if first, repeated := rowOf[product.SKU]; repeated {
			return nil, row.Invalid(skuColumn, "%q is also in row %d", product.SKU, first)
		}
		rowOf[product.SKU] = row.Number
		file.products = append(file.products, product)
	}
	return file, nil
}

func (f *File) product(row sheet.Row) (menu.Product, error) {
	var product menu.Product
	for _, column := range allColumns {
		if err := column.read(&product, cell{row, column.Name, f.currency}); err != nil {
			return product, err
		}
	}
	return product, inRow(row, product.Check())
}

var optionField = regexp.MustCompile(`^options\[(\d+)\]\.(name|most|choices)(\[)?`)

// inRow points a refusal of a product at the cell that caused it.
func inRow(row sheet.Row, err error) error {
	refusal := problem.As(err)
	if refusal == nil {
		return err
	}
	path := optionField.FindStringSubmatch(refusal.Field)
	if path == nil {
		return row.Invalid(refusal.Field, "%s", refusal.Detail)
	}
	filled := slices.DeleteFunc(slices.Clone(optionColumns), func(c column) bool { return row.Text(c.Name) == "" })
	group, _ := strconv.Atoi(path[1]) // The pattern allows only digits.
	part := map[string]string{"name": "the option's name", "most": `"up to"`, "choices": "the option", "choices[": "a choice's name"}
	return row.Invalid(filled[group].Name, "%s %s", part[path[2]+path[3]], refusal.Detail)
}
