// Package staff tests, on whole nodes and with no browser, what a store's staff and riders are served.
package staff
