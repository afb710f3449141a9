#!/usr/bin/env bash
# Deploys template.yaml to LocalStack, runs the end-to-end suite against it, and
# removes it. With KEEP=1 it is left running.
set -euo pipefail
cd "$(dirname "$0")/.."

for program in docker sam; do
  if ! command -v $program >/dev/null; then
    echo "make localstack needs $program on PATH. To run the Lambdas without it: make test TIERS=rig" >&2
    exit 1
  fi
done

# Whatever the user's settings, nothing below can find a real account.
address=http://localhost:4566
unset "${!AWS_@}"
export AWS_ENDPOINT_URL=$address AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_REGION=us-east-1
export AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null AWS_EC2_METADATA_DISABLED=true SAM_CLI_TELEMETRY=0

compose() { docker compose -f localstack/compose.yaml "$@"; }
[ "${KEEP:-}" = 1 ] || trap 'compose down' EXIT
compose up --wait

"${MAKE:-make}" functions FUNCTION_ARCH="$(go env GOHOSTARCH)"
setup=$(go run ./infra/deploy deploy --localstack $address --keys build/localstack-keys | sed -n 's/^Setup string: //p')
echo "Setup string: ${setup:?the deployment printed none}"

TEST_RELAY_URL=${setup%%/#key=*} TEST_RELAY_KEY=${setup##*#key=} go test -count=1 -timeout 30m ./localstack/suites/e2e
