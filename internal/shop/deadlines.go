package shop

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"upnext/internal/ident"
	"upnext/internal/order"
	"upnext/internal/record"
)

// deadlinesAtOnce is enough for one store's deadlines to share their commits.
const deadlinesAtOnce = 256

// MeetDeadlines expires unpaid orders, flags overdue ones and ends pauses. Each is checked again under its
// store's lock, so any number of nodes may do this at once.
func (s *Shop) MeetDeadlines(ctx context.Context) error {
	now := s.config.Clock.Now()
	for more := true; more; {
		due, err := s.db.DueOrders(ctx, now, deadlinesAtOnce)
		if err != nil {
			return err
		}
		var all errgroup.Group
		for _, id := range due {
			storeID, _ := ident.Parent(id)
			all.Go(func() error { return s.db.InStore(ctx, storeID, meetDeadline(id)) })
		}
		if err := all.Wait(); err != nil {
			return err
		}
		more = len(due) == deadlinesAtOnce
	}
	paused, err := s.db.EndedPauses(ctx, now)
	for i := 0; err == nil && i < len(paused); i++ {
		err = s.db.InStore(ctx, paused[i], endPause)
	}
	return err
}

func meetDeadline(id string) record.StoreWork {
	return func(ctx context.Context, tx *record.StoreTx) error {
		o, err := tx.Order(ctx, id)
		if err != nil || o.DueAt.IsZero() || tx.Now.Before(o.DueAt) {
			return err
		}
		if o.Status == order.Unpaid {
			return end(ctx, tx, &o, order.Expired)
		}
		o.Overdue, o.DueAt = true, time.Time{}
		tx.Notice()
		if err := tx.SaveOrder(ctx, o); err != nil {
			return err
		}
		return tx.AddDeadLetter(ctx, record.DeadLetter{
			ID: overdueLetterID(o), Kind: record.OverdueLetter, Store: o.Store, Order: o.ID,
			Cause: fmt.Sprintf("number %d has waited for more than %d s", o.Number, int(tx.Store.MaxWait.Seconds())),
		})
	}
}

func overdueLetterID(o order.Order) string { return ident.Of(string(record.OverdueLetter), o.ID) }

func endPause(_ context.Context, tx *record.StoreTx) error {
	if !tx.Store.PausedUntil.IsZero() && !tx.Store.PausedAt(tx.Now) {
		tx.Store.Paused, tx.Store.PausedUntil = false, time.Time{}
		tx.Notice()
	}
	return nil
}
