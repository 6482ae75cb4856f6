# The site on PostgreSQL and Redis. See docs/running.md.

x-arena: &arena
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://arena:${POSTGRES_PASSWORD:?put a password of letters and digits in .env}@postgres/arena
    REDIS_URL: redis://redis/0
    ARENA_HOSTS: ${ARENA_HOSTS:-}
    ARENA_SIGN_UP: ${ARENA_SIGN_UP:-open}
  volumes:
    - data:/data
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

  worker:
    <<: *arena
    command: arena worker

  scheduler:
    <<: *arena
    command: arena scheduler

  postgres:
    image: postgres:17
    restart: unless-stopped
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
    image: redis:7
    restart: unless-stopped
    # It only wakes workers, so it keeps nothing.
    command: redis-server --save ""
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  data:
  postgres:
