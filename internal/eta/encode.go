package eta

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"strings"
)

// version opens every encoded model. Change it whenever the layout or the meaning of state changes.
const version = "2."

var (
	// ErrVersion means that another release wrote the model.
	ErrVersion = errors.New("the ready-time model is of an unknown version")
	// ErrDamaged means that the model is not as it was written.
	ErrDamaged = errors.New("the ready-time model is damaged")
)

// Encode returns the model as ASCII text of a fixed length. Decoding it gives exactly this model.
func (m Model) Encode() string {
	m.begin()
	raw, err := binary.Append(nil, binary.LittleEndian, &m.state)
	if err != nil {
		panic(err) // Only a field of no fixed size in state can cause this.
	}
	raw = binary.LittleEndian.AppendUint32(raw, crc32.ChecksumIEEE(raw))
	return version + base64.RawURLEncoding.EncodeToString(raw)
}

// Decode reads what Encode wrote. The empty string is a new store's model. So is the model returned with an
// error: a store is better served by learning afresh than by having no estimate.
func Decode(encoded string) (Model, error) {
	fresh := NewModel(DefaultTypical)
	if encoded == "" {
		return fresh, nil
	}
	body, known := strings.CutPrefix(encoded, version)
	if !known {
		return fresh, ErrVersion
	}
	var m Model
	size := binary.Size(&m.state)
	raw, err := base64.RawURLEncoding.DecodeString(body)
	if err != nil || len(raw) != size+crc32.Size || crc32.ChecksumIEEE(raw[:size]) != binary.LittleEndian.Uint32(raw[size:]) {
		return fresh, ErrDamaged
	}
	if _, err := binary.Decode(raw, binary.LittleEndian, &m.state); err != nil {
		return fresh, ErrDamaged
	}
	return m, nil
}
