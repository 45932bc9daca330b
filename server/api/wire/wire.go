// Package wire is the API's contract: the OpenAPI file, and the types and routes generated from it.
package wire

import _ "embed" // For the OpenAPI file.

//go:generate go tool -modfile=../../../tools/go.mod oapi-codegen -config codegen.yaml openapi.yaml

// OpenAPI is the file that the server serves.
//
//go:embed openapi.yaml
var OpenAPI []byte
