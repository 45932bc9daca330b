// Package money reads and writes amounts. An amount is an integer count of its currency's minor unit.
package money

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"upnext/internal/numeral"
	"upnext/internal/problem"
)

// newerCodes joined ISO 4217 after the tables of x/text were made.
var newerCodes = []string{"MRU", "SLE", "VED", "VES", "XCG", "ZWG"}

// localNames are what people write beside an amount, besides the currency's code and symbols.
var localNames = map[string][]string{
	"CNY": {"元", "块", "RMB"}, "TWD": {"元"}, "HKD": {"元"}, "JPY": {"円"}, "KRW": {"원"}, "SGD": {"S$"}, "USD": {"US$"},
}

// Check refuses anything but an ISO 4217 code in capitals.
func Check(field, code string) error {
	unit, err := currency.ParseISO(code)
	if (err == nil && unit.String() == code && unit != currency.XXX) || slices.Contains(newerCodes, code) {
		return nil
	}
	return problem.Invalid(field, "must be an ISO 4217 currency code in capitals, such as CNY or USD")
}

// Digits is the number of decimals in the currency's minor unit. It follows ISO 4217, as payment services do:
// x/text has the decimals that are usually shown, which differ for IDR and others.
func Digits(code string) int {
	switch code {
	case "BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "UYI", "VND", "VUV", "XAF", "XOF", "XPF":
		return 0
	case "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND":
		return 3
	case "CLF":
		return 4
	}
	return 2
}

// Decimal writes an amount for a form or a file: "12.50".
func Decimal(minor int64, code string) string {
	digits, negative := strings.CutPrefix(strconv.FormatInt(minor, 10), "-")
	if decimals := Digits(code); decimals > 0 {
		digits = strings.Repeat("0", max(0, decimals+1-len(digits))) + digits
		digits = digits[:len(digits)-decimals] + "." + digits[len(digits)-decimals:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}

// Format writes an amount for a reader: "¥1,234.50". The symbol comes first, as in English and Chinese.
// It is exact up to 15 digits.
func Format(minor int64, code string, reader language.Tag) string {
	printer := message.NewPrinter(reader)
	symbol := code
	if unit, err := currency.ParseISO(code); err == nil {
		symbol = numeral.Normal(printer.Sprint(currency.NarrowSymbol(unit)))
	}
	if symbol == code {
		symbol += "\u00a0"
	}
	if minor < 0 {
		symbol = "-" + symbol
	}
	major := math.Abs(float64(minor)) / math.Pow10(Digits(code))
	return symbol + printer.Sprint(number.Decimal(major, number.Scale(Digits(code))))
}

// Parse reads a typed amount such as "12.5", "12,50" or "¥1,234.50". It never rounds, and refuses a negative
// amount or another currency's symbol. Its errors are refusals with no field.
func Parse(text, code string) (int64, error) {
	// A form shows the Decimal, which for a currency of three decimals looks like a grouped number.
	if Digits(code) == 3 {
		return ParseWith(text, code, numeral.Point)
	}
	return ParseWith(text, code, numeral.Unknown)
}

// ParseWith is Parse for a writer whose decimal mark may be known.
func ParseWith(text, code string, mark numeral.Mark) (int64, error) {
	minor, err := parse(text, code, mark)
	if err != nil {
		return 0, problem.New(problem.InvalidInput, "%s", err)
	}
	return minor, nil
}

func parse(text, code string, mark numeral.Mark) (int64, error) {
	decimals := Digits(code)
	if decimals == 0 {
		mark = numeral.Whole
	}
	bare := withoutSymbol(numeral.Normal(text), code)
	if bare == "" {
		return 0, errors.New("an amount is required")
	}
	if strings.Trim(bare, "0123456789.,' +-") != "" {
		return 0, fmt.Errorf("%.40q is not an amount in %s, such as %s", text, code, Decimal(1250, code))
	}
	plain, err := numeral.Plain(bare, mark)
	if err != nil {
		return 0, err
	}
	whole, fraction, _ := strings.Cut(plain, ".")
	switch {
	case strings.HasPrefix(plain, "-"):
		return 0, fmt.Errorf("%.40q must not be negative", text)
	case len(fraction) > decimals:
		return 0, fmt.Errorf("%.40q has too many decimals: %s has %d", text, code, decimals)
	}
	minor, err := strconv.ParseInt(whole+fraction+strings.Repeat("0", decimals-len(fraction)), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%.40q is too large", text)
	}
	return minor, nil
}

func withoutSymbol(text, code string) string {
	if strings.Trim(text, "0123456789.,") == "" {
		return text
	}
	symbols := append([]string{code}, localNames[code]...)
	if unit, err := currency.ParseISO(code); err == nil {
		symbols = append(symbols, fmt.Sprint(currency.Symbol(unit)), fmt.Sprint(currency.NarrowSymbol(unit)))
	}
	slices.SortFunc(symbols, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	text = strings.ToUpper(text)
	for _, symbol := range symbols {
		symbol = strings.ToUpper(symbol)
		text = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(text, symbol), symbol))
	}
	return text
}
