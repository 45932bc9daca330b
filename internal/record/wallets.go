package record

import (
	"context"
	"math"
	"time"

	"upnext/internal/problem"
	"upnext/internal/wallet"
)

var ledger = newTable("ledger", 2, func(e *wallet.Entry) []column {
	return []column{
		{"customer_id", &e.Customer}, {"seq", &e.Seq}, {"kind", &e.Kind}, {"amount", &e.Amount},
		{"balance", &e.Balance}, {"order_id", &e.Order}, {"at", millis{&e.At}},
	}
})

func readWallet(ctx context.Context, q querier, customer, lock string) (wallet.Wallet, error) {
	found, _, err := queryOne(ctx, q, func(w *wallet.Wallet) []any { return []any{&w.Balance, millis{&w.MemberUntil}} },
		`SELECT balance, member_until FROM customers WHERE id = $1`+lock, customer)
	found.Customer = customer
	return found, err
}

// Wallet returns a customer's wallet, which is empty for a new one.
func (db *DB) Wallet(ctx context.Context, customer string) (wallet.Wallet, error) {
	return readWallet(ctx, db, customer, "")
}

// Wallet returns a customer's wallet, which is empty for a new one.
func (tx *Tx) Wallet(ctx context.Context, customer string) (wallet.Wallet, error) {
	return readWallet(ctx, tx, customer, "")
}

// LockWallet returns a wallet, made if need be, that no other transaction can change until this one ends.
func (tx *Tx) LockWallet(ctx context.Context, customer string) (wallet.Wallet, error) {
	_, err := tx.exec(ctx, `INSERT INTO customers (id, balance, entries, member_until) VALUES ($1, 0, 0, 0) ON CONFLICT DO NOTHING`, customer)
	if err != nil {
		return wallet.Wallet{}, err
	}
	return readWallet(ctx, tx, customer, tx.db.dialect.lockRow)
}

// Post changes a balance and adds the entry to the ledger, filling in its number, balance and time.
// The check and the change are one statement, so no two orders can spend the same money.
func (tx *Tx) Post(ctx context.Context, entry wallet.Entry) (wallet.Entry, error) {
	after, covered, err := queryOne(ctx, tx, func(e *wallet.Entry) []any { return []any{&e.Seq, &e.Balance} },
		`UPDATE customers SET balance = balance + $2, entries = entries + 1 WHERE id = $1 AND balance + $2 >= 0
		RETURNING entries, balance`, entry.Customer, entry.Amount)
	if err != nil {
		return entry, err
	}
	if !covered {
		return entry, problem.New(problem.InsufficientBalance, "the wallet's balance does not cover the total")
	}
	entry.Seq, entry.Balance, entry.At = after.Seq, after.Balance, tx.Now
	return entry, ledger.insert(ctx, tx, entry)
}

// SetMembership sets when a locked wallet's membership ends.
func (tx *Tx) SetMembership(ctx context.Context, customer string, until time.Time) error {
	_, err := tx.exec(ctx, `UPDATE customers SET member_until = $2 WHERE id = $1`, customer, toMillis(until))
	return err
}

// Statement returns up to most of a customer's entries, newest first, from below the one numbered before.
// A before of 0 starts at the newest.
func (db *DB) Statement(ctx context.Context, customer string, before int64, most int) ([]wallet.Entry, error) {
	if before == 0 {
		before = math.MaxInt64
	}
	return ledger.all(ctx, db, `WHERE customer_id = $1 AND seq < $2 ORDER BY seq DESC LIMIT $3`, customer, before, most)
}
