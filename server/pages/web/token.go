package web

import "github.com/gofiber/fiber/v2"

// CustomerToken returns the token of the browser's customer, unchecked, or "".
func CustomerToken(c *fiber.Ctx) string { return c.Cookies(customerCookie) }
