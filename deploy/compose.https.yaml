# Added to compose.yaml, this turns on sign-in and publishes the ports of built-in HTTPS.
services:
  voltrail:
    # Lets user 1000 listen on 80 and 443, in this container alone.
    sysctls: [net.ipv4.ip_unprivileged_port_start=0]
    environment:
      AUTH_MODE: login
      # No proxy stands in front, and Docker may hand on a stranger's connection from the gateway.
      TRUSTED_PROXIES: 127.0.0.1
    ports:
      - 80:80
      - 443:443
