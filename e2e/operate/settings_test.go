package operate

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "upnext/internal/apptest"
	"upnext/internal/testenv"
)

func TestEverySettingIsInTheManual(t *testing.T) {
	manual := string(Must(os.ReadFile(testenv.InCheckout("docs", "operations.md")))(t))
	help := testenv.Run(t, nil, "serve", "--help")
	require.Zero(t, help.Wait())
	settings := regexp.MustCompile(`UPNEXT_[A-Z_]+`).FindAllString(help.Output(), -1)
	require.Contains(t, settings, "UPNEXT_LISTEN")
	for _, setting := range settings {
		assert.True(t, strings.Contains(manual, "`"+setting+"`"), "docs/operations.md lacks %s", setting) //nolint:testifylint // It would print the manual.
	}
}
