package record

import (
	"context"

	"upnext/internal/ident"
	"upnext/internal/menu"
	"upnext/internal/problem"
)

type productRow struct {
	menu.Product
	store string
	// place keeps the menu in the order that it was entered.
	place int
}

var products = newTable("products", 2, func(p *productRow) []column {
	return []column{
		{"store_id", &p.store}, {"sku", &p.SKU}, {"name", &p.Name}, {"category", &p.Category}, {"price", &p.Price},
		{"member_price", &p.MemberPrice}, {"stock", &p.Stock}, {"sold_out", &p.SoldOut}, {"options", asJSON{&p.Options}},
		{"membership_months", &p.MembershipMonths}, {"menu_place", &p.place},
	}
})

type cachedProduct struct {
	productRow
	changed bool
}

func readProduct(ctx context.Context, q querier, store, sku string) (productRow, error) {
	if err := ident.Check("sku", sku); err != nil {
		return productRow{}, err
	}
	row, found, err := products.one(ctx, q, `WHERE store_id = $1 AND sku = $2`, store, sku)
	if err == nil && !found {
		err = problem.New(problem.NotFound, "the store has no product %q", sku).In("sku")
	}
	return row, err
}

func readMenu(ctx context.Context, q querier, store string) ([]menu.Product, error) {
	rows, err := products.all(ctx, q, `WHERE store_id = $1 ORDER BY menu_place`, store)
	all := make([]menu.Product, len(rows))
	for i, row := range rows {
		all[i] = row.Product
	}
	return all, err
}

// Product returns a product, or problem.NotFound.
func (db *DB) Product(ctx context.Context, store, sku string) (menu.Product, error) {
	row, err := readProduct(ctx, db, store, sku)
	return row.Product, err
}

// Menu returns a store's products in the order that they were entered.
func (db *DB) Menu(ctx context.Context, store string) ([]menu.Product, error) {
	return readMenu(ctx, db, store)
}

// Menu returns the store's products in the order that they were entered.
func (tx *StoreTx) Menu(ctx context.Context) ([]menu.Product, error) {
	if err := tx.flushProducts(ctx); err != nil {
		return nil, err
	}
	return readMenu(ctx, tx, tx.Store.ID)
}

// Product returns a product, or problem.NotFound. Change what it points to only by replacing it.
func (tx *StoreTx) Product(ctx context.Context, sku string) (menu.Product, error) {
	if tx.products[sku] == nil {
		row, err := readProduct(ctx, tx, tx.Store.ID, sku)
		if err != nil {
			return menu.Product{}, err
		}
		tx.products[sku] = &cachedProduct{productRow: row}
	}
	return tx.products[sku].Product, nil
}

// SaveProduct overwrites a product, or adds it at the end of the menu.
func (tx *StoreTx) SaveProduct(ctx context.Context, product menu.Product) error {
	_, err := tx.Product(ctx, product.SKU)
	if problem.Is(err, problem.NotFound) {
		return tx.addProduct(ctx, product)
	}
	if err == nil {
		tx.writes++
		cached := tx.products[product.SKU]
		cached.Product, cached.changed = product, true
	}
	return err
}

func (tx *StoreTx) addProduct(ctx context.Context, product menu.Product) error {
	type extent struct{ count, last int }
	size, _, err := queryOne(ctx, tx, func(e *extent) []any { return []any{&e.count, &e.last} },
		`SELECT COUNT(*), COALESCE(MAX(menu_place), 0) FROM products WHERE store_id = $1`, tx.Store.ID)
	if err != nil {
		return err
	}
	if size.count >= menu.MostProducts {
		return problem.Invalid("sku", "a menu holds at most %d products", menu.MostProducts)
	}
	return products.insert(ctx, tx.Tx, productRow{product, tx.Store.ID, size.last + 1})
}

// DeleteProduct takes a product off the menu. Orders keep what they were sold.
func (tx *StoreTx) DeleteProduct(ctx context.Context, sku string) error {
	if _, err := tx.Product(ctx, sku); err != nil {
		return err
	}
	delete(tx.products, sku)
	_, err := tx.exec(ctx, `DELETE FROM products WHERE store_id = $1 AND sku = $2`, tx.Store.ID, sku)
	return err
}

func (tx *StoreTx) flushProducts(ctx context.Context) error {
	for _, cached := range tx.products {
		if cached.changed {
			if _, err := products.update(ctx, tx.Tx, cached.productRow); err != nil {
				return err
			}
			cached.changed = false
		}
	}
	return nil
}
