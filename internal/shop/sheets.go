package shop

import (
	"bytes"
	"context"
	"io"

	"upnext/internal/account"
	"upnext/internal/menucsv"
	"upnext/internal/problem"
	"upnext/internal/record"
	"upnext/internal/store"
)

func (s *Shop) managedStore(ctx context.Context, by account.Principal, storeID string) (store.Store, error) {
	if err := by.Require(account.ManageStore, storeID); err != nil {
		return store.Store{}, err
	}
	return s.db.Store(ctx, storeID)
}

// ExportMenu writes the menu as CSV.
func (s *Shop) ExportMenu(ctx context.Context, by account.Principal, storeID string, w io.Writer) error {
	found, err := s.managedStore(ctx, by, storeID)
	if err != nil {
		return err
	}
	products, err := s.db.Menu(ctx, storeID)
	if err != nil {
		return err
	}
	return menucsv.Write(w, products, found.Currency)
}

// ImportMenu saves all of a CSV file's products or none, and says what changed. A preview only says.
func (s *Shop) ImportMenu(ctx context.Context, by account.Principal, storeID string, text []byte, encoding string, preview bool) (menucsv.Plan, error) {
	found, err := s.managedStore(ctx, by, storeID)
	if err != nil {
		return menucsv.Plan{}, err
	}
	// Reading comes before the lock, so that a long file holds up no order.
	file, err := menucsv.Read(bytes.NewReader(text), found.Currency, encoding)
	if err != nil {
		return menucsv.Plan{}, err
	}
	if preview {
		present, err := s.db.Menu(ctx, storeID)
		if err != nil {
			return menucsv.Plan{}, err
		}
		return file.Plan(present)
	}
	return once(ctx, s, storeID, func(ctx context.Context, tx *record.StoreTx) (plan menucsv.Plan, err error) {
		if tx.Store.Currency != found.Currency {
			return plan, problem.New(problem.Conflict, "the store's currency has just changed; import the file again")
		}
		present, err := tx.Menu(ctx)
		if err == nil {
			plan, err = file.Plan(present)
		}
		if err != nil {
			return plan, err
		}
		for _, product := range plan.Products() {
			if err := saveProduct(ctx, tx, by, product); err != nil {
				return plan, err
			}
		}
		tx.Notice()
		return plan, nil
	})
}
