# The site on PostgreSQL and Redis. Its settings come from .env: see docs/operators/deployment.md.

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # rotates by itself

x-arena: &arena
  <<: *confined
  build: .
  user: "1000"
  init: true
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://arena:${POSTGRES_PASSWORD:?put a password of letters and digits in .env}@postgres/arena
    REDIS_URL: redis://redis/0
    ARENA_DATA: /data
    ARENA_FILES: ${ARENA_FILES:-/files}
    ARENA_LOG_LEVEL: ${ARENA_LOG_LEVEL:-info}
  volumes:
    - data:/data
    - files:/files
  depends_on:
    setup:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  setup:
    <<: *arena
    command: arena setup
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *arena
    command: arena web --host 0.0.0.0
    ports:
      - ${ARENA_ADDRESS:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 30s

  # Each copy has a data folder of its own inside its container, and never sees the site's secret key there.
  worker:
    <<: *arena
    command: arena worker --workers ${ARENA_SLOTS:-1}
    scale: ${ARENA_WORKERS:-1}
    volumes:
      - files:/files
    cpu_shares: 335 # a third of the web server's, so that pages come first
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, arena, health, worker]
      start_period: 1m

  scheduler:
    <<: *arena
    command: arena scheduler
    volumes: []
    healthcheck:
      test: [CMD, arena, health, scheduler]
      start_period: 1m

  postgres:
    <<: *confined
    image: postgres:17
    user: postgres
    # A web server keeps 16 connections, and a worker up to twice its slots and 14 more.
    command: postgres -c max_connections=300
    shm_size: 256mb
    environment:
      POSTGRES_USER: arena
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a password of letters and digits in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, arena]
      interval: 2s
      retries: 30

  redis:
    <<: *confined
    image: redis:7
    user: redis
    # It only wakes workers, so it keeps nothing.
    command: redis-server --save ""
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  data:
  files:
  postgres:
