package admin

import (
	"cmp"
	"strings"

	"upnext/internal/menu"
	"upnext/internal/problem"
	view "upnext/views/admin"
)

// readProduct changes a product to what its form says, and checks it.
func readProduct(f *form, p *menu.Product, currency string) error {
	p.Name, p.Category, p.MembershipMonths = f.text("name"), f.text("category"), f.count("membership_months")
	if p.Price = f.amount("price", currency); !f.has("price") {
		f.refuse(problem.Invalid("price", "is required"))
	}
	if p.MemberPrice = nil; f.has("member_price") {
		p.MemberPrice = new(f.amount("member_price", currency))
		f.checkAmount("member_price", *p.MemberPrice, 0, p.Price, currency)
	}
	if f.edited("stock") {
		if p.Stock = nil; f.has("stock") {
			p.Stock = new(int64(f.count("stock")))
		}
	}
	options := optionsForm{f, currency, p.Options, map[string]string{}}
	p.Options = options.groups()
	return cmp.Or(f.err, options.atItsField(p.Check()))
}

// optionsForm reads a product's options, and passes over the rows that were left blank.
type optionsForm struct {
	*form
	currency string
	present  []menu.OptionGroup
	// rows gives the form's name for each path in the product. They differ after a blank row.
	rows map[string]string
}

// groups and choices read one past the most that a product can have, so that too many are refused rather than dropped.
func (f optionsForm) groups() (groups []menu.OptionGroup) {
	for g := 0; f.r.Form().Has(view.GroupField(g)+".name") && len(groups) <= menu.MostGroups; g++ {
		row := view.GroupField(g)
		group := menu.OptionGroup{Name: f.text(row + ".name"), Required: f.has(row + ".required"), Most: cmp.Or(f.count(row+".most"), 1)}
		if group.Choices = f.choices(g, len(groups)); group.Name != "" || len(group.Choices) > 0 {
			f.rows[view.GroupField(len(groups))] = row
			groups = append(groups, group)
		}
	}
	return groups
}

func (f optionsForm) choices(inForm, inProduct int) (choices []menu.Choice) {
	for c := 0; f.r.Form().Has(view.ChoiceField(inForm, c)+".name") && len(choices) <= menu.MostChoices; c++ {
		if row := view.ChoiceField(inForm, c); f.has(row+".name") || f.has(row+".price") {
			f.rows[view.ChoiceField(inProduct, len(choices))] = row
			choices = append(choices, menu.Choice{
				Name: f.text(row + ".name"), Price: f.amount(row+".price", f.currency), SoldOut: f.soldOut(view.GroupField(inForm), row),
			})
		}
	}
	return choices
}

// soldOut leaves alone a switch that the reader did not touch, since the kitchen may have moved it meanwhile.
func (f optionsForm) soldOut(groupRow, row string) bool {
	for _, group := range f.present {
		for _, choice := range group.Choices {
			if group.Name == f.text(groupRow+".name") && choice.Name == f.text(row+".name") && !f.edited(row+".sold_out") {
				return choice.SoldOut
			}
		}
	}
	return f.has(row + ".sold_out")
}

// atItsField points a refusal of an option at the field that the reader typed it in.
func (f optionsForm) atItsField(err error) error {
	refusal := problem.As(err)
	if refusal == nil || !strings.Contains(refusal.Field, ".") {
		return err
	}
	dot := strings.LastIndex(refusal.Field, ".")
	path, last := refusal.Field[:dot], refusal.Field[dot:]
	if last == ".choices" {
		last = ".name"
	}
	return refusal.In(f.rows[path] + last)
}
