package admin

import (
	"slices"

	"upnext/internal/access"
	"upnext/internal/account"
	"upnext/internal/problem"
	"upnext/server/pages/web"
	view "upnext/views/admin"
)

func (h handlers) registerPeople() {
	const person = view.PeoplePath + "/:id"
	h.Get(view.PeoplePath, h.withChain(account.ManageStore, h.people))
	h.Post(view.PeoplePath, needing(account.ManageStore, h.addPerson))
	h.Get(person, h.withChain(account.ManageStore, h.person))
	h.Post(person, needing(account.ManageStore, h.savePerson))
	h.Post(person+"/password", func(r *web.Request) error {
		_, err := h.Access.UpdatePerson(r.Context(), r.Staff, r.Params("id"), access.PersonChange{Password: new(r.FormValue("password"))})
		return done(r, err, r.T("admin.password_set"))
	})
	h.Post(person+"/sign-out", func(r *web.Request) error {
		return done(r, h.Access.SignOutPerson(r.Context(), r.Staff, r.Params("id")), r.T("admin.person_signed_out"))
	})
	h.Post(person+"/remove", func(r *web.Request) error {
		return goTo(r, h.Access.RemovePerson(r.Context(), r.Staff, r.Params("id")), view.PeoplePath, r.T("admin.removed"))
	})
}

func (h handlers) people(r *web.Request, chain view.Chain) error {
	people, err := h.Access.People(r.Context(), r.Staff)
	if err != nil {
		return err
	}
	return r.Render(view.People(chain, people))
}

func (h handlers) person(r *web.Request, chain view.Chain) error {
	people, err := h.Access.People(r.Context(), r.Staff)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(people, func(person account.User) bool { return person.ID == r.Params("id") })
	if i < 0 {
		return problem.New(problem.NotFound, "there is no such person")
	}
	return r.Render(view.Person(chain, people[i]))
}

// tickedStores is nil for a holder of every store, whose form hides the ticks but still sends them.
func tickedStores(r *web.Request, everyStore bool) ([]string, error) {
	if everyStore {
		return nil, nil
	}
	if !r.Form().Has("stores") {
		return nil, problem.Invalid("stores", "choose at least one store")
	}
	return r.Form()["stores"], nil
}

func (h handlers) addPerson(r *web.Request) error {
	role := account.Role(r.FormValue("role"))
	stores, err := tickedStores(r, role == account.Admin)
	if err == nil {
		_, err = h.Access.AddPerson(r.Context(), r.Staff, access.NewPerson{
			Name: r.FormValue("name"), Password: r.FormValue("password"), Role: role, Stores: stores,
		})
	}
	return goTo(r, err, view.PeoplePath, r.T("admin.person_added"))
}

func (h handlers) savePerson(r *web.Request) error {
	role := account.Role(r.FormValue("role"))
	stores, err := tickedStores(r, role == account.Admin)
	if err == nil {
		_, err = h.Access.UpdatePerson(r.Context(), r.Staff, r.Params("id"), access.PersonChange{Role: role, Stores: stores})
	}
	return goTo(r, err, view.PeoplePath, r.T("admin.saved"))
}
