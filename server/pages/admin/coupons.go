package admin

import (
	"slices"

	"upnext/internal/coupon"
	"upnext/internal/menu"
	"upnext/internal/problem"
	"upnext/internal/store"
	"upnext/server/pages/web"
	view "upnext/views/admin"
)

func (h handlers) registerCoupons() {
	h.storePage("/coupons", func(r *web.Request, s store.Store) error {
		all, edited, err := h.coupons(r, s, r.Query("edit"))
		if err != nil {
			return err
		}
		return r.Render(view.Coupons(s, all, edited))
	})
	h.storeAction("/coupons", h.addCoupon)
	h.storeAction("/coupons/:code", func(r *web.Request, s store.Store) error { return h.saveCoupon(r, s, r.Params("code")) })
	h.storeAction("/coupons/:code/delete", func(r *web.Request, s store.Store) error {
		return done(r, h.Shop.DeleteCoupon(r.Context(), r.Staff, s.ID, r.Params("code")), r.T("admin.deleted"))
	})
}

// coupons returns the store's coupons, and the one with this code if there is one.
func (h handlers) coupons(r *web.Request, s store.Store, code string) (all []coupon.Coupon, named coupon.Coupon, err error) {
	all, err = h.Shop.Coupons(r.Context(), r.Staff, s.ID)
	if i := slices.IndexFunc(all, func(c coupon.Coupon) bool { return c.Code == coupon.Normal(code) }); i >= 0 {
		named = all[i]
	}
	return all, named, err
}

func (h handlers) addCoupon(r *web.Request, s store.Store) error {
	_, present, err := h.coupons(r, s, r.FormValue("code"))
	if err != nil {
		return err
	}
	if present.Code != "" {
		return problem.New(problem.Conflict, "this code is already in use").In("code")
	}
	return h.saveCoupon(r, s, r.FormValue("code"))
}

func (h handlers) saveCoupon(r *web.Request, s store.Store, code string) error {
	f := &form{r: r}
	wanted := coupon.Coupon{Store: s.ID, Code: code}
	if f.text("kind") == "amount" {
		wanted.Amount = f.amount("worth", s.Currency)
		f.checkAmount("worth", wanted.Amount, 1, menu.MostPrice, s.Currency)
	} else {
		wanted.Percent = f.count("worth")
		f.refuse(problem.CheckRange("worth", wanted.Percent, 1, 100))
	}
	wanted.StartsAt, wanted.EndsAt = f.moment("starts_at", s.Zone()), f.moment("ends_at", s.Zone())
	if !wanted.EndsAt.IsZero() && !wanted.EndsAt.After(wanted.StartsAt) {
		f.refuse(problem.Invalid("ends_at", "must be later than the start"))
	}
	wanted.MostUses, wanted.PerCustomer = int64(f.count("most_uses")), int64(f.count("per_customer"))
	if f.err != nil {
		return f.err
	}
	_, err := h.Shop.PutCoupon(r.Once(), r.Staff, wanted)
	return goTo(r, err, view.StorePath(s.ID, "coupons"), r.T("admin.saved"))
}
