package browser_test

import (
	"testing"

	"upnext/e2e/browser"
)

func TestMain(m *testing.M) {
	defer browser.Close()
	m.Run()
}
