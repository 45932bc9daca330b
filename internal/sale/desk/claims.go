package desk

import (
	"context"
	"time"

	"upnext/internal/sale"
)

// abandonedAfter is the age at which a pending claim is settled by whoever asks for it, since no worker seems to be.
const abandonedAfter = 30 * time.Second

// Claim returns a claim as it stands, or problem.NotFound. Knowing its id is enough.
// One that the gate has lost is settled here and now, so every claim that anyone waits for gets its answer.
func (d *Desk) Claim(ctx context.Context, id string) (sale.Claim, error) {
	claim, err := d.config.Seal.Open(id)
	if err != nil {
		return claim, err
	}
	// The gate lets go of a claim only after the record has it, so it is asked first.
	position, outage := d.gate.Position(ctx, claim)
	settled, err := within(ctx, d.reads, func() (sale.Claim, error) {
		settled, _, err := d.db.Claim(ctx, id)
		return settled, err
	})
	if err != nil || settled.ID != "" {
		return settled, err
	}
	if outage == nil && position > 0 && (d.config.NoCatchUp || d.config.Clock.Since(claim.PressedAt) < abandonedAfter) {
		claim.Position = position
		return claim, nil
	}
	answers, err := d.settle(ctx, []sale.Claim{claim})
	if err != nil {
		return claim, err
	}
	return answers[0], nil
}

// Mine returns the claim of the customer who holds the token: pending, won, or else the last that lost.
// It refuses a guest who has none and cannot take part, so that they can sign in before the start.
func (d *Desk) Mine(ctx context.Context, id, token string) (claim sale.Claim, found bool, err error) {
	by, err := d.customer(ctx, token)
	if err != nil {
		return claim, false, err
	}
	b, v, err := d.view(ctx, id)
	if err != nil {
		return claim, false, err
	}
	if claim, found = b.win(by.Customer); found {
		return claim, true, nil
	}
	if claim, found, err = d.latest(ctx, id, by.Customer); err == nil && !found {
		err = checkAccount(v, by)
	}
	return claim, found, err
}

// latest gives what the record knows if the gate is away.
func (d *Desk) latest(ctx context.Context, id, customer string) (claim sale.Claim, found bool, err error) {
	if hold, outage := d.gate.Holding(ctx, id, customer); outage == nil && hold.Claim != "" {
		claim, err = d.Claim(ctx, hold.Claim)
		return claim, err == nil, err
	}
	claim, err = within(ctx, d.reads, func() (best sale.Claim, err error) {
		best, found, err = d.db.BestClaim(ctx, id, customer)
		return best, err
	})
	return claim, found, err
}
