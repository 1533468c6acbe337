# Added to compose.yaml, this runs Grafana with Voltrail's dashboards. docs/operators/grafana.md has the steps.
services:
  grafana:
    image: grafana/grafana:12.4.0
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_ADMIN_PASSWORD:?set it in .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/voltrail/dashboards/overview.json
      VOLTRAIL_DB_ADDRESS: postgres:5432
      VOLTRAIL_DB_PASSWORD: ${GRAFANA_DB_PASSWORD:?set it in .env}
    # A network of its own keeps Grafana away from Redis, and from a Voltrail in open mode.
    networks: [reporting]
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./grafana/provisioning/datasource.yaml:/etc/grafana/provisioning/datasources/voltrail.yaml:ro
      - ./grafana/provisioning/dashboards.yaml:/etc/grafana/provisioning/dashboards/voltrail.yaml:ro
      - ./grafana/generated:/etc/voltrail/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    networks: [default, reporting]

networks:
  reporting:

volumes:
  grafana:
