package api

import (
	"time"

	"github.com/oapi-codegen/nullable"
)

// unlessZero leaves out a field that has no value.
func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// orNull writes nil as null.
func orNull[T any](value *T) nullable.Nullable[T] {
	if value == nil {
		return nullable.NewNullNullable[T]()
	}
	return nullable.NewNullableWithValue(*value)
}

// list writes nil as [].
func list[S ~[]T, T any](values S) S {
	if values == nil {
		return S{}
	}
	return values
}

// each shows every value, and gives [] for none.
func each[T, Shown any](values []T, show func(T) Shown) []Shown {
	shown := make([]Shown, len(values))
	for i, value := range values {
		shown[i] = show(value)
	}
	return shown
}

// page cuts rows, read with one to spare, down to size. The spare row shows whether another page follows.
func page[T any](rows []T, size int, cursorOf func(T) string) ([]T, nullable.Nullable[string]) {
	if len(rows) <= size {
		return rows, nullable.NewNullNullable[string]()
	}
	return rows[:size], nullable.NewNullableWithValue(cursorOf(rows[size-1]))
}

func seconds(d time.Duration) int { return int(d.Round(time.Second) / time.Second) }
