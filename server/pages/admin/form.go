package admin

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"upnext/internal/menu"
	"upnext/internal/money"
	"upnext/internal/numeral"
	"upnext/internal/problem"
	"upnext/server/pages/web"
	view "upnext/views/admin"
)

// form reads a request's fields as people type them, and keeps the first refusal.
type form struct {
	r   *web.Request
	err error
}

func (f *form) refuse(err error) { f.err = cmp.Or(f.err, err) }

func (f *form) text(name string) string { return strings.TrimSpace(f.r.FormValue(name)) }

func (f *form) has(name string) bool { return f.text(name) != "" }

// edited reports whether the reader changed a field from what the page showed.
func (f *form) edited(name string) bool { return f.text(name) != f.text(name+view.ShownSuffix) }

// count reads a whole number. An empty field is 0.
func (f *form) count(name string) int {
	if !f.has(name) {
		return 0
	}
	plain, unreadable := numeral.Plain(f.text(name), numeral.Whole)
	number, err := strconv.Atoi(plain)
	if cmp.Or(unreadable, err) != nil {
		f.refuse(problem.Invalid(name, "must be a whole number"))
	}
	return number
}

// amount reads money. An empty field is 0.
func (f *form) amount(name, currency string) int64 {
	if !f.has(name) {
		return 0
	}
	minor, err := money.Parse(f.text(name), currency)
	if refusal := problem.As(err); refusal != nil {
		err = refusal.In(name)
	}
	f.refuse(err)
	f.checkAmount(name, minor, 0, menu.MostPrice, currency)
	return minor
}

// checkAmount words a range as the reader writes money. The rules would give it in minor units.
func (f *form) checkAmount(name string, minor, least, most int64, currency string) {
	if minor < least || minor > most {
		f.refuse(problem.Invalid(name, "must be from %s to %s", money.Decimal(least, currency), money.Decimal(most, currency)))
	}
}

func (f *form) minutes(name string, most time.Duration) time.Duration {
	plain, unreadable := numeral.Plain(f.text(name), numeral.Unknown)
	minutes, err := strconv.ParseFloat(plain, 64)
	seconds := math.Round(minutes * 60)
	if cmp.Or(unreadable, err) != nil || seconds < 1 || seconds > most.Seconds() {
		f.refuse(problem.Invalid(name, "must be a number of minutes, above 0 and up to %d", int(most.Minutes())))
		return 0
	}
	return time.Duration(seconds) * time.Second
}

// moment reads a time on the zone's clock. An empty field is the zero time.
func (f *form) moment(name string, zone *time.Location) time.Time {
	if !f.has(name) {
		return time.Time{}
	}
	at, err := time.ParseInLocation(view.MomentLayout, f.text(name), zone)
	if err != nil || !problem.Keepable(at) {
		f.refuse(problem.Invalid(name, "must be a date and a time of day"))
	}
	return at.UTC()
}

const mostSlugChars = 40

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// nthID makes ids from a name, to try in turn from 1: "milk-tea", "milk-tea-2". A name with no Latin letter
// gets "kind-1", "kind-2".
func nthID(name, kind string, n int) string {
	slug := notInSlug.ReplaceAllString(strings.ToLower(name), "-")
	slug = strings.Trim(slug[:min(len(slug), mostSlugChars)], "-")
	if slug != "" && n == 1 {
		return slug
	}
	return cmp.Or(slug, kind) + "-" + strconv.Itoa(n)
}
