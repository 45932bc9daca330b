package admin

import (
	"cmp"
	"time"

	"upnext/internal/problem"
	"upnext/internal/report"
	"upnext/internal/shop"
	"upnext/internal/store"
	"upnext/server/download"
	"upnext/server/pages/web"
	"upnext/views"
	view "upnext/views/admin"
)

func (h handlers) registerReports() {
	h.storePage("", h.overview)
	h.storePage("/poster", func(r *web.Request, s store.Store) error { return r.Render(view.Poster(s, menuURL(r, s))) })
	h.storePage("/orders", h.orders)
	h.storePage("/orders.csv", func(r *web.Request, s store.Store) error {
		books, from, err := h.books(r, s, "from", "to")
		if err != nil {
			return err
		}
		return download.CSV(r.Ctx, s.ID+"-orders-"+s.Day(from)+".csv", books.WriteOrders)
	})
	h.storePage("/trace.csv", func(r *web.Request, s store.Store) error {
		books, from, err := h.books(r, s, "from", "to")
		if err != nil {
			return err
		}
		return download.CSV(r.Ctx, s.ID+"-trace-"+s.Day(from)+".csv", books.WriteTrace)
	})
}

func menuURL(r *web.Request, s store.Store) string { return r.AbsoluteURL(views.MenuPath(s.ID)) }

// books opens the store's orders from the day that one part of the query names through that of another, and says
// when they start. A part that is left out is today.
func (h handlers) books(r *web.Request, s store.Store, firstName, lastName string) (shop.Books, time.Time, error) {
	today := s.Day(h.Clock.Now())
	first, badFirst := time.Parse(time.DateOnly, cmp.Or(r.Query(firstName), today))
	last, badLast := time.Parse(time.DateOnly, cmp.Or(r.Query(lastName), today))
	if cmp.Or(badFirst, badLast) != nil {
		return shop.Books{}, time.Time{}, problem.New(problem.InvalidInput, "a date must be written like 2030-01-31")
	}
	if last.Before(first) {
		first, last = last, first
	}
	from, _ := report.Bounds(first, s.Zone())
	_, until := report.Bounds(last, s.Zone())
	books, err := h.Shop.Books(r.Context(), r.Staff, s.ID, from, until)
	return books, from, err
}

func (h handlers) overview(r *web.Request, s store.Store) error {
	books, date, err := h.books(r, s, "date", "date")
	if err != nil {
		return err
	}
	data := view.OverviewData{Load: h.load(r.Context(), s), MenuURL: menuURL(r, s), Date: date}
	if data.Day, err = books.Day(r.Context()); err != nil {
		return err
	}
	if s.LastTicket == 0 {
		products, err := h.Shop.Menu(r.Context(), s.ID)
		if err != nil {
			return err
		}
		data.HasMenu = len(products) > 0
	}
	return r.Render(view.Overview(data))
}

func (h handlers) orders(r *web.Request, s store.Store) error {
	books, date, err := h.books(r, s, "date", "date")
	if err != nil {
		return err
	}
	orders, err := books.Latest(r.Context(), window(r))
	if err != nil {
		return err
	}
	orders, pages := paged(r, orders)
	return r.Render(view.Orders(s, date, orders, pages))
}
