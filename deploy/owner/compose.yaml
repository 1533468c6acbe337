# One container and one volume, with sign-in on. docs/operators/install.md has the steps.
# The name is not that of ../compose.yaml, whose volumes would otherwise be taken for this one's.
name: voltrail-owner

services:
  voltrail:
    image: ${VOLTRAIL_IMAGE:-voltrail}
    build:
      context: ../..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    init: true
    # Voltrail gives itself 30 s to finish what it has begun.
    stop_grace_period: 40s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Lets user 1000 listen on 80 and 443, in this container alone.
    sysctls: [net.ipv4.ip_unprivileged_port_start=0]
    logging:
      driver: local
    env_file: [{ path: .env, required: false }]
    environment:
      AUTH_MODE: login
      # The image's "production" would demand ENCRYPTION_KEY. Set-up has you save a sealing key instead.
      APP_ENV: ""
      LOG_FORMAT: pretty
    ports:
      # Plain HTTP, for set-up and for a proxy of your own.
      - ${WEB_ADDRESS:-127.0.0.1}:8080:8080
      # Nothing listens behind these until set-up turns on HTTPS and the cars' stream.
      - ${HOST_HTTP_PORT:-80}:80
      - ${HOST_HTTPS_PORT:-443}:443
      - 4443:4443
    volumes:
      - data:/data

volumes:
  data:
