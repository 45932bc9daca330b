package record

import "context"

// Agree returns the installation's value for this name. The first node to ask sets it to its proposal.
func (db *DB) Agree(ctx context.Context, name, proposal string) (string, error) {
	_, err := db.exec(ctx, `INSERT INTO installation (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, proposal)
	if err != nil {
		return "", err
	}
	return queryValue[string](ctx, db, `SELECT value FROM installation WHERE name = $1`, name)
}

// AgreeCurrency returns the currency of the wallets. It takes the proposal for as long as no wallet has been used.
func (db *DB) AgreeCurrency(ctx context.Context, proposal string) (string, error) {
	_, err := db.exec(ctx, `UPDATE installation SET value = $1 WHERE name = 'currency' AND NOT EXISTS (SELECT 1 FROM ledger)`, proposal)
	if err != nil {
		return "", err
	}
	return db.Agree(ctx, "currency", proposal)
}

// Settle sets the installation's value for this name, whatever was agreed before.
func (db *DB) Settle(ctx context.Context, name, value string) error {
	_, err := db.exec(ctx, `INSERT INTO installation (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2`, name, value)
	return err
}
