package admin

import (
	"strconv"
	"strings"

	"upnext/internal/account"
	"upnext/internal/problem"
	"upnext/internal/wallet"
	"upnext/server/pages/web"
	"upnext/views"
	view "upnext/views/admin"
)

func (h handlers) registerWallets() {
	h.Get(view.WalletsPath, h.wallets)
	h.Get(view.WalletsPath+"/:customer", h.withChain(account.Administer, h.wallet))
	h.Post(view.WalletsPath+"/:customer", needing(account.Administer, h.topUp))
}

func (h handlers) wallets(r *web.Request) error {
	search := strings.TrimSpace(r.Query("q"))
	found, err := h.Shop.SearchWallets(r.Context(), r.Staff, search, window(r))
	if err != nil {
		return err
	}
	found, pages := paged(r, found)
	return r.Render(view.Wallets(search, found, h.Shop.Currency(), pages))
}

// customerName is empty for a guest and for a chain's customer.
func (h handlers) customerName(r *web.Request, customer string) (string, error) {
	login, err := h.DB.Login(r.Context(), customer)
	if problem.Is(err, problem.NotFound) {
		return "", nil
	}
	return login.Name, err
}

func (h handlers) wallet(r *web.Request, chain view.Chain) (err error) {
	customer, before := r.Params("customer"), int64(max(r.QueryInt("before"), 0))
	data := view.WalletData{Currency: h.Shop.Currency(), Zone: chain.Zone()}
	if data.Wallet, err = h.Shop.Wallet(r.Context(), r.Staff, customer); err != nil {
		return err
	}
	if data.Entries, err = h.Shop.Statement(r.Context(), r.Staff, customer, before, pageSize); err != nil {
		return err
	}
	if last := len(data.Entries) - 1; last < 0 {
		if err := h.Access.CheckCustomer(r.Context(), customer); err != nil {
			return err
		}
	} else if seq := data.Entries[last].Seq; seq > 1 {
		data.Pages.Next = "?before=" + strconv.FormatInt(seq, 10)
	}
	if before > 0 {
		data.Pages.First = r.Path()
	}
	if data.Name, err = h.customerName(r, customer); err != nil {
		return err
	}
	return r.Render(view.Wallet(data))
}

func (h handlers) topUp(r *web.Request) error {
	f, customer, currency := &form{r: r}, r.Params("customer"), h.Shop.Currency()
	amount := f.amount("amount", currency)
	f.checkAmount("amount", amount, 1, wallet.MostTopUp, currency)
	if f.refuse(h.Access.CheckCustomer(r.Context(), customer)); f.err != nil {
		return f.err
	}
	_, err := h.Shop.TopUp(r.Once(), r.Staff, customer, amount)
	return goTo(r, err, r.Path(), r.T("admin.topped_up", "Amount", views.Money(r.Context(), amount, currency)))
}
