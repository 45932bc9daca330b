package record

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

//go:embed migrations/*.sql
var migrations embed.FS

// migrate brings the database up to a format, or as near as this version can.
func (db *DB) migrate(ctx context.Context, format int64) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	var options []goose.ProviderOption
	if db.dialect.goose == goose.DialectPostgres {
		// Ask each second, for up to ten minutes, while another node migrates.
		locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 600))
		if err != nil {
			return err
		}
		options = append(options, goose.WithSessionLocker(locker))
	}
	provider, err := goose.NewProvider(db.dialect.goose, db.writer, files, options...)
	if err != nil {
		return err
	}
	if _, err := provider.UpTo(ctx, format); err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err == nil && stored > known {
		return fmt.Errorf("a newer Upnext wrote it (format %d; this version reads up to %d): upgrade this program", stored, known)
	}
	return err
}
