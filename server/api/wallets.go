package api

import (
	"cmp"
	"strconv"

	"github.com/gofiber/fiber/v2"

	"upnext/internal/account"
	"upnext/internal/wallet"
	"upnext/server/api/wire"
)

// GetWallet reads a balance and a membership.
func (a *API) GetWallet(c *fiber.Ctx, customer string) error {
	held, err := a.Shop.Wallet(c.UserContext(), caller(c), customer)
	if err != nil {
		return err
	}
	return c.JSON(wire.Wallet{
		Customer: held.Customer, Balance: held.Balance, Currency: a.Shop.Currency(),
		Member: held.Member(a.Clock.Now()), MemberUntil: unlessZero(held.MemberUntil),
	})
}

// TopUpWallet adds money to a wallet. Its key has reached the context like any other.
func (a *API) TopUpWallet(c *fiber.Ctx, customer string, _ wire.TopUpWalletParams) error {
	given, err := body[wire.TopUp](c)
	if err := cmp.Or(caller(c).RequireAny(account.Administer), err); err != nil {
		return err
	}
	if err := a.Access.CheckCustomer(c.UserContext(), customer); err != nil {
		return err
	}
	entry, err := a.Shop.TopUp(c.UserContext(), caller(c), customer, given.Amount)
	if err != nil {
		return err
	}
	return c.Status(fiber.StatusCreated).JSON(showEntry(entry))
}

// GetStatement lists a wallet's entries.
func (a *API) GetStatement(c *fiber.Ctx, customer string, params wire.GetStatementParams) error {
	size, badSize := pageSize(params.Limit)
	before, badCursor := numberCursor(params.Cursor)
	if err := cmp.Or(badSize, badCursor); err != nil {
		return err
	}
	entries, err := a.Shop.Statement(c.UserContext(), caller(c), customer, before, size+1)
	if err != nil {
		return err
	}
	entries, next := page(entries, size, func(e wallet.Entry) string { return strconv.FormatInt(e.Seq, 10) })
	return c.JSON(wire.Statement{Entries: each(entries, showEntry), NextCursor: next})
}

func showEntry(e wallet.Entry) wire.LedgerEntry {
	return wire.LedgerEntry{
		Seq: e.Seq, Kind: wire.LedgerEntryKind(e.Kind), Amount: e.Amount, Balance: e.Balance, Order: unlessZero(e.Order), At: e.At,
	}
}
