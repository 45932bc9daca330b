package web

import "github.com/gofiber/fiber/v2"

// StaffToken returns the token of the browser's staff sign-in, for a socket: a browser cannot give one a header.
func StaffToken(c *fiber.Ctx) string { return c.Cookies(staffCookie) }
