package: wire
output: wire.gen.go
generate:
  models: true
  fiber-server: true
compatibility:
  always-prefix-enum-values: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  nullable-type: true
  skip-prune: false
