package menucsv

import (
	"slices"

	"upnext/internal/menu"
	"upnext/internal/money"
	"upnext/internal/problem"
	"upnext/internal/sheet"
)

// Plan is what importing a file would do. An import removes nothing.
type Plan struct {
	Added   []menu.Product
	Changed []Change
	// Unchanged are the SKUs whose row says what the menu already does.
	Unchanged []string
	// Kept are the SKUs that are on the menu and not in the file.
	Kept []string
	// Ignored are the file's headers that name no known column.
	Ignored []string
}

// Change is a product as it would become, and the cells in which that differs from now.
type Change struct {
	Product menu.Product
	Cells   []CellChange
}

// CellChange gives both values as an export would write them.
type CellChange struct {
	Column      string
	Was, Became string
}

// Products returns what must be saved to carry out the plan.
func (p Plan) Products() []menu.Product {
	products := make([]menu.Product, 0, len(p.Changed)+len(p.Added))
	for _, change := range p.Changed {
		products = append(products, change.Product)
	}
	return append(products, p.Added...)
}

// Plan compares the file with the present menu, and changes neither. A column that the file lacks keeps its present
// values. To import, plan again in the transaction that saves, so that stock sold since the preview stays sold.
func (f *File) Plan(present []menu.Product) (Plan, error) {
	plan := Plan{Ignored: f.table.Ignored}
	unnamed := make(map[string]menu.Product, len(present))
	for _, product := range present {
		unnamed[product.SKU] = product
	}
	for i, product := range f.products {
		was, exists := unnamed[product.SKU]
		if !exists {
			plan.Added = append(plan.Added, product)
			continue
		}
		delete(unnamed, product.SKU)
		product = f.fillIn(product, was)
		if product.MemberPrice != nil && *product.MemberPrice > product.Price {
			return Plan{}, f.table.Rows[i].Invalid("price", "is below the product's member price, %s: add a member_price column to change both",
				money.Decimal(*product.MemberPrice, f.currency))
		}
		if cells := f.differences(was, product); len(cells) > 0 {
			plan.Changed = append(plan.Changed, Change{product, cells})
		} else {
			plan.Unchanged = append(plan.Unchanged, product.SKU)
		}
	}
	for _, product := range present {
		if _, kept := unnamed[product.SKU]; kept {
			plan.Kept = append(plan.Kept, product.SKU)
		}
	}
	if total := len(present) + len(plan.Added); total > menu.MostProducts {
		return Plan{}, problem.New(problem.TooLarge, "the menu would have %d products, and holds at most %d", total, menu.MostProducts)
	}
	return plan, nil
}

// fillIn takes from the present product whatever the file has no column for.
func (f *File) fillIn(product, was menu.Product) menu.Product {
	has := f.table.Has
	if !has("category") {
		product.Category = was.Category
	}
	if !has("member_price") {
		product.MemberPrice = was.MemberPrice
	}
	if !has("stock") {
		product.Stock = was.Stock
	}
	if !has("sold_out") {
		product.SoldOut = was.SoldOut
	}
	if !has("membership_months") {
		product.MembershipMonths = was.MembershipMonths
	}
	if !slices.ContainsFunc(optionColumns, func(c column) bool { return has(c.Name) }) {
		product.Options = was.Options
	}
	return product
}

func (f *File) differences(was, product menu.Product) []CellChange {
	var cells []CellChange
	for _, column := range allColumns {
		before, after := sheet.Clean(column.write(was, f.currency)), sheet.Clean(column.write(product, f.currency))
		if before != after {
			cells = append(cells, CellChange{column.Name, before, after})
		}
	}
	return cells
}
