package shop

import (
	"cmp"
	"context"
	"io"
	"time"

	"upnext/internal/account"
	"upnext/internal/eta/trace"
	"upnext/internal/order"
	"upnext/internal/ordercsv"
	"upnext/internal/problem"
	"upnext/internal/record"
	"upnext/internal/report"
	"upnext/internal/store"
)

// Books are the orders that one store took in a period, opened for its manager.
type Books struct {
	Store store.Store

	db          *record.DB
	from, until time.Time
}

// Books opens a store's orders from one time up to another. A zero time leaves that end open.
func (s *Shop) Books(ctx context.Context, by account.Principal, storeID string, from, until time.Time) (Books, error) {
	if err := by.Require(account.ManageStore, storeID); err != nil {
		return Books{}, err
	}
	if until.IsZero() {
		// Orders that come while a long export runs must not keep it going.
		until = s.config.Clock.Now().Add(time.Millisecond)
	} else if !until.After(from) {
		return Books{}, problem.Invalid("until", "must not be before the start")
	}
	found, err := s.db.Store(ctx, storeID)
	return Books{found, s.db, from, until}, err
}

func (b Books) each(ctx context.Context, visit func(order.Order)) error {
	return b.db.EachOrder(ctx, b.Store.ID, b.from, b.until, func(o order.Order) error {
		visit(o)
		return nil
	})
}

// Latest lists the orders, newest first.
func (b Books) Latest(ctx context.Context, window record.Window) ([]order.Order, error) {
	return b.db.LatestOrders(ctx, b.Store.ID, b.from, b.until, window)
}

// Day sums up books that cover one day.
func (b Books) Day(ctx context.Context) (*report.Day, error) {
	day := report.NewDay(b.Store.Zone())
	return day, b.each(ctx, day.Add)
}

// ETARecord compares what the orders were told with what happened.
func (b Books) ETARecord(ctx context.Context) (report.ETARecord, error) {
	var kept report.ETARecord
	err := b.each(ctx, kept.Add)
	return kept, err
}

// WriteTrace exports the orders as a trace, for the eta commands.
func (b Books) WriteTrace(ctx context.Context, w io.Writer) error {
	out, err := trace.NewWriter(w)
	if err != nil {
		return err
	}
	err = b.db.EachOrder(ctx, b.Store.ID, b.from, b.until, func(o order.Order) error { return out.Write(o, b.Store.Unit) })
	if err != nil {
		return err
	}
	return out.Flush()
}

// WriteOrders exports the orders for a spreadsheet.
func (b Books) WriteOrders(ctx context.Context, w io.Writer) error {
	return ordercsv.Write(w, b.Store.Zone(), func(visit func(order.Order) error) error {
		return b.db.EachOrder(ctx, b.Store.ID, b.from, b.until, visit)
	})
}

// Changes lists who changed what in a store, newest first. The empty store is the installation, and the empty kind
// is every kind.
func (s *Shop) Changes(ctx context.Context, by account.Principal, storeID string, kind record.ChangeKind, window record.Window) ([]record.Change, error) {
	needs := account.ManageStore
	if storeID == "" {
		needs = account.Administer
	}
	if err := by.Require(needs, storeID); err != nil {
		return nil, err
	}
	return s.db.ChangesOfKind(ctx, storeID, kind, window)
}

// SearchWallets finds customers' wallets for an admin, by part of a sign-in name or of a chain's id.
func (s *Shop) SearchWallets(ctx context.Context, by account.Principal, text string, window record.Window) ([]record.NamedWallet, error) {
	if err := cmp.Or(by.RequireAny(account.Administer), problem.CheckText("customer", text, account.MostNameChars)); err != nil {
		return nil, err
	}
	return s.db.SearchWallets(ctx, text, window)
}
