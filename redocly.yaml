# The recommended rules, with each warning an error.
extends:
  - recommended-strict
telemetry: "off"
