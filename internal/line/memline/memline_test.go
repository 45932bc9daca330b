package memline_test

import (
	"testing"

	"upnext/internal/line"
	"upnext/internal/line/linetest"
	"upnext/internal/line/memline"
)

func TestContract(t *testing.T) {
	linetest.Contract(t, func(*testing.T) (here, there line.Line) {
		lines := memline.New()
		return lines, lines
	})
}
