// Package problem is the vocabulary of refusals: errors that a caller caused or can act on.
// Any other error is a fault, whose text stays in the log.
package problem

import (
	"errors"
	"fmt"
	"time"
)

// Error is a refusal with a stable code.
type Error struct {
	Code Code
	// Field is the path of the input at fault, such as "items[0].quantity".
	Field string
	// Detail is an English sentence that is safe to show to the caller.
	Detail string
	// RetryAfter is how long to wait before the same request can succeed.
	RetryAfter time.Duration
	// ReopensAt is set when a closed or paused store knows when it takes orders again.
	ReopensAt time.Time
}

func (e *Error) Error() string {
	if e.Field != "" {
		return e.Field + ": " + e.Detail
	}
	return e.Detail
}

// New returns a refusal whose detail is formatted like fmt.Sprintf.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Invalid refuses the value of one field.
func Invalid(field, format string, args ...any) *Error {
	return New(InvalidInput, format, args...).In(field)
}

// In names the field at fault.
func (e *Error) In(field string) *Error {
	e.Field = field
	return e
}

// After says when to try again.
func (e *Error) After(wait time.Duration) *Error {
	e.RetryAfter = wait
	return e
}

// As returns the refusal in err's chain, or nil.
func As(err error) *Error {
	refusal, _ := errors.AsType[*Error](err)
	return refusal
}

// Is reports whether err is a refusal with this code.
func Is(err error, code Code) bool {
	refusal := As(err)
	return refusal != nil && refusal.Code == code
}
