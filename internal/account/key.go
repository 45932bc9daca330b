package account

import "time"

// The forms of Principal.Subject.
const (
	userPrefix  = "user:"
	keyPrefix   = "key:"
	rootSubject = "root"
)

// Key is an API key, without its secret.
type Key struct {
	ID   string
	Name string
	// Grant is Admin for an unrestricted key, and Manager for one that is limited to stores.
	Grant
	// Hint is the secret's last characters, to tell keys apart.
	Hint      string
	CreatedAt time.Time
	RevokedAt time.Time
}

// Principal is the key as a caller.
func (k Key) Principal() Principal {
	return Principal{Role: k.Role, Subject: keyPrefix + k.ID, Name: keyPrefix + k.Name, Stores: k.Stores}
}

// Root is the holder of the root key.
func Root() Principal {
	return Principal{Role: Admin, Subject: rootSubject, Name: keyPrefix + rootSubject}
}
