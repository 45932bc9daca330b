package admin

import (
	"context"
	"time"

	"github.com/a-h/templ"

	"upnext/internal/ident"
	"upnext/internal/problem"
	"upnext/internal/sale"
	"upnext/internal/store"
	"upnext/server/pages/web"
	view "upnext/views/admin"
	saleview "upnext/views/sale"
)

const (
	salesListed = 100
	// saleFeedEvery is as often as the nodes add up their presses.
	saleFeedEvery = time.Second
)

func (h handlers) registerSales() {
	h.storePage("/sales", h.salesPage)
	h.storeAction("/sales", func(r *web.Request, s store.Store) error {
		return h.saveSale(r, s, nthID(r.FormValue("sku"), "sale", 1)+"-"+ident.Random()[:6])
	})
	h.storePage("/sales/:sale", h.salePage)
	h.storeAction("/sales/:sale", func(r *web.Request, s store.Store) error { return h.saveSale(r, s, r.Params("sale")) })
	h.storeAction("/sales/:sale/stop", h.stopSale(true))
	h.storeAction("/sales/:sale/resume", h.stopSale(false))
	h.Feed(storeRoute+"/sales/:sale/feed", h.saleFeed)
}

func (h handlers) salesPage(r *web.Request, s store.Store) error {
	sales, err := h.Shop.Sales(r.Context(), r.Staff, s.ID, salesListed)
	if err != nil {
		return err
	}
	products, err := h.Shop.Menu(r.Context(), s.ID)
	if err != nil {
		return err
	}
	return r.Render(view.Sales(s, sales, products))
}

func (h handlers) saleReport(r *web.Request) (sale.Report, error) {
	report, err := h.Sales.Report(r.Context(), r.Staff, r.Params("sale"))
	if err == nil && report.Store != r.Params("store") {
		err = sale.NoSuchSale()
	}
	return report, err
}

func (h handlers) salePage(r *web.Request, s store.Store) error {
	report, err := h.saleReport(r)
	if err != nil {
		return err
	}
	return r.Render(view.Sale(s, report, r.AbsoluteURL(saleview.Path(report.ID))))
}

func (h handlers) saleFeed(r *web.Request) (web.Feed, error) {
	first, err := h.saleReport(r)
	by := r.Staff
	return web.Feed{Key: "sale-report/" + first.ID, Every: saleFeedEvery, Render: func(ctx context.Context) (templ.Component, error) {
		report, err := h.Sales.Report(ctx, by, first.ID)
		return view.SaleLive(report, h.Clock.Now()), err
	}}, err
}

func (h handlers) stopSale(stopped bool) storeHandler {
	return func(r *web.Request, _ store.Store) error {
		_, err := h.Sales.Change(r.Once(), r.Staff, r.Params("sale"), func(terms *sale.Terms) { terms.Stopped = stopped })
		return done(r, err, r.T("admin.saved"))
	}
}

func (h handlers) saveSale(r *web.Request, s store.Store, id string) error {
	f := &form{r: r}
	wanted := sale.Terms{
		SKU: f.text("sku"), Price: f.amount("price", s.Currency), Stock: f.count("stock"),
		StartsAt: f.moment("starts_at", s.Zone()), EndsAt: f.moment("ends_at", s.Zone()),
		PayWithin: f.minutes("pay_within_s", sale.MostWait), Rate: f.count("claims_per_s"), Guests: f.has("allow_guests"),
	}
	cooldown := f.count("cooldown_s")
	f.refuse(problem.CheckRange("cooldown_s", cooldown, 0, int(sale.MostCooldown/time.Second)))
	wanted.Cooldown = time.Duration(cooldown) * time.Second
	if f.has("pace_wait_s") {
		wanted.PaceWait = f.minutes("pace_wait_s", sale.MostWait)
	}
	for _, name := range []string{"price", "starts_at", "ends_at"} {
		if !f.has(name) {
			f.refuse(problem.Invalid(name, "is required"))
		}
	}
	if f.err != nil {
		return f.err
	}
	saved, err := h.Sales.Put(r.Once(), r.Staff, s.ID, id, func(terms *sale.Terms) {
		was := *terms
		*terms = wanted
		terms.Stopped = was.Stopped
		terms.StartsAt, terms.EndsAt = keepSeconds(was.StartsAt, wanted.StartsAt), keepSeconds(was.EndsAt, wanted.EndsAt)
	})
	return goTo(r, err, view.StorePath(s.ID, "sales", saved.ID), r.T("admin.saved"))
}

// keepSeconds leaves a time alone if the form, which shows whole minutes, did not change it.
func keepSeconds(was, typed time.Time) time.Time {
	if was.Truncate(time.Minute).Equal(typed) {
		return was
	}
	return typed
}
