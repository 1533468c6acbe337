# Added to compose.yaml, this takes the cars' stream in Voltrail itself. The "tesla" profile needs the same port.
services:
  voltrail:
    environment:
      FLEET_TELEMETRY_LISTEN: 0.0.0.0:4443
    # The one public port. Cars must reach it directly, because Voltrail checks their certificates.
    ports:
      - 4443:4443
