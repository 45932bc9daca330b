package admin

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"

	"upnext/internal/menu"
	"upnext/internal/menucsv"
	"upnext/internal/money"
	"upnext/internal/problem"
	"upnext/internal/store"
	"upnext/server/download"
	"upnext/server/pages/web"
	view "upnext/views/admin"
)

func (h handlers) registerImport() {
	h.storePage("/menu.csv", h.withMenu(func(r *web.Request, s store.Store, products []menu.Product) error {
		return sendMenu(r, s.ID+"-menu.csv", products, s.Currency)
	}))
	h.storePage("/menu/import/sample.csv", func(r *web.Request, s store.Store) error {
		return sendMenu(r, "sample-menu.csv", sampleMenu(r, s.Currency), s.Currency)
	})
	h.storePage("/menu/import", func(r *web.Request, s store.Store) error { return r.Render(view.Import(s, view.ImportData{})) })
	h.storeAction("/menu/import", h.withMenu(previewImport))
	h.storeAction("/menu/import/apply", h.applyImport)
}

func sendMenu(r *web.Request, name string, products []menu.Product, currency string) error {
	return download.CSV(r.Ctx, name, func(_ context.Context, w io.Writer) error { return menucsv.Write(w, products, currency) })
}

// sampleMenu shows each kind of cell that a file can have.
func sampleMenu(r *web.Request, currency string) []menu.Product {
	unit, _ := money.Parse("1", currency)
	size := menu.OptionGroup{Name: r.T("admin.sample.size"), Required: true, Most: 1, Choices: []menu.Choice{
		{Name: r.T("admin.sample.regular")}, {Name: r.T("admin.sample.large"), Price: 3 * unit},
	}}
	toppings := menu.OptionGroup{Name: r.T("admin.sample.toppings"), Most: 2, Choices: []menu.Choice{
		{Name: r.T("admin.sample.pearls"), Price: 2 * unit}, {Name: r.T("admin.sample.pudding"), Price: 2 * unit},
	}}
	tea := r.T("admin.sample.tea")
	return []menu.Product{
		{SKU: "milk-tea", Name: r.T("admin.sample.milk_tea"), Category: tea, Price: 12 * unit, MemberPrice: new(10 * unit), Options: []menu.OptionGroup{size, toppings}},
		{SKU: "mango-tea", Name: r.T("admin.sample.mango_tea"), Category: tea, Price: 16 * unit, Stock: new(int64(40)), Options: []menu.OptionGroup{size}},
		{SKU: "membership", Name: r.T("admin.sample.membership"), Price: 20 * unit, MembershipMonths: 1},
	}
}

// readUpload returns the file that was chosen, or else the one that the page carried.
func readUpload(r *web.Request) (upload view.Upload, err error) {
	upload = view.Upload{Name: r.FormValue("file_name"), Encoding: r.FormValue("encoding")}
	chosen, notChosen := r.FormFile("file")
	if notChosen != nil {
		if upload.Content, err = base64.RawURLEncoding.DecodeString(r.FormValue("content")); err != nil {
			return view.Upload{}, problem.New(problem.Malformed, "the file did not arrive whole; choose it again")
		}
		return upload, nil
	}
	if chosen.Size > menucsv.MostBytes {
		return view.Upload{}, problem.New(problem.TooLarge, "the file is larger than %d bytes", menucsv.MostBytes)
	}
	file, err := chosen.Open()
	if err != nil {
		return upload, err
	}
	defer file.Close()
	upload.Name = chosen.Filename
	upload.Content, err = io.ReadAll(file)
	return upload, err
}

func readMenuFile(r *web.Request, currency string) (view.Upload, *menucsv.File, error) {
	upload, err := readUpload(r)
	if err != nil {
		return upload, nil, err
	}
	if bytes.HasPrefix(upload.Content, []byte("PK\x03\x04")) {
		return view.Upload{}, nil, problem.New(problem.InvalidInput, "this is a workbook, not a CSV file: open it, and save it as CSV UTF-8")
	}
	file, err := menucsv.Read(bytes.NewReader(upload.Content), currency, upload.Encoding)
	return upload, file, err
}

func previewImport(r *web.Request, s store.Store, present []menu.Product) error {
	upload, file, err := readMenuFile(r, s.Currency)
	var plan menucsv.Plan
	if err == nil {
		plan, err = file.Plan(present)
	}
	if refusal := problem.As(err); refusal != nil {
		r.Status(refusal.Code.HTTPStatus())
		return r.Render(view.Import(s, view.ImportData{Upload: upload, Refusal: refusal}))
	}
	if err != nil {
		return err
	}
	return r.Render(view.Import(s, view.ImportData{Upload: upload, Plan: &plan}))
}

func (h handlers) applyImport(r *web.Request, s store.Store) error {
	_, file, err := readMenuFile(r, s.Currency)
	if err != nil {
		return err
	}
	err = h.Shop.ChangeMenu(r.Once(), r.Staff, s.ID, func(present []menu.Product, _ string) ([]menu.Product, error) {
		plan, err := file.Plan(present)
		return plan.Products(), err
	})
	return goTo(r, err, menuPath(s), r.T("admin.imported"))
}
