package server

import (
	"bytes"
	"net/netip"
	"slices"

	"github.com/gofiber/fiber/v2"
)

// keepNearestStranger cuts X-Forwarded-For down to its rightmost address that is not a trusted proxy's.
// Fiber reads the leftmost, which is whatever the client chose to write.
func keepNearestStranger(trusted []netip.Prefix) fiber.Handler {
	return func(c *fiber.Ctx) error {
		header := &c.Request().Header
		hops := bytes.Split(bytes.Join(header.PeekAll(fiber.HeaderXForwardedFor), []byte(",")), []byte(","))
		header.Del(fiber.HeaderXForwardedFor)
		for _, hop := range slices.Backward(hops) {
			address, err := netip.ParseAddr(string(bytes.TrimSpace(hop)))
			if err != nil {
				break
			}
			address = address.Unmap()
			header.Set(fiber.HeaderXForwardedFor, address.String())
			if !slices.ContainsFunc(trusted, func(proxies netip.Prefix) bool { return proxies.Contains(address) }) {
				break
			}
		}
		return c.Next()
	}
}

func prefixTexts(prefixes []netip.Prefix) (texts []string) {
	for _, prefix := range prefixes {
		texts = append(texts, prefix.String())
	}
	return texts
}
