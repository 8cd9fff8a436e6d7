version: "2"

run:
  timeout: 10m
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - nilnesserr
    - nolintlint
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  exclusions:
    presets:
      - comments
      - std-error-handling
    paths:
      - node_modules
  settings:
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback # Deferred, it fails after every commit.
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Imports point inward: cmd → adapters → commands, projections → domain.
      rules:
        domain-layer:
          files: ["${base-path}/domain/**"]
          deny:
            - { pkg: github.com/turnlog/turnlog/commands, desc: the domain imports no other layer }
            - { pkg: github.com/turnlog/turnlog/projections, desc: the domain imports no other layer }
            - { pkg: github.com/turnlog/turnlog/adapters, desc: the domain imports no other layer }
            - { pkg: github.com/turnlog/turnlog/migrations, desc: the domain imports no other layer }
        domain-purity:
          files: ["${base-path}/domain/**", "!$test"]
          deny:
            - { pkg: os, desc: the domain does no I/O }
            - { pkg: net$, desc: the domain does no I/O }
            - { pkg: net/http, desc: the domain does no I/O }
            - { pkg: syscall, desc: the domain does no I/O }
            - { pkg: database/sql, desc: the domain does no I/O }
            - { pkg: math/rand, desc: randomness arrives in the command }
            - { pkg: crypto/rand, desc: randomness arrives in the command }
        commands:
          files: ["${base-path}/commands/**"]
          deny:
            - { pkg: github.com/turnlog/turnlog/projections, desc: reach a read model through a port }
        projections:
          files: ["${base-path}/projections/**"]
          deny:
            - { pkg: github.com/turnlog/turnlog/commands, desc: a projection only folds events }
        ports:
          files: ["${base-path}/commands/**", "${base-path}/projections/**", "!$test"]
          deny:
            - { pkg: github.com/turnlog/turnlog/adapters, desc: reach an adapter through a port }
        http-framework:
          files: ["$all", "!${base-path}/adapters/api/**"]
          deny:
            - { pkg: github.com/labstack/echo, desc: Echo stays inside adapters/api }
            - { pkg: github.com/danielgtaylor/huma, desc: huma stays inside adapters/api }
        client:
          files: ["${base-path}/adapters/client/**", "!$test"]
          deny:
            - { pkg: github.com/turnlog/turnlog, desc: the client is offered to other programs and needs nothing of the binary }
            - { pkg: github.com/lib/pq, desc: a client never opens the database }
            - { pkg: database/sql, desc: a client never opens the database }

formatters:
  enable:
    - gofumpt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/turnlog/turnlog

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
