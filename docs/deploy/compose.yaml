# etcd, a sidecar and an example bot on one host.
name: onereply

services:
  etcd:
    build:
      dockerfile: etcd.Dockerfile
    environment:
      ETCD_DATA_DIR: /var/lib/etcd/data
      ETCD_LISTEN_CLIENT_URLS: http://0.0.0.0:2379
      ETCD_ADVERTISE_CLIENT_URLS: http://etcd:2379
    volumes:
      - etcd:/var/lib/etcd
    networks: [store]
    restart: unless-stopped

  onereply:
    build: ../..
    image: onereply:0.1.0
    pull_policy: build
    environment:
      ONEREPLY_ETCD: http://etcd:2379
      # A socket on a shared volume needs no token and no certificate.
      ONEREPLY_LISTEN: &socket unix:/run/onereply/onereply.sock
      # For the health check and `docker compose exec onereply onereply top`.
      ONEREPLY_ADDR: *socket
    volumes:
      - socket:/run/onereply
    networks: [store]
    healthcheck:
      test: [CMD, /usr/bin/onereply, ls]
      interval: 5s
      start_period: 30s
    depends_on: [etcd]
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

  bot:
    build:
      context: ../..
      dockerfile: docs/deploy/bot.Dockerfile
    image: onereply-example-bot:0.1.0
    pull_policy: build
    environment:
      ONEREPLY_ADDR: *socket
    volumes:
      - socket:/run/onereply
    ports:
      - 127.0.0.1:8080:8080
    # Also makes the bot stop first, while it can still commit.
    depends_on:
      onereply:
        condition: service_healthy
    # Longer than the library's 25 s drain.
    stop_grace_period: 30s
    restart: unless-stopped

networks:
  # This etcd asks for no credentials, so only the sidecar may reach it.
  store:
    internal: true

volumes:
  etcd:
  socket:
