package record

import (
	"context"
	"time"

	"upnext/internal/order"
)

// Orders returns up to most of a store's orders, oldest first, from after the one whose Placed is given.
// An empty status means every status.
func (db *DB) Orders(ctx context.Context, store string, status order.Status, after int64, most int) ([]order.Order, error) {
	if status == "" {
		return orders.all(ctx, db, `WHERE store_id = $1 AND placed > $2 ORDER BY placed LIMIT $3`, store, after, most)
	}
	return orders.all(ctx, db, `WHERE store_id = $1 AND status = $2 AND placed > $3 ORDER BY placed LIMIT $4`, store, status, after, most)
}

// EachOrder calls visit with a store's orders made from one time up to another, oldest first. It reads a page at a
// time, so that a slow visitor holds no connection.
func (db *DB) EachOrder(ctx context.Context, store string, from, until time.Time, visit func(order.Order) error) error {
	const page = 500
	last := order.Order{CreatedAt: from}
	for {
		found, err := orders.all(ctx, db, `WHERE store_id = $1 AND created_at >= $2 AND created_at < $3
			AND (created_at > $2 OR placed > $4) ORDER BY created_at, placed LIMIT $5`,
			store, toMillis(last.CreatedAt), toMillis(until), last.Placed, page)
		if err != nil {
			return err
		}
		for _, last = range found {
			if err := visit(last); err != nil {
				return err
			}
		}
		if len(found) < page {
			return nil
		}
	}
}

// History returns up to most of a customer's orders, newest first, from before the order named, if one is.
func (db *DB) History(ctx context.Context, customer, beforeOrder string, most int) ([]order.Order, error) {
	const theirs = `WHERE customer_id = $1 AND customer_id <> '' `
	const newestFirst = ` ORDER BY created_at DESC, placed DESC, id DESC LIMIT $2`
	if beforeOrder == "" {
		return orders.all(ctx, db, theirs+newestFirst, customer, most)
	}
	return orders.all(ctx, db, theirs+`AND (created_at, placed, id) < (SELECT created_at, placed, id FROM orders WHERE id = $3)`+newestFirst,
		customer, most, beforeOrder)
}
