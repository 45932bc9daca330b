package desk

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"upnext/internal/sale"
)

const (
	// claimsPerCommit keeps a store's lock short, since its kitchen waits for the same one.
	claimsPerCommit = 100
	claimsPerRead   = 1000
	// overdueAfter is the age at which a pending claim's message is taken to be lost.
	overdueAfter = 2 * time.Second
	// loadAhead is how long before its start a sale's tokens are kept loaded.
	loadAhead = time.Minute
)

// Settle gives final answers to the claims with these ids, in order. It is safe to repeat.
// It gives problem.NotFound for an id that no press made.
func (d *Desk) Settle(ctx context.Context, ids []string) error {
	bySale := map[string][]sale.Claim{}
	for _, id := range ids {
		claim, err := d.config.Seal.Open(id)
		if err != nil {
			return err
		}
		bySale[claim.Sale] = append(bySale[claim.Sale], claim)
	}
	for _, claims := range bySale {
		for batch := range slices.Chunk(claims, claimsPerCommit) {
			if _, err := d.settle(ctx, batch); err != nil {
				return err
			}
		}
	}
	return nil
}

// settle takes claims of one sale. It works without the gate, which catches up later.
func (d *Desk) settle(ctx context.Context, claims []sale.Claim) ([]sale.Claim, error) {
	id := claims[0].Sale
	answers, err := within(ctx, d.writes, func() ([]sale.Claim, error) {
		found, err := d.db.Sale(ctx, id)
		if err != nil {
			return nil, err
		}
		return d.config.Shop.SettleClaims(ctx, found.Store, claims)
	})
	if err == nil {
		_, _, _ = d.align(ctx, id)
	}
	return answers, err
}

// align brings the gate up to the record. If only the gate fails, the sale is returned with the error.
func (d *Desk) align(ctx context.Context, id string) (sale.Sale, sale.Stand, error) {
	stand, outage := d.gate.Look(ctx, id)
	found, err := within(ctx, d.upkeep, func() (sale.Sale, error) { return d.db.Sale(ctx, id) })
	if err != nil {
		return sale.Sale{}, stand, err
	}
	if outage == nil && stand.Version > found.Version {
		// The gate was read first, so it can only be ahead if the record was restored from a backup.
		stand, outage = sale.Stand{}, d.gate.Forget(ctx, id)
	}
	for outage == nil && stand.Version < found.Version {
		update := sale.Update{After: stand.Settled, Through: stand.Settled}
		if behind := found.Settled - stand.Settled; behind > 0 {
			if update.Claims, err = d.settledAfter(ctx, id, stand.Settled); err != nil || len(update.Claims) == 0 {
				return found, stand, errors.Join(errors.New("the sale's settled claims cannot be read"), err)
			}
			update.Claims = update.Claims[:min(int(behind), len(update.Claims))]
			update.Through += int64(len(update.Claims))
		}
		if update.Through >= found.Settled {
			update.Version, update.Supply = found.Version, found.Supply()
		}
		stand, outage = d.gate.Load(ctx, id, update)
	}
	return found, stand, outage
}

func (d *Desk) settledAfter(ctx context.Context, id string, seq int64) ([]sale.Claim, error) {
	return within(ctx, d.upkeep, func() ([]sale.Claim, error) { return d.db.Claims(ctx, id, seq, claimsPerRead) })
}

func (d *Desk) pending(ctx context.Context, id string, most int) ([]sale.Claim, error) {
	ids, err := d.gate.Pending(ctx, id, most)
	claims := make([]sale.Claim, len(ids))
	for i := 0; err == nil && i < len(ids); i++ {
		claims[i], err = d.config.Seal.Open(ids[i])
	}
	return claims, err
}

// Sweep tends the sales that are on or nearly so: it paces them, reloads a gate that is behind, and settles the
// claims whose message has not come. Any number of nodes may do it at once.
func (d *Desk) Sweep(ctx context.Context) error {
	now := d.config.Clock.Now()
	live, err := d.db.SalesDuring(ctx, now.Add(-sale.ClaimLife), now.Add(loadAhead))
	if err != nil {
		return err
	}
	var all errgroup.Group
	all.SetLimit(writesAtOnce)
	for _, next := range live {
		all.Go(func() error { return d.sweep(ctx, next, now) })
	}
	return all.Wait()
}

func (d *Desk) sweep(ctx context.Context, swept sale.Sale, now time.Time) error {
	if swept.PaceWait > 0 && swept.Remaining() > 0 && swept.State(now) != sale.Ended {
		_, err := within(ctx, d.writes, func() (struct{}, error) {
			return struct{}{}, d.config.Shop.PaceSale(ctx, swept.Store, swept.ID)
		})
		if err != nil {
			return err
		}
	}
	stand, err := d.gate.Look(ctx, swept.ID)
	if err == nil && stand.Version != swept.Version {
		_, stand, err = d.align(ctx, swept.ID)
	}
	for more := stand.Pending > 0 && !d.config.NoCatchUp; more && err == nil; {
		more, err = d.settleOverdue(ctx, swept.ID, now)
	}
	return err
}

func (d *Desk) settleOverdue(ctx context.Context, id string, now time.Time) (more bool, err error) {
	claims, err := d.pending(ctx, id, claimsPerCommit)
	if err != nil {
		return false, err
	}
	claims = slices.DeleteFunc(claims, func(claim sale.Claim) bool { return now.Sub(claim.PressedAt) < overdueAfter })
	if len(claims) == 0 {
		return false, nil
	}
	if claims, err = d.settle(ctx, claims); err != nil {
		return false, err
	}
	// A late copy of a Take can bring back a claim that the gate has already seen settled.
	_, err = d.gate.Load(ctx, id, sale.Update{Claims: claims})
	return len(claims) == claimsPerCommit, err
}
