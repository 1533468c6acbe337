apiVersion: 1
providers:
  - name: Voltrail
    folder: Voltrail
    type: file
    options:
      path: /etc/voltrail/dashboards
