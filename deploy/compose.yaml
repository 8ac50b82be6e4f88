# An arena, its pages, a solver, a broker and workers. docs/docker.md says how to start them.
name: boneyard

x-confined: &confined
  restart: unless-stopped
  # Agents leave orphans, which process 1 must reap.
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-boneyard: &boneyard
  <<: *confined
  build: { context: .., dockerfile: deploy/Dockerfile }
  stop_grace_period: 30s
  healthcheck:
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9700/readyz"]
    interval: 5s
    start_period: 30s

x-broker-token: &broker-token
  BONEYARD_NATS_TOKEN: ${BROKER_TOKEN:?write it into deploy/.env, as docs/docker.md says}

x-solver-token: &solver-token
  BONEYARD_TOKEN: ${SOLVER_TOKEN:?write it into deploy/.env, as docs/docker.md says}

services:
  broker:
    <<: *confined
    image: nats:2.12-alpine
    user: "65534:65534"
    command: nats-server --config /etc/boneyard/nats.conf --store_dir /tmp --addr 0.0.0.0 --http_port 8222
    environment: *broker-token
    volumes: ["./nats.conf:/etc/boneyard/nats.conf:ro"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s

  arena:
    <<: *boneyard
    command: >-
      arena serve --listen 0.0.0.0:7700 --metrics-listen 0.0.0.0:9700 --users
      --roster /etc/boneyard/roster.toml --nats nats://broker:4222 ${ARENA_OPTIONS:-}
    environment: *broker-token
    volumes: ["store:/data", "./roster.toml:/etc/boneyard/roster.toml:ro"]
    ports: ["127.0.0.1:7700:7700"]
    depends_on:
      broker: { condition: service_healthy }

  worker:
    <<: *boneyard
    command: >-
      arena worker --metrics-listen 0.0.0.0:9700
      --roster /etc/boneyard/roster.toml --nats nats://broker:4222 ${WORKER_OPTIONS:-}
    environment: *broker-token
    # Each worker has a volume of its own, in which it builds submissions.
    volumes: [/data, "./roster.toml:/etc/boneyard/roster.toml:ro"]
    deploy:
      replicas: ${WORKERS:-2}
    depends_on:
      broker: { condition: service_healthy }

  solver:
    <<: *boneyard
    command: pegs serve --listen 0.0.0.0:7701 --metrics-listen 0.0.0.0:9700 ${SOLVER_OPTIONS:-}
    environment: *solver-token

  web:
    <<: *boneyard
    command: >-
      web --listen 0.0.0.0:7702 --metrics-listen 0.0.0.0:9700 --users
      --arena http://arena:7700 --solver http://solver:7701 ${WEB_OPTIONS:-}
    environment: *solver-token
    ports: ["127.0.0.1:7702:7702"]
    depends_on:
      arena: { condition: service_healthy }
      solver: { condition: service_healthy }

volumes:
  store:
