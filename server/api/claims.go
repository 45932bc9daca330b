package api

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/gofiber/fiber/v2"

	"upnext/internal/problem"
	"upnext/internal/sale"
	"upnext/internal/sale/desk"
	"upnext/server/api/wire"
	"upnext/server/pages/web"
)

// crowded lists the routes that a sale's whole crowd calls. The desk finds their callers, when it must, in its own pool.
var crowded = []string{
	"GET /sales/:sale/claim",
	"POST /sales/:sale/pass",
	"POST /sales/:sale/claims/:pass",
}

// GetPass gives a customer their claim URL.
func (a *API) GetPass(c *fiber.Ctx, id string) error {
	pass, err := a.Sales.Pass(c.UserContext(), id, saleToken(c))
	if err != nil {
		return err
	}
	return c.JSON(wire.Pass{ClaimURL: Prefix + "/sales/" + id + "/claims/" + pass})
}

// saleToken also takes the sale page's cookie. Another site can neither read a pass nor press without one.
func saleToken(c *fiber.Ctx) string {
	if token, sent := bearer(c); sent {
		return token
	}
	return web.CustomerToken(c)
}

// Press claims a unit.
func (a *API) Press(c *fiber.Ctx, id, pass string) error {
	claim, err := a.Sales.Press(c.UserContext(), id, pass, saleToken(c))
	if err != nil {
		return err
	}
	if claim.Result == sale.Pending {
		c.Status(fiber.StatusAccepted)
	}
	return c.JSON(showClaim(claim))
}

// GetClaim reads a claim.
func (a *API) GetClaim(c *fiber.Ctx, id string) error {
	claim, err := a.Sales.Claim(c.UserContext(), id)
	if err != nil {
		return err
	}
	return c.JSON(showClaim(claim))
}

// GetMyClaim reads the caller's claim in a sale.
func (a *API) GetMyClaim(c *fiber.Ctx, id string) error {
	claim, found, err := a.Sales.Mine(c.UserContext(), id, saleToken(c))
	if err != nil {
		return err
	}
	if !found {
		return c.SendStatus(fiber.StatusNoContent)
	}
	return c.JSON(showClaim(claim))
}

func showClaim(claim sale.Claim) wire.Claim {
	return wire.Claim{Type: "claim", ID: claim.ID, Result: claim.Result, Position: claim.Position, Reason: claim.Reason, OrderID: claim.Order}
}

// MountShedding refuses the presses on a sold-out sale from memory, and passes every other press on to its route.
// Mount it before any middleware: nearly all of a sale's requests end here.
func (a *API) MountShedding(app *fiber.App) {
	soldOut := problemText(desk.Refusal(problem.SoldOut, 0), 0)
	app.Post(Prefix+"/sales/:sale/claims/:pass", func(c *fiber.Ctx) error {
		code, wait := a.Sales.Shed(c.Params("sale"), c.Params("pass"), saleToken(c))
		if code == "" {
			return c.Next()
		}
		text := soldOut
		if code != problem.SoldOut {
			waitS := int((wait + time.Second - 1) / time.Second)
			if text = problemText(desk.Refusal(code, wait), waitS); waitS > 0 {
				c.Set(fiber.HeaderRetryAfter, strconv.Itoa(waitS))
			}
		}
		c.Response().Header.SetContentType("application/problem+json")
		return c.Status(code.HTTPStatus()).Send(text)
	})
}

func problemText(refusal *problem.Error, retryAfterS int) []byte {
	status := refusal.Code.HTTPStatus()
	text, _ := json.Marshal(wire.Problem{ // It holds nothing that JSON cannot.
		Title: http.StatusText(status), Status: status, Code: string(refusal.Code), Detail: refusal.Detail, RetryAfterS: retryAfterS,
	})
	return text
}
