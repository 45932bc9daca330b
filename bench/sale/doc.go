// Package sale measures a flash sale against an empty Fiber handler. See docs/flash-sales.md.
package sale
