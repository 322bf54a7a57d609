# A larger site on one host. docs/larger-site.md says how to start it, and what goes in the .env file beside this one.
name: allfours

x-role: &role
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment:
    DATABASE_URL: postgres://allfours:${POSTGRES_PASSWORD:?set it in .env}@postgres/allfours
    REDIS_URL: redis://valkey:6379/0
    # Docker takes its networks from these ranges, and only the proxy publishes a port.
    ALLFOURS_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  # Every role finds the same secret key here.
  volumes: [data:/data]
  depends_on:
    migrate: {condition: service_completed_successfully}
    valkey: {condition: service_healthy}
  init: true
  restart: unless-stopped
  logging: &logging
    driver: local

x-web: &web
  <<: *role
  command: [web, --host, 0.0.0.0]
  ulimits: &many-sockets
    nofile: 65536
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
    start_period: 30s

services:
  web: *web
  web-2: *web
  worker:
    <<: *role
    command: [worker, --queues, bots, results]
  worker-2:
    <<: *role
    command: [worker, --except, bots, results]
  beat:
    <<: *role
    command: [beat]

  migrate:
    <<: *role
    command: [migrate, --no-input]
    depends_on:
      postgres: {condition: service_healthy}
    restart: "no"

  postgres:
    image: postgres:17
    command: [postgres, -c, random_page_cost=1.1]
    environment:
      POSTGRES_USER: allfours
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    shm_size: 256m
    healthcheck:
      # The check uses TCP, because PostgreSQL listens there only once its first set-up is done.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, allfours]
      interval: 5s
      start_period: 60s
    restart: unless-stopped
    logging: *logging

  valkey:
    image: valkey/valkey:9
    # Valkey needs no persistence, because the sweep finds any work that a restart loses.
    command: [valkey-server, --save, ""]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s
    restart: unless-stopped
    logging: *logging

  proxy:
    image: caddy:2
    environment:
      ALLFOURS_SITE_URL: ${ALLFOURS_SITE_URL:?set it in .env}
      ALLFOURS_WEB_SERVERS: web:8000 web-2:8000
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]
    ulimits: *many-sockets
    restart: unless-stopped
    logging: *logging

volumes:
  data:
  postgres:
  certificates:
