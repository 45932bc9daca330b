package sale_test

import (
	"testing"

	"upnext/internal/sale"
	"upnext/internal/sale/gatetest"
	"upnext/internal/sale/memgate"
	"upnext/internal/testenv"
)

func TestGateInMemory(t *testing.T) {
	gatetest.Contract(t, func(*testing.T) sale.Gate { return memgate.New() })
}

func TestGateInRedis(t *testing.T) { gatetest.Contract(t, gatetest.Redis(testenv.Redis(t))) }
