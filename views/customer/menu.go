package customer

import (
	"context"
	"hash/crc32"
	"slices"
	"strconv"
	"time"

	"github.com/a-h/templ"

	"upnext/internal/menu"
	"upnext/internal/money"
	"upnext/internal/problem"
	"upnext/internal/store"
	"upnext/views"
	"upnext/views/i18n"
)

// fewLeft is the stock at which the menu starts to count down.
const fewLeft = 10

// Wait is what a new order would meet.
type Wait struct {
	// Closed is why the store takes no orders now, if it does not.
	Closed  *problem.Error
	Waiting int
	// Time is 0 if it is not known.
	Time time.Duration
}

func storePage(at store.Store, title string, assets ...string) views.Page {
	return views.Page{Title: title, StoreID: at.ID, StoreName: at.Name, Assets: append(assets, "css/customer.css")}
}

func itemPath(at store.Store, product menu.Product) string {
	return views.MenuPath(at.ID) + "/item/" + product.SKU
}

func addLabel(ctx context.Context, product menu.Product, inCart int) string {
	if inCart > 0 {
		return i18n.T(ctx, "menu.add_another", "Name", product.Name, "Count", inCart)
	}
	return i18n.T(ctx, "menu.add_named", "Name", product.Name)
}

type category struct {
	name     string
	products []menu.Product
}

// categories keeps the menu's own order.
func categories(ctx context.Context, products []menu.Product) []category {
	var all []category
	for _, product := range products {
		name := product.Category
		if name == "" {
			name = i18n.T(ctx, "menu.other")
		}
		at := slices.IndexFunc(all, func(c category) bool { return c.name == name })
		if at < 0 {
			at, all = len(all), append(all, category{name: name})
		}
		all[at].products = append(all[at].products, product)
	}
	return all
}

func anchor(n int) string { return "category-" + strconv.Itoa(n) }

// brew picks one of the stylesheet's tea colours for a product's picture.
func brew(sku string) string {
	const brews = 6
	return "brew-" + strconv.Itoa(int(crc32.ChecksumIEEE([]byte(sku))%brews))
}

// roughly writes a wait in whole minutes, since an estimate is not good to the second.
func roughly(ctx context.Context, wait time.Duration) string {
	return views.Duration(ctx, max(wait, time.Minute))
}

// groupField offers a required choice ready made, so that the usual drink is one tap.
func groupField(ctx context.Context, n int, group menu.OptionGroup, currency string) (views.Input, []views.Choice) {
	in := views.Input{Name: GroupField(n), Label: group.Name}
	var choices []views.Choice
	switch {
	case group.Most > 1:
		in.Type, in.Attrs = "checkbox", templ.Attributes{"data-most": strconv.Itoa(group.Most)}
		if group.Most < len(group.Choices) {
			in.Hint = i18n.T(ctx, "menu.up_to", "Count", group.Most)
		}
	case !group.Required:
		choices = append(choices, views.Choice{Label: i18n.T(ctx, "menu.none"), Chosen: true})
	}
	undecided := group.Required
	for _, choice := range group.Choices {
		chip := views.Choice{Value: ChoiceKey(group.Name, choice.Name), Label: choice.Name, Disabled: choice.SoldOut}
		if choice.SoldOut {
			chip.Note = i18n.T(ctx, "menu.sold_out")
		} else {
			chip.Chosen, undecided = undecided, false
			if choice.Price > 0 {
				chip.Note = "+" + views.Money(ctx, choice.Price, currency)
			}
		}
		choices = append(choices, chip)
	}
	return in, choices
}

// prices lets static/js/menu.js add up an item as it is chosen.
type prices struct {
	Base    int64            `json:"base"`
	Choices map[string]int64 `json:"choices"`
	Digits  int              `json:"digits"`
}

func pricesOf(product menu.Product, currency string) prices {
	all := prices{product.Price, map[string]int64{}, money.Digits(currency)}
	for _, group := range product.Options {
		for _, choice := range group.Choices {
			all.Choices[ChoiceKey(group.Name, choice.Name)] = choice.Price
		}
	}
	return all
}
