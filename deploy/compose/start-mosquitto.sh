#!/bin/sh
# Writes the password file at each start, so that the password is kept only in .env.
set -eu
umask 077
printf '%s:%s\n' "$MQTT_USERNAME" "$MQTT_PASSWORD" >/tmp/mosquitto.passwords
mosquitto_passwd -U /tmp/mosquitto.passwords
exec mosquitto -c /mosquitto/config/mosquitto.conf
