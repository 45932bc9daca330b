// Package access tries every route and socket as every role, and reads the log for secrets.
package access
