package api

import "github.com/gofiber/fiber/v2"

// guarded puts a handler before each route. The generated code's own middleware runs after it has read the
// parameters, which would answer a stranger with something other than 401.
type guarded struct {
	fiber.Router
	guard fiber.Handler
}

func (g guarded) before(route []fiber.Handler) []fiber.Handler {
	return append([]fiber.Handler{g.guard}, route...)
}

func (g guarded) Get(path string, route ...fiber.Handler) fiber.Router {
	return g.Router.Get(path, g.before(route)...)
}

func (g guarded) Post(path string, route ...fiber.Handler) fiber.Router {
	return g.Router.Post(path, g.before(route)...)
}

func (g guarded) Put(path string, route ...fiber.Handler) fiber.Router {
	return g.Router.Put(path, g.before(route)...)
}

func (g guarded) Patch(path string, route ...fiber.Handler) fiber.Router {
	return g.Router.Patch(path, g.before(route)...)
}

func (g guarded) Delete(path string, route ...fiber.Handler) fiber.Router {
	return g.Router.Delete(path, g.before(route)...)
}
