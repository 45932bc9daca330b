// Package data tests backups, restores, the move to PostgreSQL, trimming and old databases through whole nodes.
package data
