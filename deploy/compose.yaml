# For a fleet; owner/compose.yaml is the small one. docs/operators/install.md has the steps.
# Settings come from .env beside this file.
name: voltrail

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local

x-voltrail: &voltrail
  <<: *confined
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args: [BUILD_COMMIT, BUILD_DATE]
  init: true
  # Voltrail gives itself 30 s to finish what it has begun.
  stop_grace_period: 40s

x-broker: &broker
  MQTT_URL: mqtt://mosquitto:1883
  MQTT_USERNAME: voltrail
  MQTT_PASSWORD: ${MQTT_PASSWORD:?set it in .env}

x-redis: &redis
  <<: *confined
  image: redis:7-alpine
  user: redis
  # Nothing in Redis has to outlive a restart.
  command: [redis-server, --save, "", --appendonly, "no"]
  healthcheck:
    test: [CMD, redis-cli, ping]
    interval: 5s

services:
  voltrail:
    <<: *voltrail
    env_file: .env
    environment:
      <<: *broker
      DATABASE_URL: postgres://voltrail:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/voltrail
      REDIS_URL: redis://redis:6379
      ENCRYPTION_KEY: ${ENCRYPTION_KEY:?set it in .env}
      # A reverse proxy on the host arrives from the network's gateway.
      TRUSTED_PROXIES: ${TRUSTED_PROXIES:-172.29.84.1}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - data:/data
      - ./tls/certs:/certs:ro
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
      mosquitto: { condition: service_healthy }

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    logging: *logging
    shm_size: 256mb
    stop_grace_period: 60s
    environment:
      POSTGRES_USER: voltrail
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, voltrail]
      interval: 5s
      start_period: 60s

  redis: *redis

  mosquitto:
    <<: *confined
    image: eclipse-mosquitto:2.0
    user: mosquitto
    # Time to save the backlog.
    stop_grace_period: 60s
    environment: *broker
    command: [sh, /mosquitto/config/start.sh]
    ports:
      - 127.0.0.1:1883:1883
    volumes:
      - ./compose/mosquitto.conf:/mosquitto/config/mosquitto.conf:ro
      - ./compose/start-mosquitto.sh:/mosquitto/config/start.sh:ro
      - mosquitto:/mosquitto/data
    healthcheck:
      test:
        [CMD-SHELL, 'mosquitto_sub -h 127.0.0.1 -u "$$MQTT_USERNAME" -P "$$MQTT_PASSWORD" -t health -E -W 5']
      interval: 10s

  command-proxy:
    <<: *confined
    profiles: [tesla]
    image: tesla/vehicle-command:latest
    # Voltrail's user, who alone can read the partner key.
    user: "1000:1000"
    command:
      [
        -host,
        0.0.0.0,
        -port,
        "4430",
        -cert,
        /certs/proxy.pem,
        -tls-key,
        /keys/proxy.pem,
        -key-file,
        /partner/private-key.pem,
      ]
    volumes:
      - ./tls/certs:/certs:ro
      - ./tls/proxy:/keys:ro
      - { type: volume, source: data, target: /partner, read_only: true, volume: { subpath: partner } }

  telemetry:
    <<: *confined
    profiles: [tesla]
    image: tesla/fleet-telemetry:v0.9.4
    user: "1000:1000"
    command: [/fleet-telemetry, -config, /etc/fleet-telemetry/config.json]
    networks: [telemetry]
    # The one public port. Cars must reach it directly, because the server checks their certificates.
    ports:
      - 4443:4443
    volumes:
      - ./compose/fleet-telemetry.json:/etc/fleet-telemetry/config.json:ro
      - ./tls/certs:/certs:ro
      - ./tls/telemetry:/keys:ro
    depends_on: [bridge]

  # A second Redis keeps the server that faces the internet away from Voltrail's bus.
  telemetry-redis:
    <<: *redis
    profiles: [tesla]
    networks: [telemetry]

  bridge:
    <<: *voltrail
    profiles: [tesla]
    command: [bridge]
    networks: [default, telemetry]
    environment:
      <<: *broker
      FLEET_TELEMETRY_REDIS_URL: redis://telemetry-redis:6379
      FLEET_TELEMETRY_TOPIC_BASE: ${FLEET_TELEMETRY_TOPIC_BASE:-}
    volumes:
      - spool:/data
    # The image's check asks an HTTP port, and the bridge has none.
    healthcheck: { disable: true }
    depends_on:
      telemetry-redis: { condition: service_healthy }
      mosquitto: { condition: service_healthy }

networks:
  default:
    ipam:
      config: [{ subnet: 172.29.84.0/24, gateway: 172.29.84.1 }]
  telemetry:

volumes:
  data:
  postgres:
  mosquitto:
  spool:
