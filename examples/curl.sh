#!/bin/sh
# Reads over REST, tRPC and GraphQL, one reply a line.
set -eu

API="${VOLTRAIL_URL:-http://localhost:8080}/api/v1"

call() {
  curl --silent --show-error --fail ${VOLTRAIL_API_KEY:+-H "Authorization: Bearer $VOLTRAIL_API_KEY"} "$@"
  echo
}

call "$API/vehicles"
call -G "$API/trpc/drives.list" --data-urlencode 'input={"limit":1}'
call "$API/graphql" -H 'Content-Type: application/json' -d '{"query": "{ vehicles { displayName } }"}'
