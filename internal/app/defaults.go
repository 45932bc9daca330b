package app

import (
	"github.com/alecthomas/kong"
)

// Defaults returns the settings of a node that was given no flag and no variable.
func Defaults() Settings {
	var settings Settings
	ignoreEnvironment := kong.PostBuild(func(k *kong.Kong) error {
		for _, flag := range k.Model.Flags {
			flag.Tag.Envs, flag.Envs = nil, nil
		}
		return nil
	})
	if _, err := kong.Must(&settings, ignoreEnvironment).Parse(nil); err != nil {
		panic(err) // The defaults are constants.
	}
	return settings
}
