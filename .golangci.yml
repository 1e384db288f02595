version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - exhaustive
    - forbidigo
    - gocritic
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    exhaustive:
      # Only the switches marked "//exhaustive:enforce" are checked, such as each client's on the kind of a request.
      explicit-exhaustive: true
    forbidigo:
      forbid:
        - pattern: \.Skip(f|Now)?$
          msg: Use testkit.Missing, which fails on Linux CI, or testkit.NotApplicable.
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        # The constants of a string type are explained by the type's comment.
        - name: exported
          arguments: [disable-checks-on-constants]
  exclusions:
    presets: [std-error-handling]
    rules:
      # MCP has deprecated sampling, roots and logging, but a host must serve the extensions that use them.
      - path: backend/extension/
        linters: [staticcheck]
        text: SEP-2577
      # These are the two helpers through which every test is skipped.
      - path: backend/testkit/skip\.go
        linters: [forbidigo]
      # The rule goes by name, so that it also finds a type that embeds testing.T. Product code has other Skip methods.
      - path-except: (_test\.go|backend/testkit/)
        linters: [forbidigo]
formatters:
  enable: [gofmt, goimports, golines]
  settings:
    goimports:
      local-prefixes: [gander]
    golines:
      max-len: 120
      reformat-tags: false
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
