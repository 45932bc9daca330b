package i18n

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"upnext/internal/problem"
)

// Problem words a refusal for a page, naming the field at fault.
func Problem(ctx context.Context, refusal *problem.Error) string {
	reason := Reason(ctx, refusal)
	if refusal.Field == "" || !needsDetail(refusal.Code) {
		return reason
	}
	return T(ctx, "refusal.in_field", "Field", fieldLabel(ctx, refusal.Field), "Reason", reason)
}

// Reason is Problem without the field's name, to show beside the field itself.
//
// Rules word their details in English. A detail that fits a "detail.*" message is translated by it. Any other
// is shown only if its code says too little alone.
func Reason(ctx context.Context, refusal *problem.Error) string {
	for _, pattern := range detailPatterns() {
		if values, fits := pattern.match(refusal.Detail); fits {
			return capitalised(T(ctx, pattern.id, values...))
		}
	}
	general := T(ctx, "problem."+string(refusal.Code))
	if !needsDetail(refusal.Code) || refusal.Detail == "" {
		return general
	}
	if Of(ctx) == English {
		return capitalised(refusal.Detail)
	}
	return general + " (" + refusal.Detail + ")"
}

func needsDetail(code problem.Code) bool {
	return code == problem.InvalidInput || code == problem.Malformed || code == problem.Conflict || code == problem.TooLarge
}

func capitalised(text string) string {
	if text != "" && text[0] >= 'a' && text[0] <= 'z' {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

// fieldLabel names the last step of a path such as "items[0].quantity".
func fieldLabel(ctx context.Context, path string) string {
	name, _, _ := strings.Cut(path[strings.LastIndex(path, ".")+1:], "[")
	if id := "field." + name; catalogs()[Of(ctx)].messages[id] != nil {
		return T(ctx, id)
	}
	return path
}

type detailPattern struct {
	id string
	*regexp.Regexp
}

var placeholder = regexp.MustCompile(`{{\.(\w+)}}`)

// detailPatterns has the wordiest first, so that a general pattern cannot take a particular one's detail.
var detailPatterns = sync.OnceValue(func() []detailPattern {
	var patterns []detailPattern
	messages := catalogs()[English].messages
	for _, id := range slices.Sorted(maps.Keys(messages)) {
		if strings.HasPrefix(id, "detail.") {
			marked := placeholder.ReplaceAllString(messages[id].Other, "\x00$1\x01")
			expression := strings.NewReplacer("\x00", "(?P<", "\x01", ">.+?)").Replace(regexp.QuoteMeta(marked))
			patterns = append(patterns, detailPattern{id, regexp.MustCompile("(?s)^" + expression + "$")})
		}
	}
	slices.SortStableFunc(patterns, func(a, b detailPattern) int { return len(b.String()) - len(a.String()) })
	return patterns
})

func (p detailPattern) match(detail string) (values []any, fits bool) {
	found := p.FindStringSubmatch(detail)
	for i := 1; i < len(found); i++ {
		values = append(values, p.SubexpNames()[i], found[i])
	}
	return values, found != nil
}
