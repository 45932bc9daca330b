// Package checkout tests money, accounts, spreadsheets and webhooks through whole nodes.
package checkout
