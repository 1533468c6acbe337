# Grafana fills in the two variables from its environment.
apiVersion: 1
datasources:
  - name: Voltrail
    uid: voltrail
    type: grafana-postgresql-datasource
    url: $VOLTRAIL_DB_ADDRESS
    user: grafana
    jsonData:
      database: voltrail
      sslmode: disable
      postgresVersion: 1500
      # Grafana's default of 100 could take every connection that PostgreSQL allows.
      maxOpenConns: 5
    secureJsonData:
      password: $VOLTRAIL_DB_PASSWORD
